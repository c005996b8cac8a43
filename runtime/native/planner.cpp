// Flattens a simplified module into routes and tables.
#include "runtime/native/planner.hpp"

#include "runtime/native/builders.hpp"
#include "search/atlas.hpp"

namespace predjit::runtime {
namespace {

using ir::ExprId;
using Kind = ir::Target::Kind;

class Planner {
 public:
  Planner(ir::Module view, std::span<const uint32_t> children, Query query, search::Variants variants)
      : view_(std::move(view)),
        pool_(*view_.pool),
        children_(children),
        query_(query),
        variants_(variants),
        tableRoutes_(view_.nodes.size()) {
    program_.pool = view_.pool;
  }

  Planned plan() && {
    query_ == Query::Accepts ? planSolutions() : planRoutes();
    plan_.header.tables = plan_.add<search::BlobHeader>(std::move(tables_).finish());
    return {std::move(plan_).finish(), std::move(program_)};
  }

 private:
  void planRoutes() {
    program_.functions.push_back({"route", jit::Router{}});
    addRoutes({Kind::Node, view_.root()}, {});
    plan_.header.rootRoutes = routes_.size();
    std::vector<RouteRange> ranges;
    while (ranges.size() < subLibraries_.size()) {
      const uint32_t begin = routes_.size();
      addRoutes(subLibraries_[ranges.size()], {});
      ranges.push_back({begin, static_cast<uint32_t>(routes_.size())});
    }
    plan_.header.routeCount = routes_.size();
    plan_.header.routes = plan_.add(routes_);
    plan_.header.ranges = plan_.add(ranges);

    // The tests along a path can now simplify one another.
    ir::simplify(view_.pool, conditions_);
    std::vector<uint64_t> data;
    program_.functions[0].body = buildRouter(pool_, conditions_, data);
    plan_.header.routerData = {plan_.add(data, search::Blob::kAlignment).offset};
  }

  void addRoute(Route route, const std::vector<ExprId>& path) {
    limits::check(routes_.size() + 1, kMaxRouteWords * 64, "routes through a file that is to be compiled");
    routes_.push_back(route);
    conditions_.push_back(pool_.junction(ir::Op::And, path));
  }

  void addRoutes(ir::Target target, std::vector<ExprId> path, bool screened = false) {
    if (target.kind == Kind::Child) return addRoute({.kind = Route::Kind::Child, .target = children_[target.id]}, path);
    if (target.kind == Kind::Solution)
      return addRoute(
          {.kind = Route::Kind::Solution, .target = static_cast<uint32_t>(view_.solutions[target.id].index)}, path);
    const ir::Node& node = view_.nodes[target.id];
    path.push_back(node.guard);
    const bool single =
        node.search == ir::Search::List && node.rows.size() == 1 && node.rows[0].target.kind == Kind::Solution;
    const bool screens = node.search == ir::Search::Screened;
    if (node.search != ir::Search::InOrder && !screens && (!single || screened)) {
      std::optional<Route>& known = tableRoutes_[target.id];
      if (!known) known = addTable(lists(query_) ? withSolutionsOnce(node) : node);
      Route route = *known;
      if (screened) route.kind = Route::Kind::ScreenedTable;
      return addRoute(route, path);
    }
    for (const ir::Row& row : node.rows) {
      // The router sees only a group's first member, but a solution must accept them all.
      if (query_ == Query::GroupTop && row.target.kind == Kind::Solution) {
        addRoute(addTable({.search = ir::Search::List, .rows = {row}}), path);
        continue;
      }
      path.push_back(row.when);
      addRoutes(row.target, path, screens);
      path.pop_back();
    }
  }

  std::vector<uint32_t> addFilter(const ir::Node& node, ExprId guard, search::BlobWriter<TablePlan>& table) {
    std::vector<ExprId> conditions;
    conditions.reserve(node.rows.size());
    for (const ir::Row& row : node.rows) conditions.push_back(row.when);
    const bool asksMany =
        lists(query_) || (query_ != Query::GroupTop && query_ != Query::Accepts && node.search != ir::Search::Equality);
    return buildFilter(pool_, conditions, guard, asksMany, table, program_);
  }

  // A listing has each solution once, so rows that name the same one become one row.
  ir::Node withSolutionsOnce(ir::Node node) {
    std::unordered_map<uint32_t, size_t> positions;
    std::vector<std::vector<ExprId>> conditions;
    for (const ir::Row& row : std::exchange(node.rows, {})) {
      const size_t position = row.target.kind != Kind::Solution
                                  ? node.rows.size()
                                  : positions.try_emplace(row.target.id, node.rows.size()).first->second;
      if (position == node.rows.size()) node.rows.push_back(row);
      conditions.resize(node.rows.size());
      if (conditions[position].empty() || conditions[position].back() != row.when)
        conditions[position].push_back(row.when);
    }
    for (size_t i = 0; i < conditions.size(); ++i) node.rows[i].when = pool_.junction(ir::Op::Or, conditions[i]);
    return node;
  }

