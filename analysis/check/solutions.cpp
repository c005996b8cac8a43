// Finds the solutions that take no problem, and the tables that have no other.
#include <algorithm>

#include "analysis/check/inspection.hpp"
#include "frontend/format/reader.hpp"
#include "frontend/tensile/terms.hpp"
#include "frontend/workload/describe.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;

constexpr Fault kUnsatisfiable{"unsatisfiable-solution", Severity::Error,
                               "no problem passes a solution's predicate, on any device"};
constexpr Fault kWrongType{"type-mismatch", Severity::Error,
                           "a solution is for other problems than those that the path to it lets through"};
constexpr Fault kDead{"dead-solution", Severity::Error, "a solution takes no problem on any device that reaches it"};
constexpr Fault kDeadOnSome{"dead-on-device", Severity::Warning,
                            "a solution takes no problem on some of the devices that reach it"};
constexpr Fault kDeadTable{"dead-table", Severity::Error, "no row of a table can pass on a device that reaches it"};
constexpr Fault kEmptyTable{"empty-table", Severity::Warning, "a table has no rows"};

// A wrapper around one solution is no table.
bool isTable(const ir::Node& node) {
  return node.search != ir::Search::InOrder && node.search != ir::Search::Screened && node.label != "Single";
}

class SolutionChecker {
 public:
  SolutionChecker(Inspection& inspection, const std::vector<Site>& sites, const std::vector<CheckedDevice>& devices)
      : inspection_(inspection),
        reasoner_(inspection.reasoner()),
        sites_(sites),
        devices_(devices),
        terms_(reasoner_.pool(), inspection.store()->description().profile),
        states_(sites.size(), std::vector<OnDevice>(devices.size())) {}

  std::vector<Problem> run() && {
    for (uint32_t id = 0; id < sites_.size(); ++id) {
      inspection_.advance("nodes", id, sites_.size());
      checkSite(id);
    }
    for (const auto& [solution, use] : uses_) reportDead(use);
    for (const auto& [row, fit] : fits_) {
      if (!fit.live) inspection_.report(kWrongType, *fit.dead);
    }
    reportTables();
    std::vector<Problem> types;
    types.reserve(types_.size());
    for (const auto& [name, problem] : types_) types.push_back(problem);
    return types;
  }

 private:
  struct OnDevice {
    bool reached = false;
    bool live = false;  // Some solution below it is not proved dead.
    std::string cause;
  };
  // What all the paths to one solution have shown.
  struct Use {
    bool live = false;
    std::optional<Case> dead;
  };

  [[nodiscard]] Point movedTo(Point point, const CheckedDevice& device) const {
    const uint32_t cuCount = point.context.device.cu_count;
    point.context.device = device.context;
    if (device.device.cu_count == 0) point.context.device.cu_count = cuCount;
    return point;
  }

  // A test on the device alone settles most questions at once.
  std::optional<ExprId> refusal(const Tests& tests, const CheckedDevice& device, const Point& point) {
    if (device.device.cu_count == 0 || device.device.arch.empty()) return std::nullopt;
    ir::Evaluator evaluator = point.evaluator(reasoner_.pool());
    const auto found =
        std::ranges::find_if(tests, [&](ExprId test) { return reasoner_.aboutDevice(test) && !evaluator.holds(test); });
    return found != tests.end() ? std::optional(*found) : std::nullopt;
  }

  Reasoner::Answer solveOn(const CheckedDevice& device, const Tests& tests, const Point& hint) {
    const Point moved = movedTo(hint, device);
    if (moved.passes(reasoner_.pool(), tests)) return {smt::Verdict::Satisfiable, moved};
    if (refusal(tests, device, moved)) return {smt::Verdict::Unsatisfiable};
    return reasoner_.solve(device.pins + tests, moved);
  }

  void checkSite(uint32_t id) {
    const Site& site = sites_[id];
    for (size_t i = 0; i < devices_.size(); ++i) {
      const bool above = site.parent == Site::kNoParent || states_[site.parent][i].reached;
      states_[id][i] = {above && !solveOn(devices_[i], site.path, site.witness).no(), site.opaque, {}};
    }
    recent_.assign(1, site.witness);
    for (const ir::Row& row : inspection_.nodeOf(site).rows) {
      if (row.target.kind == ir::Target::Kind::Solution) checkSolution(id, row);
    }
  }

