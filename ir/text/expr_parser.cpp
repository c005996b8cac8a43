#include "ir/text/expr_parser.hpp"

#include <algorithm>

#include "ir/limits.hpp"
#include "ir/rewrite.hpp"
#include "ir/text/text.hpp"

namespace predjit::ir::text {
namespace {

// A level of an expression takes up to two of text, as in !(a && b), and its leaf a few more.
constexpr uint32_t kTextDepth = 2 * limits::kExprDepth + 4;

// A label is copied several times on its way into the pool.
constexpr uint32_t kMostLabelElements = 1U << 18;

constexpr Op kFunctions[] = {Op::Min, Op::Max, Op::CeilDiv, Op::Ceil, Op::Floor, Op::Select, Op::Lookup, Op::In};
constexpr Type kTypes[] = {Type::Bool, Type::U64, Type::I64, Type::F32, Type::F64};

// Operators differ in their first character or their length.
size_t symbolKey(std::string_view symbol) { return symbol[0] * 2 + (symbol.size() > 1 ? 1 : 0); }

bool isBare(const Expr& value, Type type) { return value.pool() == nullptr && value.type() == type; }

}  // namespace

ExprId ExprParser::expression(std::optional<Type> wanted, std::string_view what) {
  const Operand operand = infix(Level::Or);
  const Expr value = resolved(operand);
  if (wanted && value.type() != *wanted) {
    lexer_.fail(operand.start, "type-mismatch",
                cat(what, " must be of type ", nameOf(*wanted), ", but this is of type ", nameOf(value.type())));
  }
  return value.in(pool_);
}

void ExprParser::let() {
  limits::check(lets_.size() + 1, limits::kFileItems, "lets in a file");
  lexer_.expect("%");
  if (!lexer_.at(Token::Kind::Name)) lexer_.unexpected("a name");
  const Token name = lexer_.next();
  lexer_.expect("=");
  if (!lets_.emplace(name.text, resolved(infix(Level::Or))).second) {
    lexer_.fail(name, "duplicate-name", cat('%', name.text, " is already defined"));
  }
}

Expr ExprParser::letValue() {
  if (!lexer_.at(Token::Kind::Name)) lexer_.unexpected("a name");
  const Token name = lexer_.next();
  const auto found = lets_.find(name.text);
  if (found == lets_.end()) lexer_.fail(name, "unknown-name", cat("no earlier let defines %", name.text));
  return found->second;
}

std::optional<Op> ExprParser::infixAhead() const {
  if (!lexer_.at(Token::Kind::Symbol)) return lexer_.at("in") ? std::optional(Op::In) : std::nullopt;
  static const auto kSymbols = [] {
    std::array<std::optional<Op>, 256> symbols{};
    for (int op = 0; op <= static_cast<int>(Op::Or); ++op) {
      if (levelOf(static_cast<Op>(op)) == Level::Primary || static_cast<Op>(op) == Op::In) continue;
      symbols[symbolKey(nameOf(static_cast<Op>(op)))] = static_cast<Op>(op);
    }
    return symbols;
  }();
  const std::string_view text = lexer_.peek().text;
  return (text[0] & 0x80) != 0 || text == "->" ? std::nullopt : kSymbols[symbolKey(text)];
}

ExprParser::Operand ExprParser::infix(Level least) {
  descend();
  Operand left = primary();
  bool compared = false;
  for (std::optional<Op> op = infixAhead(); op && levelOf(*op) >= least; op = infixAhead()) {
    const Level level = levelOf(*op);
    if (level == Level::Comparison && std::exchange(compared, true)) {
      lexer_.fail(lexer_.peek(), "syntax", "comparisons do not chain", "write a < b && b < c, or add parentheses");
    }
    if (isJunction(*op)) {
      left.value = junction(*op, left);
      continue;
    }
    const Token symbol = lexer_.next();
    left.value = *op == Op::In ? membership(left) : combine(*op, symbol, std::array{left, infix(above(level))});
  }
  --depth_;
  return left;
}

Expr ExprParser::junction(Op op, const Operand& first) {
  Operands operands;
  const std::string_view symbol = nameOf(op);
  const auto add = [&](const Operand& operand) {
    const Expr value = resolved(operand);
    if (value.type() != Type::Bool) {
      lexer_.fail(operand.start, "type-mismatch",
                  cat('\'', symbol, "' joins conditions, but this is of type ", nameOf(value.type())),
                  "compare it with something, as in x != 0");
    }
    operands.push_back(value.in(pool_));
  };
  add(first);
  while (lexer_.take(symbol)) {
    const std::string_view source = op == Op::And ? lexer_.beforeAnd() : "";
    if (const auto found = conjuncts_.find(source); found != conjuncts_.end()) {
      operands.push_back(found->second);
      lexer_.skip(source);
      continue;
    }
    add(infix(above(levelOf(op))));
    if (conjuncts_.size() == limits::kFileItems) conjuncts_.clear();
    if (!source.empty() && lexer_.peek().text.data() == source.data() + source.size())
      conjuncts_.emplace(source, operands.back());
  }
  return lexer_.located(first.start, [&] { return node(pool_.make(op, spanOf(operands))); });
}

Expr ExprParser::membership(const Operand& subject) {
  const Expr value = resolved(subject);
  Bits mask = 0;
  Operands tests;
  lexer_.expect("{");
  lexer_.list("}", [&] {
    const Operand member = infix(above(Level::Comparison));
    const Expr wanted = resolved(member, &subject);
    if (value.type() == Type::U64 && isBare(wanted, Type::U64) && wanted.bits() < 64) {
      mask |= Bits{1} << wanted.bits();
    } else {
      tests.push_back(combine(Op::Eq, member.start, std::array{subject, member}).in(pool_));
    }
  });
  return lexer_.located(subject.start, [&] {
    if (mask != 0 || (tests.empty() && value.type() == Type::U64)) {
      tests.insert(tests.begin(), apply(Op::In, {value, mask}).in(pool_));
    }
    return node(pool_.junction(Op::Or, spanOf(tests)));
  });
}

Expr ExprParser::resolved(const Operand& operand, const Operand* beside) {
  if (operand.value) return *operand.value;
  const std::string name = lexer_.nameOf(operand.start);
  if (beside != nullptr && beside->value && beside->value->pool() != nullptr) {
    if (const EnumType* type = enumOf(pool_, beside->value->in(pool_))) {
      return Expr::literal(beside->value->type(), lexer_.located(operand.start, [&] { return type->valueOf(name); }));
    }
  }
  std::vector<std::string_view> names;
  for (const auto& fields : scope_) {
    for (const auto& field : fields) names.push_back(field.first);
  }
  std::ranges::sort(names);
  lexer_.fail(operand.start, "unknown-field", cat("no field is named '", name, "'"), didYouMean(name, names));
}

Expr ExprParser::combine(Op op, const Token& place, std::span<const Operand> operands) {
  const size_t count = operands.size();
  const bool paired = (isBinary(op) || op == Op::Select) && count >= 2;
  std::vector<Expr> values;
  values.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    values.push_back(resolved(operands[i], paired && i + 2 >= count ? &operands[2 * count - 3 - i] : nullptr));
  }
  // 1 - 2 is -1 to whoever types it.
  if (op == Op::Sub && isBare(values[0], Type::U64) && isBare(values[1], Type::U64) &&
      values[0].bits() < values[1].bits() && values[1].bits() >> 63 == 0) {
    values[0] = cast(Type::I64, values[0]);
  }
  return lexer_.located(place, [&] { return apply(op, std::move(values)); });
}

