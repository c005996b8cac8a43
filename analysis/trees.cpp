#include "analysis/trees.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>

#include "frontend/tensile/loose_ir.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "ir/lower.hpp"
#include "ir/passes/rules.hpp"
#include "ir/strings.hpp"
#include "runtime/native/planner.hpp"
#include "runtime/subject/state.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;
using ir::Op;

bool isOperandKey(std::string_view key) { return key == "type" || key == "index" || key == "value"; }

size_t hashOf(const Value& value) {
  if (value.isNull()) return 0;
  if (value.isString()) return boost::hash_value(value.asString());
  size_t hash = 0;
  if (value.isList()) {
    for (const Value& element : value.asList()) boost::hash_combine(hash, hashOf(element));
  } else if (value.isMap()) {
    // Neither the order of keys nor a tree's other keys count in a comparison.
    const bool isTree = value.find("type") != nullptr;
    for (const auto& [key, element] : value.asMap()) {
      if (!isTree || isOperandKey(key)) hash += hashOf(element) * (boost::hash_value(key) | 1);
    }
  } else if (const double number = value.kind() == Value::Kind::Bool ? value.asBool() : value.asDouble();
             !std::isnan(number)) {
    hash = std::hash<double>()(number);
  }
  return hash;
}

// The passes run over labels whose bodies are all one unknown flag, so that no label is lost.
class TreeSimplifier {
 public:
  explicit TreeSimplifier(const Value& root)
      : gemm_(AnySubject::gemm(nameOf(frontend::profileOfTree(root)))), pool_(*gemm_.state().pool) {}

  Tree operator()(const Value& tree) {
    ExprId id = ir::lowerLogic(pool_, tree, [&](const Value& node) { return leaf(Tree::fromState(node)); });
    for (std::optional<ExprId> before; before != id;) {
      before = id;
      for (const auto rule : {ir::applyIdentities, ir::flatten, ir::orderOperands, ir::dropDuplicates, ir::pushNot})
        id = ir::Rewriter(pool_, [&](ExprId each) { return rule(pool_, each); })(id);
      if (before == id) id = ir::Rewriter(pool_, [&](ExprId each) { return mergeLeaves(each); })(id);
    }
    return treeOf(id);
  }

 private:
  ExprId leaf(const Tree& node) {
    if (node.type() == "TruePred" || node.type() == "FalsePred") return ir::boolean(node.type() == "TruePred");
    const bool wraps = node.type() == "AMDGPU" && node.value().isMap();
    return pool_.named(wraps ? Tree("AMDGPU", node.index(), (*this)(node.value()).state()) : node,
                       pool_.field("c_equals_d"));
  }

  ExprId simplify(ExprId id) {
    ir::simplify(gemm_.state().pool, {&id, 1});
    return id;
  }

  // What a leaf computes, if every dialect has its type. One that is constant may be a marker, and so must stay.
  std::optional<ExprId> meaningOf(ExprId id) {
    if (pool_[id].op != Op::Named) return std::nullopt;
    const auto [known, isNew] = meanings_.try_emplace(id);
    if (!isNew) return known->second;
    const Tree& label = pool_[id].label();
    const frontend::Terms& terms = *gemm_.state().terms;
    const frontend::PredicateDef* row = findPredicate(label.type(), terms.profile, frontend::kOnProblem);
    if (row == nullptr || row->profiles != frontend::kEvery) return std::nullopt;
    try {
      const ExprId meaning = simplify(lowerTree(terms, label.state(), frontend::kOnProblem));
      return known->second = pool_.constantOf(meaning) ? std::nullopt : std::optional(meaning);
    } catch (const Error&) {
      return std::nullopt;  // Its operands are at fault, which compiling will say.
    }
  }

