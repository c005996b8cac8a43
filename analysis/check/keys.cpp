// Finds the keys of Equality tables that do not select their own rows. In any other table a key may well repeat.
#include <algorithm>

#include "analysis/check/inspection.hpp"
#include "analysis/packing.hpp"
#include "ir/limits.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/match.hpp"
#include "runtime/trace.hpp"
#include "search/exact.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;
using Kind = ir::Target::Kind;

constexpr Fault kRepeated{"duplicate-key", Severity::Error,
                          "an Equality table has a key twice, and only one of its rows is ever tried"};
constexpr Fault kRepeatedAlike{"duplicate-key", Severity::Note,
                               "an Equality table has a key twice, for kernels of one name"};
constexpr Fault kRejected{"rejected-key", Severity::Warning, "an Equality row's solution rejects the row's own key"};
constexpr Fault kShadowed{"shadowed-key", Severity::Error, "an earlier row answers for a key of an Equality table"};

class KeyChecker {
 public:
  KeyChecker(Inspection& inspection, const std::vector<Site>& sites, const Site& site)
      : inspection_(inspection),
        reasoner_(inspection.reasoner()),
        site_(site),
        parent_(site.parent != Site::kNoParent ? &sites[site.parent] : nullptr),
        node_(inspection.nodeOf(site)),
        index_(inspection.files[site.file]->indexOf(site.node)),
        recent_(site.witness) {
    for (const ExprId key : node_.keys) values_.push_back(reasoner_.importValue(*inspection.moduleOf(site).pool, key));
    if (parent_ == nullptr || inspection.nodeOf(*parent_).search != ir::Search::InOrder) return;
    // A row that tests something is there to take some problems first. One that tests nothing is out of order.
    const auto earlier = std::span(inspection.nodeOf(*parent_).rows).first(site.parentRow);
    contested_ = std::ranges::any_of(earlier, [&](const ir::Row& row) { return testsNothing(row); });
  }

  void run() {
    for (uint32_t entry = 0; entry < index_.entries; ++entry) {
      int64_t key[limits::kTableKeys] = {};
      std::copy_n(index_.keyOf(entry), index_.width, key);
      const uint32_t tried = search::findEntry(index_, key);
      tried == entry ? checkTried(entry) : checkRepeat(entry, tried);
    }
  }

 private:
  // By its labels, as a switch may still turn the row off.
  bool testsNothing(const ir::Row& row) {
    const std::vector<ExprId> labels = labelsIn(*inspection_.moduleOf(*parent_).pool, row.when);
    const auto holds = [&](ExprId test) { return inspection_.import(*parent_, test).empty(); };
    return labels.empty() ? holds(row.when) : std::ranges::all_of(labels, holds);
  }

  [[nodiscard]] const ir::Row& rowOf(uint32_t entry) const { return node_.rows[index_.at(index_.rows)[entry]]; }

  Case atEntry(uint32_t entry, std::string_view what = {}) {
    const ir::Target target = rowOf(entry).target;
    Case found = target.kind == Kind::Solution ? inspection_.atSolution(site_, target.id) : inspection_.atNode(site_);
    const std::string key = Value(Value::List(index_.keyOf(entry), index_.keyOf(entry) + index_.width)).text();
    found.row = index_.at(index_.origins)[entry];
    found.id += " / " + key;
    found.detail = cat("the key ", key, ' ', what);
    return found;
  }

  void checkRepeat(uint32_t entry, uint32_t tried) {
    if (rowOf(entry) == rowOf(tried)) return;
    const Case winner = atEntry(tried);
    const Case found = atEntry(entry, cat("selects row ", *winner.row,
                                          winner.solution ? cat(", solution ", *winner.solution) : std::string()));
    inspection_.report(!found.name.empty() && found.name == winner.name ? kRepeatedAlike : kRepeated, found);
  }

  // A tuned size is meant for a caller who leaves split-K to the solution.
  Tests moveToKey(uint32_t entry, Point& point) {
    ir::Pool& pool = reasoner_.pool();
    const auto setKey = [&] {
      for (size_t i = 0; i < values_.size(); ++i) {
        if (pool[values_[i]].op == ir::Op::Load) point.set(pool[values_[i]].location(), index_.keyOf(entry)[i]);
      }
    };
    setKey();
    repack(point.problem);
    setKey();  // A key may be a stride.
    point.problem.gsu = 0;
    Tests tests{reasoner_.pin(pool.field("gsu"), point)};
    for (size_t i = 0; i < values_.size(); ++i) {
      tests.push_back(
          pool.make(ir::Op::Eq, {values_[i], pool.constant(pool[values_[i]].type, index_.keyOf(entry)[i])}));
    }
    return tests;
  }

  void checkTried(uint32_t entry) {
    Point point = recent_;
    const Tests given = site_.path + moveToKey(entry, point), own = inspection_.import(site_, rowOf(entry).when);
    const Reasoner::Answer answer = reasoner_.solve(given + own, point);
    if (answer.yes()) {
      recent_ = answer.witness;
      if (contested_) checkContested(entry, answer.witness);
    } else if (!answer.no()) {
      inspection_.reportUndecided(atEntry(entry), "the row's solution takes its key");
    } else if (!reasoner_.solve(site_.path + own, recent_).no()) {  // Or else the solution has its own finding.
      const bool comes = !reasoner_.solve(given, point).no();
      const Tests blamed =
          comes ? reasoner_.blame(given, own, point) : reasoner_.blame(moveToKey(entry, point), site_.path, point);
      inspection_.report(kRejected, atEntry(entry, "fails " + reasoner_.describe(blamed)));
    }
  }

  // Asks the interpreter, from the root of the parent's file.
  void checkContested(uint32_t entry, const Point& point) try {
    const auto dispatcher = std::make_shared<runtime::Dispatcher>(inspection_.store(), point.context,
                                                                  Options{.engine = Engine::Interpreter});
    runtime::Trace trace;
    Solution picked;
    const Query query = isLite(inspection_.store()->description().profile) ? Query::Top : Query::Best;
    dispatcher->rank(parent_->file, {.subject = &point.problem, .query = query, .trace = &trace}, {&picked, 1});
    if (!picked) return;
    for (const uint32_t at : runtime::pathTo(trace, picked)) {
      const runtime::Trace::Step& step = trace.steps[at];
      if (step.file != parent_->file || step.node != parent_->node || step.row >= site_.parentRow) continue;
      if (!testsNothing(inspection_.nodeOf(*parent_).rows[step.row])) continue;
      const Case found =
          atEntry(entry, cat("gets solution ", picked.index, " from row ", step.row, " of node ", step.node));
      const bool same = found.name.empty() ? found.solution == picked.index : found.name == inspection_.nameOf(picked);
      if (!same) inspection_.report(kShadowed, found);
    }
  } catch (const Error&) {
    return;  // The way leads through a file that cannot be read, which has its own finding.
  }

  Inspection& inspection_;
  Reasoner& reasoner_;
  const Site& site_;
  const Site* parent_;
  const ir::Node& node_;
  const search::Index& index_;
  Point recent_;
  std::vector<ExprId> values_;
  bool contested_ = false;
};

}  // namespace

void checkKeys(Inspection& inspection, const std::vector<Site>& sites) {
  for (size_t id = 0; id < sites.size(); ++id) {
    if (inspection.nodeOf(sites[id]).search != ir::Search::Equality) continue;
    inspection.advance("nodes", id, sites.size());
    KeyChecker(inspection, sites, sites[id]).run();
  }
}

}  // namespace predjit::analysis