// Every cycle of calls passes through here.
void ExprParser::descend() {
  if (++depth_ <= kTextDepth) return;
  lexer_.located(lexer_.peek(), [&] { limits::check(depth_, limits::kExprDepth, "levels in an expression"); });
}

ExprParser::Operand ExprParser::primary() {
  const Token start = lexer_.peek();
  if (lexer_.take("%")) return {start, letValue()};
  if (lexer_.at(Token::Kind::Number) || lexer_.atReal() || lexer_.at("-")) return {start, number()};
  if (lexer_.take("#")) return {start, lexer_.located(start, [&] { return labelled(); })};
  if (lexer_.take("!")) return {start, combine(Op::Not, start, std::array{infix(Level::Primary)})};
  if (!lexer_.take("(")) return name();
  const Operand inner = infix(Level::Or);
  lexer_.expect(")");
  return {inner.value ? start : inner.start, inner.value};
}

ExprParser::Operand ExprParser::name() {
  const bool contextOnly = lexer_.take("$");
  const Token start = lexer_.peek();
  if (lexer_.take("true") || lexer_.take("false")) return {start, node(boolean(start.text == "true"))};
  const std::string text = lexer_.name("an expression");
  if (start.kind == Token::Kind::Name && lexer_.take("(")) {
    return {start, lexer_.located(start, [&] { return call(start); })};
  }
  for (const auto& fields : std::span(scope_).subspan(contextOnly ? 1 : 0)) {
    if (const auto found = fields.find(text); found != fields.end()) return {start, node(pool_.load(found->second))};
  }
  return {start, std::nullopt};
}

