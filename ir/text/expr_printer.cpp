#include "ir/text/expr_printer.hpp"

#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"

namespace predjit::ir::text {
namespace {

void appendBits(std::string& out, Type type, Bits bits) {
  char digits[16];
  out += cat(nameOf(type), "_bits(0x", std::string_view(digits, std::to_chars(digits, digits + 16, bits, 16).ptr), ')');
}

// `nan` stands for only one of the NaNs.
template <class Real>
bool isOddNan(Real value) {
  return std::isnan(value) && toBits(value) != toBits(std::numeric_limits<Real>::quiet_NaN());
}

// A literal is read as an f64 and then narrowed, and for a few values that rounds the shortest digits wrongly.
double shortest(float value) {
  const double read = numberIn<double>(cat(value)).value_or(0);
  return static_cast<float>(read) == value ? read : value;
}

}  // namespace

void appendReal(std::string& out, double value) {
  if (isOddNan(value)) return appendBits(out, Type::F64, toBits(value));
  append(out, value);
}

ExprPrinter::ExprPrinter(const Pool& pool, std::string& out, Knows knows)
    : pool_(pool), out_(out), knows_(std::move(knows)) {
  if (!knows_)
    knows_ = [&pool](Space space, std::string_view name) { return pool.schema(space).find(name) != nullptr; };
}

void ExprPrinter::write(ExprId id, const IdMap<std::string>* lets, bool defining) {
  lets_ = lets;
  defining ? body(id) : operand(id);
}

Level ExprPrinter::levelOf(const ExprNode& node) const {
  const bool isCall = isJunction(node.op) ? node.count < 2 : node.op == Op::In && !isNumber(node[1]);
  return isCall ? Level::Primary : text::levelOf(node.op);
}

void ExprPrinter::conjunct(ExprId id) {
  if (const Written* earlier = conjuncts_.find(id)) {
    out_.append(out_, earlier->start, earlier->size);
    return;
  }
  const size_t start = out_.size();
  operand(id, above(Level::And));
  conjuncts_.set(id, {start, out_.size() - start});
}

void ExprPrinter::operand(ExprId id, Level least) {
  if (const std::string* name = lets_ != nullptr ? lets_->find(id) : nullptr) {
    out_ += *name;
    return;
  }
  // C would read these two differently, or warn.
  const Level level = levelOf(pool_[id]);
  const bool doubtful = (level == Level::BitAnd || level == Level::And) && least == level;
  const bool enclose = level < least || doubtful;
  if (enclose) out_ += '(';
  body(id);
  if (enclose) out_ += ')';
}

void ExprPrinter::literal(Type type, Bits bits, const EnumType* names) {
  if (const Enumerator* found = names != nullptr ? names->numbered(static_cast<int64_t>(bits)) : nullptr) {
    if (names->named(found->name) == found && !knows_(Space::Subject, found->name) &&
        !knows_(Space::Context, found->name)) {
      out_ += spelled(found->name);
      return;
    }
  }
  if (type == Type::Bool) {
    out_ += bits != 0 ? "true" : "false";
  } else if (isInteger(type)) {
    withValue(type, bits, [&](auto value) { append(out_, value); });
  } else if (type == Type::F32 ? isOddNan(fromBits<float>(bits)) : isOddNan(fromBits<double>(bits))) {
    appendBits(out_, type, bits);
  } else {
    out_ += Value(type == Type::F32 ? shortest(fromBits<float>(bits)) : fromBits<double>(bits)).text();
  }
}

// A number with its type around it is a node: it does not adapt, and the parser folds no operation on it.
void ExprPrinter::typed(ExprId id, Level least) {
  if (!isNumber(id)) return operand(id, least);
  const size_t start = out_.size();
  literal(pool_[id].type, pool_[id].payload);
  if (out_.back() == ')') return;
  out_.insert(start, cat(nameOf(pool_[id].type), '('));
  out_ += ')';
}

// A number takes the type of the operand beside it.
void ExprPrinter::beside(ExprId id, ExprId other, Level least) {
  if (!isNumber(id)) return operand(id, least);
  literal(pool_[id].type, pool_[id].payload, enumOf(pool_, other));
}

void ExprPrinter::load(ExprId id) {
  const Location at = pool_[id].location();
  const Field* field = pool_.fieldOf(id);
  if (field == nullptr) {
    out_ += cat("record(", nameOf(at.storage), ", ", at.offset, ')');
    return;
  }
  if (at.space == Space::Context && knows_(Space::Subject, field->name)) out_ += '$';
  out_ += spelled(field->name);
}

void ExprPrinter::label(const Tree& tree) {
  out_ += cat('#', spelled(tree.type()));
  const Value state = tree.state();
  const auto entries = std::span(state.asMap()).subspan(1);
  if (entries.empty()) return;
  const char* separator = "(";
  for (const auto& [key, value] : entries) {
    out_ += std::exchange(separator, ", ");
    if (entries.size() > 1 || key != "value") out_ += cat(spelled(key), '=');
    out_ += value.text();
  }
  out_ += ')';
}

void ExprPrinter::membership(const ExprNode& node) {
  typed(node[0], above(Level::Comparison));
  out_ += " in {";
  const char* separator = "";
  for (Bits mask = pool_[node[1]].payload; mask != 0; mask &= mask - 1) {
    out_ += std::exchange(separator, ", ");
    literal(Type::U64, std::countr_zero(mask), enumOf(pool_, node[0]));
  }
  out_ += '}';
}

void ExprPrinter::call(const ExprNode& node) {
  out_ += node.op == Op::Cast  ? nameOf(node.type)
          : node.op == Op::And ? "all"
          : node.op == Op::Or  ? "any"
                               : nameOf(node.op);
  out_ += '(';
  for (uint32_t i = 0; i < node.count; ++i) {
    if (i != 0) out_ += ", ";
    const bool paired = isBinary(node.op) || node.op == Op::Select;
    if (paired && i == node.count - 1) {
      beside(node[i], node[i - 1]);
    } else if (paired && i == node.count - 2 && !isNumber(node[i + 1])) {
      beside(node[i], node[i + 1]);
    } else if (i == 0) {
      typed(node[i]);
    } else {
      operand(node[i]);
    }
  }
  out_ += ')';
}

void ExprPrinter::body(ExprId id) {
  const ExprNode& node = pool_[id];
  const Level level = levelOf(node);
  if (node.op == Op::Const) {
    const bool evident = node.type != Type::F32 && (node.type != Type::I64 || node.payload >> 63 != 0);
    evident ? literal(node.type, node.payload) : typed(id);
  } else if (node.op == Op::Load) {
    load(id);
  } else if (node.op == Op::Named) {
    label(node.label());
    out_ += " {";
    operand(node[0]);
    out_ += '}';
  } else if (node.op == Op::Not) {
    out_ += '!';
    operand(node[0], Level::Primary);
  } else if (level == Level::Primary) {
    call(node);
  } else if (node.op == Op::In) {
    membership(node);
  } else if (isJunction(node.op)) {
    for (uint32_t i = 0; i < node.count; ++i) {
      if (i != 0) out_ += node.op == Op::And ? " && " : " || ";
      node.op == Op::And&& lets_ != nullptr ? conjunct(node[i]) : operand(node[i], above(level));
    }
  } else {
    const Level left = level == Level::Comparison ? above(level) : level;
    isNumber(node[1]) ? typed(node[0], left) : beside(node[0], node[1], left);
    out_.append(1, ' ').append(nameOf(node.op)) += ' ';
    beside(node[1], node[0], above(level));
  }
}

}  // namespace predjit::ir::text

std::string predjit::ir::print(const Pool& pool, ExprId id) {
  std::string out;
  text::ExprPrinter(pool, out).write(id);
  return out;
}
