#include "predjit/selector.hpp"

#include "ir/evaluate.hpp"
#include "runtime/context.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/overrides.hpp"
#include "runtime/trace.hpp"

namespace predjit {
namespace {

using runtime::Dispatcher;

Solution first(const Selector& selector, Query query, const Problem& problem) {
  Solution found;
  if (const runtime::Overrides* overrides = selector.overrides()) [[unlikely]] {
    return overrides->rank(selector, query, problem, {&found, 1}) != 0 ? found : Solution{};
  }
  return selector.dispatcher().rank(0, {&problem, query}, {&found, 1}) != 0 ? found : Solution{};
}

size_t rank(const Selector& selector, const runtime::Request& request, std::span<Solution> out) {
  if (out.empty()) return 0;
  out = out.first(std::min<size_t>(out.size(), INT32_MAX));
  if (selector.overrides() != nullptr && request.query != Query::GroupTop) [[unlikely]] {
    return selector.overrides()->rank(selector, request.query, *static_cast<const Problem*>(request.subject), out);
  }
  return selector.dispatcher().rank(0, request, out);
}

size_t list(Dispatcher& dispatcher, const runtime::Request& request, std::span<Solution> out) {
  runtime::Listing listing(out);
  dispatcher.list(0, request, listing);
  return listing.result();
}

// As an Acceptor's function: `context` is an Interpreted, and `data` a SolutionDef.
uint64_t interpretAccepts(const void* problem, const void* context, const void* data, void* /*unused*/) {
  const auto& [pool, values] = *static_cast<const runtime::Interpreted*>(context);
  return ir::Evaluator(*pool, problem, values).value(static_cast<const ir::SolutionDef*>(data)->accepts);
}

Acceptor acceptorIn(Dispatcher& dispatcher, const runtime::Plan* plan, Solution solution, uint32_t position) {
  if (plan == nullptr) {
    return {interpretAccepts, &dispatcher.interpreted(solution.file),
            &dispatcher.store().load(solution.file).module.solutions[position]};
  }
  const runtime::SolutionTest& test = plan->data->at(plan->data->solutions)[position];
  return {plan->functions[test.function], &dispatcher.context(Query::Accepts),
          &plan->data->inTables<std::byte>(test.record)};
}

}  // namespace

Selector::Selector(const Library& library, const Device& device, const Options& options)
    : library_(library),
      device_(runtime::checkedDevice(device)),
      pickQuery_(library.isTensileLite() ? Query::Top : Query::Best),
      dispatcher_(std::make_shared<Dispatcher>(library.store(),
                                               contextFor(library.store()->description(), device, options), options)),
      overrides_(runtime::Overrides::open(*library.store(), options)) {}

Selector::Selector(const std::string& path, const Device& device, const Options& options)
    : Selector(Library::open(path, {.arch = device.arch}), device, options) {}

Solution Selector::pick(const Problem& problem) const { return first(*this, pickQuery_, problem); }
Solution Selector::best(const Problem& problem) const { return first(*this, Query::Best, problem); }

void Selector::pickMany(std::span<const Problem> problems, std::span<Solution> out) const {
  if (out.size() < problems.size())
    throw Error("bad-argument", cat("room for ", out.size(), " answers to ", problems.size(), " problems"));
  for (size_t i = 0; i < problems.size(); ++i) out[i] = first(*this, pickQuery_, problems[i]);
}

size_t Selector::top(const Problem& problem, std::span<Solution> out) const {
  return rank(*this, {&problem, Query::Top}, out);
}
size_t Selector::all(const Problem& problem, std::span<Solution> out) const {
  return list(*dispatcher_, {&problem, Query::All}, out);
}
size_t Selector::allOfType(const Problem& problem, std::span<Solution> out) const {
  return list(*dispatcher_, {&problem, Query::AllOfType}, out);
}
size_t Selector::topGrouped(std::span<const Problem> group, std::span<Solution> out) const {
  return query(Query::GroupTop, group, out);
}
size_t Selector::allOfTypeGrouped(std::span<const Problem> group, std::span<Solution> out) const {
  return query(Query::GroupAllOfType, group, out);
}

size_t Selector::query(Query query, std::span<const Problem> problems, std::span<Solution> out) const {
  if (problems.empty()) throw Error("bad-argument", "a query needs at least one problem");
  if (query >= Query::Accepts) throw Error("bad-argument", "that is not a query for solutions");
  const bool grouped = query == Query::GroupTop || query == Query::GroupAllOfType;
  if (grouped && !library_.isTensileLite()) throw Error("bad-argument", "only hipBLASLt's libraries have grouped GEMM");
  const runtime::Request request{problems.data(), query, 0, query == Query::GroupTop ? problems : problems.first(0)};
  return lists(query) ? list(*dispatcher_, request, out)
                      : rank(*this, request, query == Query::Best && !out.empty() ? out.first(1) : out);
}

uint64_t Selector::groupWorkspace(Solution solution, std::span<const Problem> group) const {
  runtime::Store& store = dispatcher_->store();
  const uint32_t position = store.positionOf(solution);
  const ir::Module& module = store.load(solution.file).module;
  return runtime::workspaceFor(*module.pool, module.solutions[position], group, &dispatcher_->context(Query::GroupTop));
}

bool Selector::accepts(Solution solution, const Problem& problem) const {
  const uint32_t position = dispatcher_->store().positionOf(solution);
  return acceptorIn(*dispatcher_, dispatcher_->planFor(solution.file, Query::Accepts), solution, position)(problem);
}

Acceptor Selector::acceptor(Solution solution) const {
  const uint32_t position = dispatcher_->store().positionOf(solution);
  return acceptorIn(*dispatcher_, dispatcher_->compileNow(solution.file, Query::Accepts), solution, position);
}

void Selector::warmUp(Query query) const {
  dispatcher_->warmUp(query);
  if (overrides_ && !lists(query)) overrides_->warmUp(*this);
}

// A top query asks for many, so that it also reaches the files that a short one stops before.
void Selector::warmUp(Query query, std::span<const Problem> problems) const {
  std::vector<Solution> out(query == Query::Best ? 1 : 64);
  const auto ask = [&](const runtime::Request& request) {
    try {
      lists(request.query) ? list(*dispatcher_, request, {}) : dispatcher_->rank(0, request, out);
    } catch (const Error& error) {
      // A shorter query may stop before the table that needs the host.
      if (error.code() != "needs-ranker" && error.code() != "needs-filter") throw;
    }
  };
  for (const Problem& problem : problems) {
    if (overrides_ && !lists(query)) overrides_->warmUp(*this, problem);
    // Tracing reads the IR, which a bundle's files otherwise need only for the workspace of a group.
    if (query != Query::Accepts && query != Query::GroupTop && dispatcher_->planFor(0, query) != nullptr) {
      ask({&problem, query});
      if (dispatcher_->status().native()) continue;
    }
    runtime::Trace trace;
    ask({&problem, query == Query::Accepts ? Query::AllOfType : query, 0, {}, &trace});
    for (const auto& [file, asked] : trace.parts)
      dispatcher_->compileNow(file, query == Query::Accepts ? query : asked);
  }
}

Status Selector::status() const { return dispatcher_->status(); }

}  // namespace predjit