Expr ExprParser::number() {
  const Lexer before = lexer_;
  const bool negative = lexer_.take("-");
  const bool real = lexer_.atReal();
  if (!real && !lexer_.at(Token::Kind::Number)) lexer_.unexpected("a number after '-'", "to negate x, write 0 - x");
  lexer_ = before;
  return real ? Expr(lexer_.real()) : negative ? Expr(lexer_.signedInteger()) : Expr(lexer_.unsignedInteger());
}

Expr ExprParser::call(const Token& function) {
  if (function.text == "f32_bits" || function.text == "f64_bits") {
    const Type type = function.text == "f32_bits" ? Type::F32 : Type::F64;
    const Bits bits = lexer_.unsignedInteger();
    if (type == Type::F32 && bits >> 32 != 0) throw Error("bad-number", "an f32 has only 32 bits");
    lexer_.expect(")");
    return node(pool_.constant(type, bits));
  }
  boost::container::small_vector<std::string_view, 16> names{"all", "any"};
  for (const Type type : kTypes) {
    names.push_back(nameOf(type));
    if (function.text != names.back()) continue;
    const Expr value = resolved(infix(Level::Or));
    lexer_.expect(")");
    return node(value.pool() == nullptr ? cast(type, value).in(pool_) : pool_.cast(type, value.in(pool_)));
  }
  std::optional<Op> op;
  if (function.text == "all" || function.text == "any") op = function.text == "all" ? Op::And : Op::Or;
  for (const Op each : kFunctions) {
    names.push_back(nameOf(each));
    if (function.text == names.back()) op = each;
  }
  if (!op) {
    throw Error("unknown-name", cat("no function is named '", function.text, "'"),
                didYouMean(function.text, {names.begin(), names.end()}));
  }
  std::vector<Operand> operands;
  lexer_.list(")", [&] {
    limits::check(++openOperands_, limits::kExprWeight, "operations in an expression");
    operands.push_back(infix(Level::Or));
  });
  openOperands_ -= operands.size();
  return operands.empty() ? node(pool_.make(*op, {})) : combine(*op, function, operands);
}

Expr ExprParser::labelled() {
  Value::Map state{{"type", lexer_.name("the type of a predicate")}};
  const uint32_t outer = labelElements_;
  if (lexer_.take("(")) {
    lexer_.list(")", [&] {
      Lexer ahead = lexer_;
      ahead.next();
      std::string key = "value";
      if (ahead.at("=")) {
        key = lexer_.name("a key");
        lexer_.next();
      }
      state.emplace_back(std::move(key), labelValue(0));
    });
  }
  lexer_.expect("{");
  const ExprId body = expression();
  lexer_.expect("}");
  labelElements_ = outer;

  // Only fromState keeps other keys, but it refuses some trees that the constructor makes.
  Value index, value;
  for (const auto& [key, entry] : std::span(state).subspan(1)) {
    if (entry.isNull() || (key != "index" && key != "value")) return node(pool_.named(Tree::fromState(state), body));
    (key == "index" ? index : value) = entry;
  }
  return node(pool_.named(Tree(state[0].second.asString(), std::move(index), std::move(value)), body));
}

Value ExprParser::labelValue(uint32_t depth) {
  limits::check(depth, limits::kNesting, "levels of lists and maps");
  limits::check(++labelElements_, kMostLabelElements, "elements in a label");
  if (lexer_.take("[")) {
    Value::List list;
    lexer_.list("]", [&] { list.push_back(labelValue(depth + 1)); });
    return list;
  }
  if (lexer_.take("{")) {
    Value::Map map;
    lexer_.list("}", [&] {
      std::string key = lexer_.name("a key");
      lexer_.expect(":");
      map.emplace_back(std::move(key), labelValue(depth + 1));
    });
    return map;
  }
  if (lexer_.take("null")) return {};
  if (lexer_.at("true") || lexer_.at("false")) return lexer_.next().text == "true";
  if (!lexer_.at(Token::Kind::Number) && !lexer_.atReal() && !lexer_.at("-")) return lexer_.name("a value");
  const Expr read = number();
  if (read.type() == Type::F64) return std::bit_cast<double>(read.bits());
  return read.type() == Type::I64 ? Value(static_cast<int64_t>(read.bits())) : Value(read.bits());
}

}  // namespace predjit::ir::text

predjit::ir::ExprId predjit::ir::parseExpr(Pool& pool, std::string_view text, const std::string& name) {
  text::Scope scope;
  for (const Space space : {Space::Subject, Space::Context}) {
    for (const Field& field : pool.schema(space).fields()) {
      scope[static_cast<int>(space)].emplace(field.name, pool.locationOf(space, field));
    }
  }
  text::Lexer lexer(text, name);
  const ExprId id = text::ExprParser(lexer, pool, std::move(scope)).expression();
  if (!lexer.at(text::Token::Kind::End)) lexer.unexpected("an operator or the end");
  return id;
}