  // The solutions of a table are much alike, so that a few witnesses serve them all.
  Reasoner::Answer solveNearRecent(const Tests& tests) {
    for (auto point = recent_.rbegin(); point != recent_.rend(); ++point) {
      if (point->passes(reasoner_.pool(), tests)) return {smt::Verdict::Satisfiable, *point};
    }
    const Reasoner::Answer answer = reasoner_.solve(tests, recent_.back());
    if (answer.yes() && recent_.size() == 16) recent_.erase(recent_.begin());
    if (answer.yes()) recent_.push_back(answer.witness);
    return answer;
  }

  void checkSolution(uint32_t id, const ir::Row& row) {
    const Site& site = sites_[id];
    const uint32_t position = row.target.id;
    const Tests own = inspection_.import(site, row.when), all = site.path + own;
    const Reasoner::Answer anywhere = solveNearRecent(all);
    if (anywhere.no()) return reportNowhere(id, position, own);
    if (!anywhere.yes()) {
      for (OnDevice& state : states_[id]) state.live = true;
      return inspection_.reportUndecided(inspection_.atSolution(site, position), "any problem passes the solution");
    }
    std::optional<Case> mismatch = declaredMismatch(site, row, anywhere.witness);
    Use& fit = fits_[{site.file, site.node, position}];
    fit.live = fit.live || !mismatch;
    if (mismatch) fit.dead = std::move(mismatch);
    noteTypes(anywhere.witness.problem);

    Use& use = uses_[{site.file, position}];
    for (size_t i = 0; i < devices_.size(); ++i) {
      OnDevice& state = states_[id][i];
      if (!state.reached) continue;
      const CheckedDevice& device = devices_[i];
      const Reasoner::Answer answer = solveOn(device, all, anywhere.witness);
      if (!answer.no()) state.live = use.live = true;
      if (answer.yes() || !device.reported) continue;
      if (!answer.no()) {
        Case found = inspection_.atSolution(site, position);
        found.devices = {device.name};
        inspection_.reportUndecided(std::move(found), "any problem passes the solution there");
        continue;
      }
      const Point moved = movedTo(anywhere.witness, device);
      const std::optional<ExprId> refused = refusal(own, device, moved);
      state.cause =
          reasoner_.describe(refused ? Tests{*refused} : reasoner_.blame(device.pins + site.path, own, moved));
      if (!use.dead) {
        use.dead = inspection_.atSolution(site, position);
        use.dead->detail = "nothing passes " + state.cause;
      }
      use.dead->addDevice(device.name);
    }
  }

  // No problem on any device passes both the path and the solution.
  void reportNowhere(uint32_t id, uint32_t position, const Tests& own) {
    const Site& site = sites_[id];
    Case found = inspection_.atSolution(site, position);
    const bool alone = reasoner_.solve(own, site.witness).no();
    const Tests blamed = reasoner_.blame(alone ? Tests{} : site.path, own, site.witness);
    const Tests against = alone ? Tests{} : reasoner_.blame(blamed, site.path, site.witness);
    for (OnDevice& state : states_[id]) state.cause = reasoner_.describe(blamed);
    found.detail = "nothing passes " + reasoner_.describe(blamed);
    if (alone) return inspection_.report(kUnsatisfiable, std::move(found));
    found.detail += " after " + reasoner_.describe(against);
    if (!std::ranges::all_of(against, [&](ExprId test) { return reasoner_.aboutDevice(test); })) {
      fits_[{site.file, site.node, position}].dead = std::move(found);
      return;
    }
    // Another path may lead to it on a device that it suits.
    Use& use = uses_[{site.file, position}];
    if (!use.dead) use.dead = std::move(found);
    for (size_t i = 0; i < devices_.size(); ++i) {
      if (states_[id][i].reached && devices_[i].reported) use.dead->addDevice(devices_[i].name);
    }
  }