  Route addTable(const ir::Node& node) {
    search::BlobWriter<TablePlan> table;
    const std::vector<uint32_t> classes = addFilter(node, ir::kTrue, table);
    std::vector<Member> members;
    std::vector<uint8_t> groups;
    for (size_t row = 0; row < node.rows.size(); ++row) {
      const ir::Target target = node.rows[row].target;
      if (target.kind != Kind::Solution) subLibraries_.push_back(target);
      members.push_back({classes[row], target.kind == Kind::Solution ? view_.solutions[target.id].index
                                                                     : -static_cast<int32_t>(subLibraries_.size())});
      groups.push_back(classes[row] % 32);
    }
    if (lists(query_)) std::ranges::sort(members, {}, &Member::index);
    table.header.memberCount = members.size();
    table.header.members = table.add(members);

    Route route{Route::Kind::Table};
    if (!lists(query_)) {
      addKeys(node, table.header, route);
      // Asking a sub-library can fail, so such a table gets the interpreter's index, which asks the same rows.
      const bool plain = std::ranges::all_of(members, [](Member member) { return member.index >= 0; });
      const search::Blob index = search::prepare(node, std::span(groups).first(plain ? groups.size() : 0), variants_);
      table.header.index = table.add<search::Index>(index);
      if (route.keyCount != 0 && plain) addProbe(index.header<search::Index>(), table, route);
    }
    route.target = tables_.add<TablePlan>(std::move(table).finish()).offset;
    route.probe += route.target;
    return route;
  }

  void addKeys(const ir::Node& node, TablePlan& table, Route& route) {
    const auto isField = [&](ExprId key) {
      const ir::Location at = pool_[key].location();
      return pool_[key].op == ir::Op::Load && at.space == ir::Space::Subject && sizeOf(at.storage) == 8 &&
             at.offset <= UINT8_MAX;
    };
    if (node.keys.size() < 3 || node.keys.size() > 4 || !std::ranges::all_of(node.keys, isField)) {
      table.keys = addFunction(program_, "keys", jit::Several{node.keys});
      return;
    }
    route.keyCount = node.keys.size();
    std::ranges::transform(node.keys, route.keyOffsets, [&](ExprId key) { return pool_[key].location().offset; });
  }

  // The probe's offset is from the table, which has no place yet.
  void addProbe(const search::Index& index, search::BlobWriter<TablePlan>& table, Route& route) const {
    if (index.search() == ir::Search::Equality) {
      route.kind = Route::Kind::Exact;
      route.hashShift = index.hashShift;
      route.probe = table.header.index.offset + index.filter.offset;
    }
    if (index.search() != ir::Search::StepGrid || query_ == Query::GroupTop) return;
    if (const std::optional<search::Blob> atlas = search::chart(index)) {
      route.kind = Route::Kind::Charted;
      route.probe = table.add<search::Atlas>(*atlas).offset;
    }
  }

  // The view is a root over lists, and a solution that is in none of them accepts nothing.
  void planSolutions() {
    std::vector<SolutionTest> tests(view_.solutions.size(),
                                    {addFunction(program_, "test", jit::Single{ir::kFalse}), 0});
    for (const ir::Node& node : view_.nodes) {
      if (node.search != ir::Search::List) continue;
      search::BlobWriter<TablePlan> table;
      const std::vector<uint32_t> classes = addFilter(node, node.guard, table);
      const TablePlan header = table.header;
      const uint32_t records = tables_.add<TablePlan>(std::move(table).finish()).offset + header.records.offset;
      for (size_t row = 0; row < node.rows.size(); ++row)
        tests[node.rows[row].target.id] = {header.test, records + classes[row] * header.recordSize};
    }
    plan_.header.solutions = plan_.add(tests);
  }

  ir::Module view_;
  ir::Pool& pool_;
  std::span<const uint32_t> children_;
  Query query_;
  search::Variants variants_;
  search::BlobWriter<PlanData> plan_;
  search::BlobWriter<search::BlobHeader> tables_;
  jit::Program program_;
  std::vector<Route> routes_;
  std::vector<ExprId> conditions_;                 // Of each route.
  std::vector<std::optional<Route>> tableRoutes_;  // To each node's table, once it has one.
  std::vector<ir::Target> subLibraries_;
};

}  // namespace

uint32_t addFunction(jit::Program& program, std::string_view role, decltype(jit::Function::body) body) {
  const auto found = std::ranges::find(program.functions, body, &jit::Function::body);
  if (found != program.functions.end()) return found - program.functions.begin();
  program.functions.push_back({cat(role, program.functions.size()), std::move(body)});
  return program.functions.size() - 1;
}

jit::Program programOf(const ir::Module& module) {
  jit::Program program{module.pool};
  for (const ir::Definition& definition : module.definitions) {
    std::string name = cat('p', program.functions.size(), '_', definition.name);
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    program.functions.push_back({std::move(name), jit::Single{definition.body}});
  }
  return program;
}

Planned planFor(const ir::Module& module, std::span<const uint32_t> children, Query query,
                const ir::Bindings& bindings) {
  return Planner(viewOf(module, query, {.bindings = bindings}), children, query, variantsIn(module, bindings)).plan();
}

}  // namespace predjit::runtime
