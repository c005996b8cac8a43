#include "tests/support/random_ir.hpp"

#include "ir/arithmetic.hpp"
#include "ir/evaluate.hpp"
#include "ir/strings.hpp"
#include "ir/text/declarations.hpp"
#include "ir/text/text.hpp"

namespace predjit::test {
namespace {

using ir::Bits;
using ir::ExprId;
using ir::Op;
using ir::text::layOut;

constexpr Op kComparisons[] = {Op::Eq, Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge};
constexpr Type kTypes[] = {Type::Bool, Type::U64, Type::I64, Type::F32, Type::F64};

void collect(const ir::Module& module, uint32_t id, ir::Evaluator& evaluator, std::vector<int64_t>& out) {
  const ir::Node& node = module.nodes[id];
  if (!evaluator.holds(node.guard)) return;
  const size_t before = out.size();
  for (const auto& [when, target] : node.rows) {
    if (!evaluator.holds(when)) continue;
    switch (target.kind) {
      case ir::Target::Kind::Solution: out.push_back(module.solutions[target.id].index); break;
      case ir::Target::Kind::Child: out.push_back(~int64_t{target.id}); break;
      case ir::Target::Kind::Node: collect(module, target.id, evaluator, out); break;
    }
  }
  if (out.size() == before) return;
  for (const ExprId key : node.keys) out.push_back(static_cast<int64_t>(evaluator.value(key)));
}

std::vector<ExprId> looseRootsOf(ir::Module module) {
  module.nodes.clear();
  return rootsOf(module);
}

}  // namespace

const std::shared_ptr<const Schema>& randomSubjectSchema() {
  static const auto kSchema =
      layOut({{"m", Storage::U64},
              {"n", Storage::U64},
              {"flag", Storage::Bool},
              {"other flag", Storage::Bool},
              {"color", Storage::U8, 0, EnumType::dense("Color", {"Red", "Green", "Blue", "m", "inf"})},
              {"byte", Storage::U8},
              {"tile.size[0]", Storage::U16},
              {"tile.size[1]", Storage::U32},
              {"side", Storage::I8, 0, {"Side", {{"Left", -1}, {"Middle", 0}, {"Right", 1}}}},
              {"small", Storage::I16},
              {"offset", Storage::I32},
              {"stride", Storage::I64},
              {"alpha", Storage::F32},
              {"beta", Storage::F64}});
  return kSchema;
}

const std::shared_ptr<const Schema>& randomContextSchema() {
  static const auto kSchema = layOut({{"query.lists", Storage::Bool},
                                      {"device.cu_count", Storage::U32},
                                      {"option.method", Storage::I32},
                                      {"device.scale", Storage::F32}});
  return kSchema;
}

bool sameValue(Type type, Bits a, Bits b) {
  const auto isNan = [&](Bits bits) { return ir::binary(Op::Ne, type, bits, bits) != 0; };
  return a == b || (isNan(a) && isNan(b));
}

std::vector<int64_t> yieldOf(const ir::Module& module, const Struct& subject, const Struct& context) {
  ir::Evaluator evaluator(*module.pool, subject.data(), context.data());
  std::vector<int64_t> out;
  collect(module, module.root(), evaluator, out);
  return out;
}

std::string differenceOf(const ir::Module& before, const ir::Module& after, std::span<const Struct> subjects,
                         const Struct& context) {
  const std::vector<ExprId> left = looseRootsOf(before), right = looseRootsOf(after);
  for (const Struct& subject : subjects) {
    ir::Evaluator a(*before.pool, subject.data(), context.data()), b(*after.pool, subject.data(), context.data());
    for (size_t i = 0; i < left.size(); ++i) {
      if (!sameValue((*before.pool)[left[i]].type, a.value(left[i]), b.value(right.at(i))))
        return cat(print(*before.pool, left[i]), "\nbecame\n", print(*after.pool, right[i]));
    }
    if (!before.nodes.empty() && yieldOf(before, subject, context) != yieldOf(after, subject, context))
      return cat(print(before), "became\n", print(after));
  }
  return {};
}

RandomIr::RandomIr(uint64_t seed, std::shared_ptr<ir::Pool> pool)
    : Random(seed),
      pool_(pool ? std::move(pool) : std::make_shared<ir::Pool>(randomSubjectSchema(), randomContextSchema())) {
  for (int i = 0; i < 3; ++i) landmarks_.push_back(oneIn(3) ? pick(kEdges) : below(13));
  for (const ir::Space space : {ir::Space::Subject, ir::Space::Context}) {
    for (const Field& field : pool_->schema(space).fields()) {
      std::vector<ExprId>& fields = fields_[static_cast<int>(ir::typeOf(field.storage))];
      fields.insert(fields.end(), oneIn(3) ? 12 : 1, pool_->field(field.name));
    }
  }
}

Type RandomIr::numberType() { return oneIn(2) ? Type::U64 : kTypes[1 + below(4)]; }

Bits RandomIr::bits(Type type) {
  if (type == Type::Bool) return below(2);
  Bits value = oneIn(6) ? pick(kEdges) : pick(landmarks_);
  if (oneIn(3)) value += below(3) - 1;
  if (oneIn(8)) value *= pick(landmarks_);
  if (type != Type::U64 && oneIn(5)) value = 0 - value;
  if (ir::isInteger(type)) return oneIn(40) ? any() : value;
  if (oneIn(30)) return type == Type::F32 ? any() >> 32 : any();
  return oneIn(2) ? ir::converted(type, Type::F64, ir::toBits(pick(kReals))) : ir::converted(type, Type::I64, value);
}

ExprId RandomIr::field(Type type) {
  const std::vector<ExprId>& fields = fields_[static_cast<int>(type)];
  return fields.empty() ? pool_->cast(type, pick(fields_[static_cast<int>(Type::U64)])) : pick(fields);
}

// Operands are made in braces or in separate statements, as the order of a call's arguments is up to the compiler.
ExprId RandomIr::test(int depth) {
  const Type type = numberType();
  const ExprId subject = oneIn(4) ? expr(type, depth - 1) : field(type);
  const uint64_t shape = below(12);
  if (shape == 0) return field(Type::Bool);
  if (shape == 1) return pool_->make(Op::Not, {field(Type::Bool)});
  if (shape <= 4 && ir::isInteger(type)) {
    return pool_->make(Op::Eq, {pool_->make(Op::Rem, {subject, constant(type)}), pool_->constant(type, 0)});
  }
  if (shape <= 6 && type == Type::U64) {
    return pool_->make(Op::In, {subject, oneIn(6)   ? expr(type, 0)
                                         : oneIn(4) ? constant(type)
                                                    : pool_->constant(type, below(4096))});
  }
  const Op op = pick(kComparisons);
  if (shape == 7) return pool_->make(op, {expr(type, depth - 1), subject});
  return pool_->make(op, {subject, constant(type)});
}

ExprId RandomIr::junction(Op op, int depth) {
  std::vector<ExprId> operands(oneIn(8) ? below(2) : 2 + below(3));
  for (ExprId& operand : operands) operand = expr(Type::Bool, oneIn(2) ? 0 : depth - 1);
  return pool_->make(op, operands);
}

ExprId RandomIr::condition(int depth) {
  if (depth <= 0) return oneIn(20) ? constant(Type::Bool) : test(0);
  const uint64_t shape = below(16);
  if (shape < 9) return junction(shape < 5 ? Op::And : Op::Or, depth);
  if (shape < 12) return pool_->make(Op::Not, {expr(Type::Bool, depth - 1)});
  if (shape > 12) return test(depth);
  const Op op = oneIn(2) ? Op::Eq : Op::Ne;
  return pool_->make(op, {expr(Type::Bool, depth - 1), oneIn(2) ? constant(Type::Bool) : expr(Type::Bool, depth - 1)});
}

ExprId RandomIr::number(Type type, int depth) {
  if (depth <= 0) return oneIn(3) ? constant(type) : field(type);
  std::vector<Op> ops{Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::Div, Op::Min, Op::Max};
  if (ir::isInteger(type)) ops.insert(ops.end(), {Op::Rem, Op::BitAnd});
  if (ir::isFloat(type)) ops.insert(ops.end(), {Op::Ceil, Op::Floor});
  if (type == Type::U64) ops.insert(ops.end(), {Op::CeilDiv, Op::Lookup});
  const Op op = pick(ops);
  std::vector<ExprId> operands{expr(type, depth - 1)};
  if (ir::isBinary(op)) operands.push_back(oneIn(2) ? constant(type) : expr(type, depth - 1));
  for (uint64_t entries = op == Op::Lookup ? below(8) : 0; entries > 0; --entries) operands.push_back(constant(type));
  return pool_->make(op, operands);
}

Tree RandomIr::label() {
  const Value values[] = {
      {}, 4, -3, 0.5, true, "Half", "a \"b\"\n", Value::List{"x", 1}, Value::Map{{"min", 2}, {"a b", {}}}};
  const Value index = oneIn(2) ? Value(below(3)) : Value();
  const char* const type = pick(std::array{"SizeMultiple", "TypesEqual", "TruePred", "And", "odd name"});
  return Tree(type, index, pick(values));
}

ExprId RandomIr::expr(Type type, int depth) {
  std::vector<ExprId>& made = made_[static_cast<int>(type)];
  if (!made.empty() && oneIn(4)) {
    const ExprId earlier = pick(std::span(made).last(std::min<size_t>(made.size(), 12)));
    if ((*pool_)[earlier].depth <= depth + 3) return earlier;
  }
  ExprId id{};
  const uint64_t shape = depth > 0 ? below(16) : 16;
  if (shape == 0) {
    const Tree tree = label();
    id = pool_->named(tree, expr(type, depth - 1));
  } else if (shape == 1) {
    id = pool_->cast(type, expr(pick(kTypes), depth - 1));
  } else if (shape == 2) {
    const auto arm = [&] { return oneIn(3) ? constant(type) : expr(type, depth - 1); };
    id = pool_->make(Op::Select, {expr(Type::Bool, depth - 1), arm(), arm()});
  } else {
    id = type == Type::Bool ? condition(depth) : number(type, depth);
  }
  made.push_back(id);
  return id;
}

ir::Module RandomIr::definitions(int count) {
  ir::Module module{pool_};
  for (int i = 0; i < count; ++i) {
    const Type type = oneIn(4) ? numberType() : Type::Bool;
    module.definitions.push_back({cat('d', i), expr(type, 1 + static_cast<int>(below(4)))});
  }
  return module;
}

ir::Node RandomIr::node(const ir::Module& module) {
  using Kind = ir::Target::Kind;
  ir::Node node{pick(std::array{ir::Search::InOrder, ir::Search::InOrder, ir::Search::List, ir::Search::Euclidean})};
  if (oneIn(2)) node.label = "Problem";
  if (oneIn(4)) node.guard = expr(Type::Bool, 1);
  const std::vector<ExprId> shared(below(2), expr(Type::Bool, 0));
  for (uint64_t rows = oneIn(12) ? 0 : 1 + below(4); rows > 0; --rows) {
    std::vector<ExprId> tests = shared;
    for (uint64_t own = below(3); own > 0; --own) tests.push_back(expr(Type::Bool, static_cast<int>(below(2))));
    const Kind kind = !module.nodes.empty() && oneIn(2) ? Kind::Node : oneIn(5) ? Kind::Child : Kind::Solution;
    const size_t count = kind == Kind::Node    ? module.nodes.size()
                         : kind == Kind::Child ? module.children.size()
                                               : module.solutions.size();
    const uint32_t id = kind == Kind::Node && oneIn(2) ? count - 1 : below(count);
    node.rows.push_back({pool_->junction(Op::And, tests), {kind, id}});
  }
  if (node.search != ir::Search::Euclidean) return node;

  node.keys = {expr(Type::U64, 1), expr(Type::I64, 0)};
  ir::TableData table;
  const bool timed = oneIn(2);
  for (uint64_t entries = node.rows.empty() ? 0 : below(6); entries > 0; --entries) {
    table.rows.push_back(below(node.rows.size()));
    for (size_t i = 0; i < node.keys.size(); ++i) table.keys.push_back(static_cast<int64_t>(bits(Type::I64)));
    if (timed) table.speeds.push_back(ir::fromBits<double>(bits(Type::F64)));
  }
  node.table = std::make_shared<ir::TableData>(std::move(table));
  return node;
}

ir::Module RandomIr::library() {
  ir::Module module{pool_};
  module.children = {"first", "second child"};
  for (int32_t index = 0; index < 12; index += 1 + static_cast<int32_t>(below(3))) {
    module.solutions.push_back({index, expr(Type::Bool, 1)});
    if (oneIn(4)) module.solutions.back().workspace = expr(Type::U64, 1);
  }
  for (uint64_t nodes = 1 + below(7); nodes > 0; --nodes) module.nodes.push_back(node(module));
  return module;
}

Struct RandomIr::fill(const Schema& schema) {
  Struct bytes((schema.size() + 7) / 8);
  for (const Field& field : schema.fields()) {
    const bool named = !field.enumType.values.empty() && oneIn(2);
    const Bits value = named ? pick(field.enumType.values).value : bits(ir::typeOf(field.storage));
    ir::storeField(bytes.data(), field.storage, field.offset, value);
  }
  return bytes;
}

ir::Bindings RandomIr::bindings(const Struct& context) {
  ir::Bindings bindings;
  for (const Field& field : pool_->schema(ir::Space::Context).fields()) {
    bindings.push_back(oneIn(3) ? std::nullopt
                                : std::optional(ir::loadField(context.data(), field.storage, field.offset)));
  }
  return bindings;
}

}  // namespace predjit::test
