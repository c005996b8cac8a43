// Specializes a module for one context and one kind of query.
#include "ir/arithmetic.hpp"
#include "runtime/native/planner.hpp"

namespace predjit::runtime {
namespace {

using Kind = ir::Target::Kind;

// Each solution's own predicate, in a list with those that share its first table, as they have the most in common.
void listSolutions(ir::Module& module) {
  std::vector<ir::Node> lists(module.nodes.size() + 1, {.search = ir::Search::List});
  std::vector<size_t> homes(module.solutions.size(), module.nodes.size());
  for (size_t id = module.nodes.size(); id-- > 0;) {
    for (const ir::Row& row : module.nodes[id].rows) {
      if (row.target.kind == Kind::Solution && module.nodes[id].rows.size() > 1) homes[row.target.id] = id;
    }
  }
  for (uint32_t position = 0; position < homes.size(); ++position) {
    lists[homes[position]].rows.push_back({module.solutions[position].accepts, {Kind::Solution, position}});
  }
  ir::Node root;
  for (uint32_t id = 0; id < lists.size(); ++id) root.rows.push_back({ir::kTrue, {Kind::Node, id}});
  module.nodes = std::move(lists);
  module.nodes.push_back(std::move(root));
}

// For each of search::Variants, its field in the context. None for a module that they cannot change.
std::vector<uint32_t> variantFields(const ir::Module& module) {
  const Schema& schema = module.pool->schema(ir::Space::Context);
  std::vector<uint32_t> fields;
  if (&schema != frontend::contextSchema().get() ||
      std::ranges::none_of(module.nodes, search::hasVariants, &ir::Node::search))
    return fields;
  for (const char* name : {"option.naive_search", "option.grid_kd_tree", "option.grid_batch_exp"})
    fields.push_back(std::ranges::find(schema.fields(), name, &Field::name) - schema.fields().begin());
  return fields;
}

}  // namespace

search::Variants variantsFor(const frontend::OptionContext& options) {
  return {options.naive_search != 0, options.grid_kd_tree != 0, options.grid_batch_exp != 0};
}

search::Variants variantsIn(const ir::Module& module, const ir::Bindings& bindings) {
  const std::vector<uint32_t> fields = variantFields(module);
  if (fields.empty() || bindings.empty()) return {};
  const auto isSet = [&](size_t i) { return bindings[fields[i]].value_or(0) != 0; };
  return {isSet(0), isSet(1), isSet(2)};
}

ir::Bindings bindingsOf(const ir::Module& module, const void* context) {
  ir::Bindings bindings(module.pool->schema(ir::Space::Context).fields().size());
  for (const ir::ExprId id : ir::reachable(module)) {
    const ir::ExprNode& node = (*module.pool)[id];
    if (node.op != ir::Op::Load || node.location().space != ir::Space::Context) continue;
    bindings[node.location().field] = ir::loadField(context, node.location().storage, node.location().offset);
  }
  for (const uint32_t position : variantFields(module)) {
    const Field& field = frontend::contextSchema()->fields()[position];
    bindings[position] = ir::loadField(context, field.storage, field.offset);
  }
  return bindings;
}

std::string viewKey(Query query, const ir::Bindings& bindings) {
  std::string key = lists(query)               ? "list"
                    : query == Query::Accepts  ? "accepts"
                    : query == Query::GroupTop ? "group"
                                               : "rank";
  for (const std::optional<ir::Bits>& value : bindings) key += value ? cat(',', *value) : ",";
  return key;
}

ir::Module viewOf(const ir::Module& module, Query query, ir::SimplifyOptions options) {
  ir::Module view = module;
  if (query == Query::Accepts) listSolutions(view);
  view.definitions.clear();
  for (ir::SolutionDef& solution : view.solutions) solution = {solution.index};
  view = ir::detached(view);
  options.oneSubject = query != Query::GroupTop;
  ir::simplify(view, options);
  return view;
}

std::vector<uint32_t> childrenOf(const PlanData& plan) {
  std::vector<uint32_t> children;
  for (const Route& route : std::span(plan.at(plan.routes), plan.routeCount)) {
    if (route.kind == Route::Kind::Child) children.push_back(route.target);
  }
  return children;
}

std::vector<uint32_t> reachableChildren(const ir::Module& module, std::span<const uint32_t> children,
                                        const void* context) {
  std::vector<uint32_t> reached;
  if (children.empty()) return reached;
  for (const ir::Node& node : viewOf(module, Query::Best, {.bindings = bindingsOf(module, context)}).nodes) {
    for (const ir::Row& row : node.rows) {
      if (row.target.kind == Kind::Child) reached.push_back(children[row.target.id]);
    }
  }
  return reached;
}

}  // namespace predjit::runtime
