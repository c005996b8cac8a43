// Follows every path from the root, with the device left open, and finds the rows that no pick can reach.
#include <algorithm>
#include <set>

#include "analysis/check/inspection.hpp"
#include "frontend/gemm/defaults.hpp"
#include "ir/limits.hpp"
#include "search/exact.hpp"

namespace predjit::analysis {
namespace {

using ir::ExprId;
using ir::Search;
using Kind = ir::Target::Kind;

constexpr Fault kCatchAllEarly{"truepred-not-last", Severity::Error,
                               "a TruePred row stands before a more particular one, and takes its problems"};
constexpr Fault kCatchAllTwice{"truepred-not-last", Severity::Warning, "a node has several TruePred rows"};
constexpr Fault kNeverMatches{"unreachable-row", Severity::Error,
                              "no problem that comes to a row passes its predicate"};
constexpr Fault kShadowedRow{"unreachable-row", Severity::Error,
                             "every problem that passes a row is answered by an earlier one"};

// Each round rules out one way for an earlier row to answer.
constexpr int kMostRounds = 256;
constexpr uint64_t kMostSites = 1U << 20;

Point ordinaryPoint(const Inspection& inspection) {
  const std::vector<std::string>& named = inspection.store()->description().architectures;
  Point point{
      packedProblem(Transpose::N, Transpose::N, 256, 256, 1024, DataType::Float, DataType::Float, DataType::Float),
      inspection.contextOn({.arch = named.empty() ? "" : named.front()})};
  point.problem.workspace_size = frontend::kHipblasltWorkspace;
  point.problem.workspace_size_grouped_gemm = 0;
  point.problem.grouped_gemm_count = 1;
  return point;
}

// The frontend repeats, at the end, the rows that name chips, as a last resort for other chips.
std::span<const ir::Row> writtenRows(const ir::Pool& pool, const ir::Node& node) {
  std::span<const ir::Row> rows = node.rows;
  const auto repeatedLast = [&](const ir::Row& row) {
    return row.target == rows.back().target && row.when != rows.back().when &&
           std::ranges::is_permutation(labelsIn(pool, row.when), labelsIn(pool, rows.back().when));
  };
  while (node.label == "Hardware" && rows.size() > 1 && std::any_of(rows.begin(), rows.end() - 1, repeatedLast)) {
    rows = rows.first(rows.size() - 1);
  }
  return rows;
}

class Walker {
 public:
  explicit Walker(Inspection& inspection) : inspection_(inspection), reasoner_(inspection.reasoner()) {}

  std::vector<Site> run() && try {
    const uint32_t root = inspection_.files[0]->module.root();
    countSites(root);
    enter({.node = root, .witness = ordinaryPoint(inspection_)});
    return std::move(sites_);
  } catch (const Error& error) {
    throw error.code() == "limit" ? error.at({.file = inspection_.store()->description().path}) : error;
  }

 private:
  // The paths from a node of the last open file. Where files lead in a circle it is an estimate, so `enter` counts too.
  uint64_t countSites(uint32_t node) {
    const runtime::Loaded& file = *inspection_.files[open_.back()];
    uint64_t& count = siteCounts_[{open_.back(), node, open_.size()}];
    if (count != 0) return count;
    count = 1;
    for (const auto& [when, target] : file.module.nodes[node].rows) {
      if (target.kind == Kind::Node) count += countSites(target.id);
      if (target.kind == Kind::Child && mayEnter(file.children[target.id], open_)) {
        open_.push_back(file.children[target.id]);
        count += countSites(inspection_.files[open_.back()]->module.root());
        open_.pop_back();
      }
    }
    limits::check(count, kMostSites, "paths through a library");
    return count;
  }

  void enter(Site site) {
    limits::check(sites_.size() + 1, kMostSites, "paths through a library");
    inspection_.advance("paths", sites_.size(), 0);
    // It stands for no node of the file: it leads to one table, directly or through the host's filter.
    if (inspection_.nodeOf(site).label == "HostRules" && !inspection_.nodeOf(site).rows.empty()) {
      const ir::Target table = inspection_.nodeOf(site).rows.front().target;
      if (table.kind == Kind::Node) site.node = table.id;
    }
    const ir::Node& node = inspection_.nodeOf(site);
    // A node that only listings enter still has solutions that callers run.
    if (const Tests guard = inspection_.import(site, node.guard); guard != Tests{ir::kFalse}) {
      site.path = site.path + guard;
    }
    const uint32_t id = sites_.size();
    sites_.push_back(std::move(site));
    const std::span<const ir::Row> rows = writtenRows(*inspection_.moduleOf(sites_[id]).pool, node);
    if (node.search == Search::InOrder) checkOrder(sites_[id], rows);
    for (uint32_t row = 0; row < rows.size(); ++row) {
      if (node.search == Search::InOrder || node.rows[row].target.kind != Kind::Solution) follow(id, row);
    }
  }

