#include "runtime/explain/inquiry.hpp"

#include <algorithm>
#include <cstring>

#include "ir/text/text.hpp"

namespace predjit::runtime {
namespace {

using ir::Search;

std::vector<Problem> problemsIn(const std::vector<Bytes>& members) {
  std::vector<Problem> problems(members.size());
  for (size_t i = 0; i < members.size(); ++i) std::memcpy(&problems[i], members[i].data(), sizeof(Problem));
  return problems;
}

std::string_view measureOf(Search search) {
  switch (search) {
    case Search::Euclidean: return "squared";
    case Search::KdGrid:
    case Search::StepGrid: return "in k";
    case Search::CostGrid: return "as a cost";
    default: return "";
  }
}

}  // namespace

Inquiry::Inquiry(Dispatcher& dispatcher, const Selector* selector, Query query, std::vector<Bytes> members)
    : dispatcher_(dispatcher), selector_(selector), query_(query), members_(std::move(members)) {
  const std::vector<Problem> group = query == Query::GroupTop ? problemsIn(members_) : std::vector<Problem>();
  const Request request{members_[0].data(), query, 0, group, &trace_};
  if (dispatcher.rank(0, request, {&answer_, 1}) == 0) answer_ = {};
  match_ = matchOf(dispatcher, request, answer_);
  if (overrides() != nullptr) override_ = overrides()->find(*selector, query, problemsIn(members_)[0]);
}

const Overrides* Inquiry::overrides() const {
  return selector_ != nullptr && query_ != Query::GroupTop ? selector_->overrides() : nullptr;
}

Match Inquiry::servedMatch() const {
  return override_.row != nullptr ? Match{.kind = MatchKind::Override, .overrideLine = override_.row->line} : match_;
}

std::vector<std::string> Inquiry::overrideNotes() {
  using State = Overrides::Target::State;
  std::vector<std::string> notes;
  if (overrides() == nullptr) return notes;
  for (const uint32_t position : overrides()->rowsFor(problemsIn(members_)[0])) {
    const OverrideRow& row = overrides()->file().rows[position];
    const std::string where = cat("line ", row.line, " of ", overrides()->file().path);
    if (&row == override_.row) {
      notes.push_back(cat(where, " overrides the library, which gives ",
                          answer_ ? cat("solution ", answer_.index, " (", nameOf(match_.kind), ')') : "no solution"));
      break;
    }
    const auto [state, solution] = overrides()->targetOf(*selector_, position);
    std::string cause = state == State::Missing   ? "the library has no such index"
                        : state == State::Renamed ? "the library has another kernel at that index"
                                                  : "the BLAS library passes over it";
    if (state == State::Usable) {
      const Condition accepts{solution.file, module(solution.file).find(solution.index)->accepts};
      const std::vector<Failure> failures = failuresOf(accepts, faultOf(accepts));
      if (!failures.empty()) cause = cat(failures[0].name, ": ", failures[0].reason);
    }
    notes.push_back(cat(where, " asks for solution ", row.index, " in vain: ", cause));
  }
  return notes;
}

Condition Inquiry::conditionOf(const Trace::Step& step) const {
  if (step.row == Trace::kGuard) return {step.file, node(step).guard};
  const ir::Row& row = node(step).rows[step.row];
  const bool named = row.target.kind == ir::Target::Kind::Solution;
  return {step.file, row.when, named ? &module(step.file).solutions[row.target.id] : nullptr};
}

Solution Inquiry::solutionOf(const Trace::Step& step) const {
  const ir::SolutionDef* solution = conditionOf(step).solution;
  return solution != nullptr ? Solution{solution->index, step.file} : Solution{};
}

std::vector<Inquiry::Visit> Inquiry::visits() const {
  std::vector<Visit> visits{{Trace::kNoParent, 0, module(0).root()}};
  for (uint32_t i = 0; i < trace_.steps.size(); ++i) {
    const Trace::Step& step = trace_.steps[i];
    if (!step.passed) continue;
    const ir::Target target = node(step).rows[step.row].target;
    if (target.kind == ir::Target::Kind::Node) visits.push_back({i, step.file, target.id});
    if (target.kind != ir::Target::Kind::Child) continue;
    const uint32_t child = dispatcher_.store().load(step.file).children[target.id];
    visits.push_back({i, child, module(child).root()});
  }
  return visits;
}

Examiner& Inquiry::examiner(uint32_t file) {
  return examiners_.try_emplace(file, *module(file).pool, members_[0].data(), context()).first->second;
}

Bytes Inquiry::asSeen(const Condition& condition, const std::vector<Bytes>& members, size_t member) const {
  if (query_ != Query::GroupTop || condition.solution == nullptr) return members[member];
  const std::vector<Problem> group = problemsIn(members);
  const uint64_t workspace = workspaceFor(*module(condition.file).pool, *condition.solution, group, context());
  Bytes seen;
  everyMemberPasses(group, workspace, [&](const Problem& each) {
    seen = bytesOf(&each, schema());
    return member-- != 0;
  });
  return seen;
}

Fault Inquiry::faultOf(const Condition& condition) {
  if (query_ != Query::GroupTop || condition.solution == nullptr)
    return {examiner(condition.file).blame(condition.when), 0, members_[0]};
  const ir::Pool& pool = *module(condition.file).pool;
  const std::vector<Problem> group = problemsIn(members_);
  Fault fault;
  everyMemberPasses(group, workspaceFor(pool, *condition.solution, group, context()), [&](const Problem& member) {
    fault.subject = bytesOf(&member, schema());
    fault.blames = Examiner(pool, &member, context()).blame(condition.when);
    return fault.blames.empty() && ++fault.member < group.size();
  });
  return fault;
}

std::vector<Failure> Inquiry::failuresOf(const Condition& condition, const Fault& fault) {
  Examiner examiner(*module(condition.file).pool, fault.subject.data(), context());
  std::vector<Failure> failures;
  for (const Blame& blame : fault.blames) {
    failures.push_back(failureOf(examiner, blame));
    if (members_.size() > 1 && condition.solution != nullptr) failures.back().member = fault.member;
  }
  return failures;
}

const std::vector<int64_t>& Inquiry::queryKey(uint32_t file, uint32_t node) {
  const auto [found, isNew] = queryKeys_.try_emplace({file, node});
  if (!isNew) return found->second;
  for (const ir::ExprId key : module(file).nodes[node].keys)
    found->second.push_back(static_cast<int64_t>(examiner(file).value(key)));
  // A search may read four.
  found->second.resize(std::max<size_t>(found->second.size(), 4));
  return found->second;
}

std::optional<double> Inquiry::distanceOf(const Trace::Step& step) {
  const std::span key = keyOf(node(step), step.entry);
  if (key.empty()) return std::nullopt;
  const auto distance = search::distanceBetween(node(step).search, queryKey(step.file, step.node).data(), key);
  return node(step).search == Search::Equality && distance != 0 ? std::nullopt : distance;
}

// An exact-size table has no measure of its own, and a grid's looks only within one cell, so ratios stand in for them.
Trace::Step Inquiry::nearestEntry(uint32_t file, uint32_t id, uint32_t row) {
  const ir::Node& table = module(file).nodes[id];
  Trace::Step nearest{Trace::kNoParent, file, id, row, search::kNoEntry};
  const Search measure = isScan(table.search) ? table.search : Search::Ratio;
  const search::Key query = queryKey(file, id).data();
  double least = 0;
  for (uint32_t entry = 0; table.table != nullptr && entry < table.table->rows.size(); ++entry) {
    if (row != Trace::kGuard && table.table->rows[entry] != row) continue;
    const double distance = search::distanceBetween(measure, query, keyOf(table, entry)).value_or(0);
    if (nearest.entry != search::kNoEntry && !(distance < least)) continue;
    least = distance;
    nearest.entry = entry;
  }
  return nearest;
}

RowReference Inquiry::placeOf(const Trace::Step& step) {
  const ir::Node& table = node(step);
  Examiner& subject = examiner(step.file);
  RowReference place{.file = dispatcher_.store().nameOf(step.file),
                     .node = table.label.empty() ? std::string(ir::nameOf(table.search)) : table.label,
                     .rows = static_cast<uint32_t>(table.rows.size())};
  if (step.row != Trace::kGuard) place.row = step.row;
  const Condition condition = conditionOf(step);
  if (place.row && step.passed && (condition.solution == nullptr || !isLibrary())) {
    std::vector<std::string> labels;
    subject.labels(condition.when, labels);
    if (labels.empty() && !subject.isInternal(condition.when)) labels.push_back(print(subject.pool(), condition.when));
    for (const std::string& label : labels) place.condition += cat(place.condition.empty() ? "" : ", ", label);
  }

  const std::span key = keyOf(table, step.entry);
  if (key.empty()) return place;
  place.entries = table.table->rows.size();
  place.measure = measureOf(table.search);
  place.entry = {step.entry, {key.begin(), key.end()}, distanceOf(step)};
  for (size_t i = 0; i < std::min(key.size(), table.keys.size()); ++i)
    place.query.emplace_back(termOf(subject, table.keys[i]), queryKey(step.file, step.node)[i]);
  return place;
}

KernelReference Inquiry::kernelOf(Solution solution) const {
  if (!solution || !isLibrary()) return {solution};
  const Library& library = selector_->library();
  const SolutionInfo& info = library.info(solution);
  KernelReference kernel{solution, info.kernelName, info.file};
  const Value record = library.record(solution);
  const Value* logic = record.isMap() ? record.find("libraryLogicIndex") : nullptr;
  if (logic != nullptr && logic->isInteger()) kernel.libraryLogicIndex = logic->asInt();
  return kernel;
}

}  // namespace predjit::runtime
