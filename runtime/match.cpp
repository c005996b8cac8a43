#include "runtime/match.hpp"

#include <algorithm>

#include "ir/evaluate.hpp"
#include "ir/strings.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/overrides.hpp"
#include "runtime/trace.hpp"

namespace predjit::runtime {
namespace {

using ir::Search;

// A grid walks towards greater keys, and only when nothing there passes does it take any row from the others.
bool scannedBack(const Trace& trace, uint32_t position, const ir::Node& node) {
  if (node.search != Search::StepGrid && node.search != Search::KdGrid && node.search != Search::CostGrid) return false;
  const Trace::Step& step = trace.steps[position];
  const auto cell = [&](const Trace::Step& of) {
    const std::span key = keyOf(node, of.entry);
    return key.first(std::min<size_t>(key.size(), 2));
  };
  return std::any_of(trace.steps.begin(), trace.steps.begin() + position, [&](const Trace::Step& before) {
    return before.parent == step.parent && std::ranges::lexicographical_compare(cell(step), cell(before));
  });
}

// Tensile puts the kernels that run on any device under a last Hardware row that is always true.
bool isGenericRow(const ir::Module& module, const Trace::Step& step) {
  const ir::Node& node = module.nodes[step.node];
  if (node.label != "Hardware" || node.rows.size() < 2 || step.row + 1 != node.rows.size()) return false;
  ir::ExprId when = node.rows[step.row].when;
  while ((*module.pool)[when].op == ir::Op::Named) when = (*module.pool)[when][0];
  return when == ir::kTrue;
}

}  // namespace

std::span<const int64_t> keyOf(const ir::Node& node, uint32_t entry) {
  if (entry == search::kNoEntry || !node.table || node.table->rows.empty()) return {};
  // A model's entries describe solutions, and not problems.
  if (node.search == Search::Prediction || node.search == Search::HostRanked || node.search == Search::Network)
    return {};
  const size_t width = node.table->width();
  return std::span(node.table->keys).subspan(entry * width, width);
}

std::vector<uint32_t> pathTo(const Trace& trace, Solution pick) {
  std::vector<uint32_t> path;
  for (uint32_t parent = Trace::kNoParent;; parent = path.front()) {
    const auto step = std::find_if(trace.steps.rbegin(), trace.steps.rend(), [&](const Trace::Step& each) {
      return each.parent == parent && each.yielded == pick;
    });
    if (step == trace.steps.rend()) return path;
    path.insert(path.begin(), trace.steps.rend() - step - 1);
  }
}

std::string_view nameOf(MatchKind kind) {
  constexpr std::string_view kNames[kMatchKinds] = {"override", "exact", "nearest", "predicted",
                                                    "fallback", "none",  "empty",   "listed"};
  return kNames[static_cast<size_t>(kind)];
}

std::string keyText(const Match& match) {
  if (match.kind == MatchKind::Override) return cat("line ", match.overrideLine);
  std::string text;
  for (const int64_t each : match.key) text += cat(text.empty() ? "" : "x", each);
  return text;
}

Match matchOf(const Selector& selector, Query query, std::span<const Problem> problems, Solution pick, size_t count) {
  if (!pick) return {};
  if (lists(query)) return {MatchKind::Listed};
  const Overrides* overrides = selector.overrides();
  if (const OverrideRow* row = overrides != nullptr ? overrides->find(selector, query, problems[0]).row : nullptr) {
    return {.kind = MatchKind::Override, .overrideLine = row->line};
  }
  Trace trace;
  std::vector<Solution> out(count);
  const Request request{problems.data(), query, 0, query == Query::GroupTop ? problems : problems.first(0), &trace};
  selector.dispatcher().rank(0, request, out);
  return matchOf(selector.dispatcher(), request, pick);
}

Match matchOf(Dispatcher& dispatcher, const Request& request, Solution pick) {
  if (!pick) return {};
  const Trace& trace = *request.trace;
  Match match{MatchKind::Fallback};
  bool searched = false, generic = false;
  for (const uint32_t position : pathTo(trace, pick)) {
    const Trace::Step& step = trace.steps[position];
    const ir::Module& module = dispatcher.store().load(step.file).module;
    const ir::Node& node = module.nodes[step.node];
    generic |= !isLite(dispatcher.store().description().profile) && isGenericRow(module, step);
    generic |= step.file != 0 && dispatcher.store().nameOf(step.file).find("_fallback") != std::string::npos;
    if (searched || node.table == nullptr) continue;
    searched = true;

    const std::span key = keyOf(node, step.entry);
    match.key.assign(key.begin(), key.end());
    ir::Evaluator evaluator(*module.pool, request.subject, &dispatcher.context(request.query));
    const auto asked = [&](ir::ExprId id) { return static_cast<int64_t>(evaluator.value(id)); };
    const bool isTree = node.search == Search::FirstTree || node.search == Search::RankedTrees;
    if (key.empty()) {
      // A forest's last row is for when no tree says yes.
      match.kind = isTree && step.row + 1 == node.rows.size() ? MatchKind::Fallback : MatchKind::Predicted;
    } else if (std::ranges::equal(key, std::span(node.keys).first(std::min(key.size(), node.keys.size())), {}, {},
                                  asked)) {
      match.kind = MatchKind::Exact;
    } else if (!scannedBack(trace, position, node)) {
      match.kind = MatchKind::Nearest;
    }
  }
  if (generic) match.kind = MatchKind::Fallback;
  return match;
}

}  // namespace predjit::runtime