  void follow(uint32_t id, uint32_t position) {
    const Site from = sites_[id];  // A copy, as the list grows.
    const ir::Node& node = inspection_.nodeOf(from);
    const Tests when = inspection_.import(from, node.rows[position].when);
    Site next{.file = from.file,
              .node = node.rows[position].target.id,
              .parent = id,
              .parentRow = position,
              .path = from.path + when,
              .route = cat(from.route, " / ", reasoner_.describe(when)),
              .shadowed = from.shadowed};

    const Reasoner::Answer matched = reasoner_.solve(next.path, from.witness);
    next.witness = matched.yes() ? matched.witness : from.witness;
    const Kind kind = node.rows[position].target.kind;
    if (kind == Kind::Solution && !matched.yes()) return;  // That is the solution's own finding.
    if (matched.no()) {
      Case found = atRow(from, position);
      found.detail = "nothing passes " + reasoner_.describe(reasoner_.blame({}, next.path, from.witness));
      return inspection_.report(kNeverMatches, std::move(found));
    }
    if (!matched.yes()) {
      inspection_.reportUndecided(atRow(from, position), "any problem passes the row");
    } else if (node.search == Search::InOrder && !next.shadowed) {
      next.shadowed = reportIfShadowed(next);
    }

    if (kind == Kind::Solution) return;
    if (kind == Kind::Node) return enter(std::move(next));
    next.file = inspection_.files[from.file]->children[next.node];
    if (!mayEnter(next.file, open_)) {
      sites_[id].opaque = true;
      return;
    }
    next.node = inspection_.moduleOf(next).root();
    next.route.clear();
    open_.push_back(next.file);
    enter(std::move(next));
    open_.pop_back();
  }

  [[nodiscard]] bool mayEnter(uint32_t file, const std::vector<uint32_t>& open) const {
    return inspection_.files[file] != nullptr && open.size() <= limits::kChildDepth &&
           std::ranges::count(open, file) == 0;
  }

  Case atRow(const Site& site, uint32_t position) {
    Case found = inspection_.atNode(site);
    found.row = position;
    found.id += " / " + rowText(site, position);
    return found;
  }

  // A row such as EqualityMatching tests nothing, and then its label is all that there is to say.
  std::string rowText(const Site& site, uint32_t position) {
    const ExprId when = inspection_.nodeOf(site).rows[position].when;
    return reasoner_.describe({reasoner_.importValue(*inspection_.moduleOf(site).pool, when)});
  }

  void checkOrder(const Site& site, std::span<const ir::Row> rows) {
    const ir::Pool& pool = *inspection_.moduleOf(site).pool;
    const auto catchesAll = [&](const ir::Row& row) {
      const std::vector<ExprId> labels = labelsIn(pool, row.when);
      return labels.size() == 1 && pool[labels[0]].label().type() == "TruePred" &&
             inspection_.import(site, row.when).empty();
    };
    const auto first = std::ranges::find_if(rows, catchesAll);
    if (rows.end() - first < 2) return;
    const auto particular = std::find_if_not(first, rows.end(), catchesAll);
    const uint32_t later = (particular != rows.end() ? particular : first + 1) - rows.begin();
    Case found = atRow(site, first - rows.begin());
    found.detail = cat("row ", later, ", ", rowText(site, later), ", comes after it");
    inspection_.report(particular != rows.end() ? kCatchAllEarly : kCatchAllTwice, std::move(found));
  }

  // Looks for a problem that comes to the row because every row before it, here and above, fails or yields nothing.
  bool reportIfShadowed(const Site& next) {
    Tests tests = next.path;
    Reasoner::Answer answer{smt::Verdict::Satisfiable, next.witness};
    std::string culprit;
    for (int round = 0; round < kMostRounds && answer.yes(); ++round) {
      Tests reason;
      if (!earlierRowAnswers(next, answer.witness, reason, culprit)) return false;
      ir::Pool& pool = reasoner_.pool();
      tests.push_back(pool.make(ir::Op::Not, {pool.junction(ir::Op::And, reason)}));
      answer = reasoner_.solve(tests, answer.witness);
    }
    Case found = atRow(sites_[next.parent], next.parentRow);
    if (!answer.no()) {
      inspection_.reportUndecided(std::move(found), "earlier rows take all of the row's problems");
      return false;
    }
    found.detail = cat("it comes after ", culprit, ", which cannot fail for its problems");
    inspection_.report(kShadowedRow, std::move(found));
    return true;
  }