  // The kernel was built for its `problemType`, whatever its predicate lets through.
  std::optional<Case> declaredMismatch(const Site& site, const ir::Row& row, const Point& witness) {
    const ir::Pool& pool = *inspection_.moduleOf(site).pool;
    Tests declared;
    for (const ExprId label : labelsIn(pool, row.when)) {
      if (pool[label].label().type() == "ProblemType") declared = inspection_.import(site, pool[label][0]);
    }
    // Files leave out a flag that does not have its default, so only types count here, and transposes below.
    std::erase_if(declared, [&](ExprId test) {
      const ir::ExprNode& node = reasoner_.pool()[test];
      const Field* field = node.op == ir::Op::Eq ? reasoner_.pool().fieldOf(node[0]) : nullptr;
      return field == nullptr || field->enumType.name != enumType(DataType{}).name;
    });
    declared = std::move(declared) + declaredOperation(site.file, row.target.id);
    const Reasoner::Answer answer = reasoner_.solve(site.path + declared, witness);
    if (answer.yes()) return std::nullopt;
    Case found = inspection_.atSolution(site, row.target.id);
    if (!answer.no()) {
      inspection_.reportUndecided(std::move(found), "its problemType suits the path");
      return std::nullopt;
    }
    const Tests blamed = reasoner_.blame(site.path, declared, witness);
    found.detail = cat("its problemType has ", reasoner_.describe(blamed), ", but the path has ",
                       reasoner_.describe(reasoner_.blame(blamed, site.path, witness)));
    return found;
  }

  Tests declaredOperation(uint32_t file, uint32_t position) try {
    const frontend::Document record("", frontend::Syntax::Msgpack, inspection_.store()->readRecord(file, position));
    frontend::Reader reader(record);
    if (!reader.findKey("problemType") || !reader.findKey("operationIdentifier")) return {};
    const auto [found, isNew] = operations_.try_emplace(std::string(reader.string()));
    if (isNew) {
      const ExprId matches = terms_.isOperation(found->first).in(terms_.pool());
      // An operation that is no GEMM says nothing.
      if (matches != ir::kFalse)
        found->second = {terms_.pool().named(Tree("operationIdentifier", {}, found->first), matches)};
    }
    return found->second;
  } catch (const Error&) {
    return {};  // A record need not have a problemType that can be read.
  }

  void noteTypes(Problem problem) {
    const bool widens = problem.high_precision_accumulate || problem.a_type != DataType::Half;
    problem.compute_type = widens ? workload::usualComputeType(problem.a_type) : problem.a_type;
    if (!isLite(terms_.profile)) problem.compute_input_type = problem.a_type;
    types_.try_emplace(std::array{problem.a_type, problem.b_type, problem.c_type, problem.d_type,
                                  problem.compute_input_type, problem.compute_type, problem.f32_xdl_math_op},
                       problem);
  }

  void reportDead(const Use& use) {
    if (use.dead && (!use.live || !use.dead->devices.empty()))
      inspection_.report(use.live ? kDeadOnSome : kDead, *use.dead);
  }

  void reportTables() {
    for (size_t id = sites_.size(); id-- > 1;) {
      for (size_t i = 0; i < devices_.size(); ++i) states_[sites_[id].parent][i].live |= states_[id][i].live;
    }
    for (size_t id = 0; id < sites_.size(); ++id) {
      const ir::Node& node = inspection_.nodeOf(sites_[id]);
      if (!isTable(node)) continue;
      Case found = inspection_.atNode(sites_[id]);
      if (node.rows.empty()) {
        inspection_.report(kEmptyTable, std::move(found));
        continue;
      }
      for (size_t i = 0; i < devices_.size(); ++i) {
        const OnDevice& state = states_[id][i];
        if (!state.reached || state.live || !devices_[i].reported) continue;
        found.devices.push_back(devices_[i].name);
        found.detail = cat("all ", node.rows.size(), " fail", state.cause.empty() ? "" : ", the last on ", state.cause);
      }
      if (!found.devices.empty()) inspection_.report(kDeadTable, std::move(found));
    }
  }

  Inspection& inspection_;
  Reasoner& reasoner_;
  const std::vector<Site>& sites_;
  const std::vector<CheckedDevice>& devices_;
  frontend::Terms terms_;
  std::vector<std::vector<OnDevice>> states_;          // By site, then device.
  std::map<std::pair<uint32_t, uint32_t>, Use> uses_;  // By file and position.
  // By file, node and position. rocBLAS gives the types that it names alike one file, and then it is enough that one
  // of the paths to a node suits each of its solutions.
  std::map<std::array<uint32_t, 3>, Use> fits_;
  std::vector<Point> recent_;
  std::map<std::string, Tests> operations_;
  std::map<std::array<DataType, 7>, Problem> types_;
};

}  // namespace

std::vector<Problem> checkSolutions(Inspection& inspection, const std::vector<Site>& sites,
                                    const std::vector<CheckedDevice>& devices) {
  return SolutionChecker(inspection, sites, devices).run();
}

}  // namespace predjit::analysis