  // One leaf or constant that the whole pipeline shows to be the same as `a op b`.
  std::optional<ExprId> merged(Op op, ExprId a, ExprId b) {
    if (!meaningOf(a) || !meaningOf(b)) return std::nullopt;
    const Tree &first = pool_[a].label(), &second = pool_[b].label();
    if (first.index() != second.index()) return std::nullopt;
    const ExprId both = simplify(pool_.make(op, {*meaningOf(a), *meaningOf(b)}));
    if (pool_.constantOf(both)) return both;
    std::vector<ExprId> candidates{a, b};
    if (const auto multiple = ir::asMultiple(pool_, both); multiple && multiple->divisor <= INT32_MAX)
      candidates.push_back(leaf(Tree(first.type(), first.index(), multiple->divisor)));
    const auto found = std::ranges::find_if(candidates, [&](ExprId each) { return meaningOf(each) == both; });
    return found != candidates.end() ? std::optional(*found) : std::nullopt;
  }

  ExprId mergeLeaves(ExprId id) {
    constexpr uint32_t kMostOperands = 128;  // Every pair is tried.
    const ir::ExprNode& node = pool_[id];
    if (!ir::isJunction(node.op) || node.count > kMostOperands) return id;
    ir::Operands kept;
    for (const ExprId operand : node.operands()) {
      const bool taken = std::ranges::any_of(kept, [&](ExprId& earlier) {
        const std::optional<ExprId> one = merged(node.op, earlier, operand);
        earlier = one.value_or(earlier);
        return one.has_value();
      });
      if (!taken) kept.push_back(operand);
    }
    return pool_.junction(node.op, ir::spanOf(kept));
  }

  [[nodiscard]] Tree treeOf(ExprId id) const {
    const ir::ExprNode& node = pool_[id];
    if (node.op == Op::Named) return node.label();
    if (node.op == Op::Const) return Tree(id == ir::kTrue ? "TruePred" : "FalsePred");
    if (node.op == Op::Not) return Tree::negation(treeOf(node[0]));
    std::vector<Tree> operands;
    for (const ExprId operand : node.operands()) operands.push_back(treeOf(operand));
    return node.op == Op::And ? Tree::allOf(operands) : Tree::anyOf(operands);
  }

  AnySubject gemm_;
  ir::Pool& pool_;
  std::map<ExprId, std::optional<ExprId>> meanings_;
};

// `node` as `gemm` lowers it, over the fields of `subject` that have the same names.
Expr lowerByName(const AnySubject& subject, const AnySubject& gemm, const Tree& node) {
  const AnySubject::State& from = gemm.state();
  ir::Module module{from.pool, {{"", gemm.lower(node).in(*from.pool)}}};
  ir::simplify(module, {.bindings = runtime::bindingsOf(module, &from.context)});
  ir::Pool& pool = *subject.state().pool;
  ir::Rewriter rename(*from.pool, pool, [&](ExprId id) {
    if (pool[id].op != Op::Load) return id;
    const std::string& name = gemm.schema().fields()[pool[id].location().field].name;
    if (subject.schema().find(name) == nullptr)
      throw Error("unknown-field", cat("it reads the number '", name, "', which the struct lacks"));
    const Type wanted = pool[id].type;
    const Expr field = subject[name];
    return (wanted == Type::Bool && field.type() != Type::Bool ? field != 0 : cast(wanted, field)).in(pool);
  });
  return {pool, rename(module.definitions[0].body)};
}

}  // namespace

size_t hashOf(const Tree& tree) { return hashOf(tree.state()); }

Tree simplified(const Tree& tree) {
  const Value state = tree.state();
  Value::Map result = TreeSimplifier(state)(state).state().asMap();
  // Such as the sizeMapping that a task tree reads.
  for (const auto& entry : state.asMap()) {
    if (!isOperandKey(entry.first) && std::ranges::count(result, entry.first, &Value::Map::value_type::first) == 0)
      result.push_back(entry);
  }
  return Tree::fromState(result);
}

void borrowGemmTypes(AnySubject& subject, const AnySubject& gemm) {
  using namespace frontend;
  const auto borrow = [&](std::string_view name) {
    subject.state().types.try_emplace(std::string(name), [gemm](const AnySubject& fields, const Operands& in) {
      return lowerByName(fields, gemm, in.node());
    });
  };
  borrow("AMDGPU");
  for (const auto table : {problemPredicates(), litePredicates(), hardwarePredicates(), properties()}) {
    for (const PredicateDef& row : table) borrow(row.name);
  }
}

}  // namespace predjit::analysis