  bool earlierRowAnswers(const Site& next, const Point& point, Tests& reason, std::string& culprit) {
    unsure_.clear();
    for (const Site* below = &next; below->parent != Site::kNoParent; below = &sites_[below->parent]) {
      const Site& site = sites_[below->parent];
      const ir::Node& node = inspection_.nodeOf(site);
      std::vector<uint32_t> open{site.file};
      for (uint32_t row = 0; row < below->parentRow && node.search == Search::InOrder; ++row) {
        if (!rowAnswers(open, node.rows[row], point, reason)) continue;
        culprit = cat("row ", row, " of node ", site.node, site.file == next.file ? "" : " of the file above");
        return true;
      }
    }
    return false;
  }

  // Whether a row of the last open file is sure to yield at `point`. If so, it adds tests that hold there and that
  // are enough for it to yield anywhere.
  bool rowAnswers(std::vector<uint32_t>& open, const ir::Row& row, const Point& point, Tests& reason) {
    const runtime::Loaded& file = *inspection_.files[open.back()];
    const Tests when = reasoner_.import(*file.module.pool, row.when);
    if (!point.passes(reasoner_.pool(), when)) return false;
    bool answers = row.target.kind == Kind::Solution;
    if (row.target.kind == Kind::Node) answers = nodeAnswers(open, row.target.id, point, reason);
    if (row.target.kind == Kind::Child && mayEnter(file.children[row.target.id], open)) {
      open.push_back(file.children[row.target.id]);
      answers = nodeAnswers(open, inspection_.files[open.back()]->module.root(), point, reason);
      open.pop_back();
    }
    if (answers) reason = std::move(reason) + when;
    return answers;
  }

  bool nodeAnswers(std::vector<uint32_t>& open, uint32_t id, const Point& point, Tests& reason) {
    const runtime::Loaded& file = *inspection_.files[open.back()];
    const ir::Node& node = file.module.nodes[id];
    if (unsure_.contains(&node)) return false;
    Tests needs = reasoner_.import(*file.module.pool, node.guard);
    if (node.rows.empty() || !point.passes(reasoner_.pool(), needs)) return false;
    const auto answers = [&](const ir::Row& row) { return rowAnswers(open, row, point, needs); };
    bool sure = false;
    switch (node.search) {
      // These go on until some row yields.
      case Search::InOrder:
      case Search::List:
      case Search::Euclidean:
      case Search::Manhattan:
      case Search::Random: sure = std::ranges::any_of(node.rows, answers); break;
      // It asks some row, but may pass over others.
      case Search::StepGrid: sure = std::ranges::all_of(node.rows, answers); break;
      case Search::Equality: {
        int64_t key[limits::kTableKeys] = {};
        for (size_t i = 0; i < node.keys.size(); ++i) {
          ir::Pool& pool = reasoner_.pool();
          const ExprId value = reasoner_.importValue(*file.module.pool, node.keys[i]);
          key[i] = static_cast<int64_t>(point.evaluator(pool).value(value));
          needs.push_back(pool.make(ir::Op::Eq, {value, pool.constant(pool[value].type, key[i])}));
        }
        const search::Index& index = file.indexOf(id);
        const uint32_t entry = search::findEntry(index, key);
        sure = entry != search::kNoEntry && answers(node.rows[index.at(index.rows)[entry]]);
        break;
      }
      // The others can miss a row that passes, as when a size of 0 makes every distance NaN.
      default: break;
    }
    if (sure) reason = std::move(reason) + needs;
    if (!sure) unsure_.insert(&node);
    return sure;
  }

  Inspection& inspection_;
  Reasoner& reasoner_;
  std::vector<Site> sites_;
  std::vector<uint32_t> open_{0};                                          // The files on the path.
  std::map<std::tuple<uint32_t, uint32_t, size_t>, uint64_t> siteCounts_;  // By file, node and depth.
  std::set<const ir::Node*> unsure_;  // Not sure to yield at the point in hand, however many paths lead there.
};

}  // namespace

std::vector<Site> walkRoutes(Inspection& inspection) { return Walker(inspection).run(); }

}  // namespace predjit::analysis
