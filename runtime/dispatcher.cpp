#include "runtime/dispatcher.hpp"

#include <chrono>

#include "ir/evaluate.hpp"
#include "runtime/native/planner.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

// A part is compiled after this many interpreted calls, so a process that asks a few times never loads LLVM.
constexpr uint32_t kHotCalls = 32;
// While it waits it asks again now and then, as a fork drops the queue.
constexpr uint32_t kAskAgainCalls = 1 << 16;

// A few small files, each with many placeholders for the next, have more paths than a query could ever try.
constexpr uint32_t kMaxNestedVisits = 1 << 16;

// Stored code has no names, so those who want them get code that is compiled anew.
const Plan* readyPlan(Store& store, uint32_t file, Query query, const frontend::Context& context, CodeOptions code) {
  return code.symbols ? nullptr : store.readyPlan(file, query, context, code.cpu);
}

}  // namespace

Dispatcher::Dispatcher(std::shared_ptr<Store> store, const frontend::Context& context, const Options& options)
    : store_(std::move(store)),
      plans_(slotOf(store_->fileCount() + 8, Query::Best)),
      parts_(store_->fileCount()),
      engine_(options.engine),
      code_(codeOptionsFrom(options)),
      variants_(variantsFor(context.option)),
      host_(Library(store_), options) {
  store_->admit(context);
  for (int query = 0; query < kQueryCount; ++query) {
    contexts_[query] = context;
    contexts_[query].query = frontend::QueryContext::of(static_cast<Query>(query));
  }
}

void Dispatcher::admitNested(uint32_t file, const Request& request) const {
  if (request.depth > limits::kChildDepth) {
    store_->checkPlaceholders();  // It names the circle, if that is the cause.
    throw store_->tooDeep(file);
  }
  if (++*request.nestedVisits > kMaxNestedVisits) {
    throw Error("limit",
                cat("one query follows more than the limit of ", kMaxNestedVisits,
                    " placeholders that are in children, lastly to '", store_->nameOf(file), "'"),
                "", {.file = store_->description().path});
  }
}

const search::Index& Dispatcher::variantOf(uint32_t file, const Loaded& loaded, uint32_t node) const {
  const auto& tables =
      parts_[file].variants.getOr([&] { return std::vector<Once<search::Blob>>(loaded.tables.size()); });
  return tables[node]
      .getOr([&] { return search::prepare(loaded.module.nodes[node], {}, variants_); })
      .header<search::Index>();
}

const Plan* Dispatcher::publish(uint32_t file, Query query, const Plan* plan) {
  if (plan != nullptr) plans_[slotOf(file, query)].store(plan, std::memory_order_release);
  return plan;
}

void Dispatcher::giveUp(uint32_t file, Query query, const std::string& reason) {
  firstFailure_.getOr([&] { return reason; });
  parts_[file].failed[static_cast<int>(query)].store(true, std::memory_order_relaxed);
}

Solution Dispatcher::forcedSolution() {
  const int32_t index = context(Query::Best).option.solution_index;
  if (const Solution solution = forced_.getOr([&] { return store_->find(index); })) return solution;
  throw Error("unknown-solution", cat("TENSILE_SOLUTION_INDEX=", index, " names no solution of this library"),
              "unset it, or override it with --force-solution", {.file = store_->description().path});
}

uint32_t Dispatcher::rankWithoutPlan(uint32_t file, const Request& request, std::span<Solution> out) {
  if (!isForced(file, request.query)) return interpretRank(*this, file, request, out);
  const frontend::Context& forcing = context(request.query);
  const Solution solution = forcedSolution();
  const ir::Module& module = store_->load(solution.file).module;
  if (!ir::Evaluator(*module.pool, request.subject, &forcing).holds(module.find(solution.index)->accepts)) return 0;
  out[0] = solution;
  return 1;
}

const Plan* Dispatcher::tierUp(uint32_t file, Query query) {
  if (isForced(file, query)) return nullptr;
  Part& part = parts_[file];
  std::atomic<uint32_t>& calls = part.interpretedCalls[static_cast<int>(query)];
  const bool first = calls.load(std::memory_order_relaxed) == 0;
  if (engine_ == Engine::Interpreter || part.failed[static_cast<int>(query)].load(std::memory_order_relaxed)) {
    if (first) calls.store(1, std::memory_order_relaxed);
    return nullptr;
  }
  if (engine_ == Engine::Jit) return compileNow(file, query);
  if (const Plan* ready = first ? readyPlan(*store_, file, query, context(query), code_) : nullptr)
    return publish(file, query, ready);

  store_->load(file);  // A broken file must fail here, and never in the background.
  if (calls.fetch_add(1, std::memory_order_relaxed) % kAskAgainCalls != kHotCalls) return nullptr;
  try {
    // Closing the selector drops what it has queued.
    runInBackground([self = weak_from_this(), file, query] {
      const std::shared_ptr<Dispatcher> dispatcher = self.lock();
      try {
        if (dispatcher) dispatcher->compileNow(file, query);
      } catch (const std::exception& error) {
        dispatcher->giveUp(file, query, error.what());
      }
    });
  } catch (const Error& error) {
    giveUp(file, query, error.message());
  }
  return nullptr;
}

const Plan* Dispatcher::compileNow(uint32_t file, Query query) {
  if (isForced(file, query)) return nullptr;
  Part& part = parts_[file];
  const int slot = static_cast<int>(query);
  if (const Plan* plan = publishedPlan(file, query)) return plan;
  const bool wanted = engine_ != Engine::Interpreter && !part.failed[slot].load(std::memory_order_relaxed);
  if (const Plan* ready = wanted ? readyPlan(*store_, file, query, context(query), code_) : nullptr)
    return publish(file, query, ready);
  store_->load(file);
  if (wanted) {
    try {
      const auto start = std::chrono::steady_clock::now();
      const Plan& plan = store_->compiledPlan(file, query, context(query), code_);
      compileNanoseconds_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
      return publish(file, query, &plan);
    } catch (const Error& error) {
      giveUp(file, query, error.message());
    } catch (const std::bad_alloc&) {
      giveUp(file, query, "out of memory");
    }
  }
  if (query == Query::Accepts) interpreted(file);  // So that no later call allocates it.
  part.interpretedCalls[slot].fetch_or(1, std::memory_order_relaxed);
  return nullptr;
}

void Dispatcher::warmUp(Query query) {
  if (query == Query::Accepts) {  // Any solution may be asked about.
    for (uint32_t file = 0; file < store_->fileCount(); ++file) compileNow(file, query);
    return;
  }
  if (isForced(0, query)) store_->load(forcedSolution().file);
  std::vector<std::pair<uint32_t, Query>> parts{{0, query}};
  const auto add = [&](uint32_t file, Query asked) {
    if (std::ranges::count(parts, std::pair(file, asked)) == 0) parts.emplace_back(file, asked);
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto [file, asked] = parts[i];
    const Onward onward = warmUpPart(file, asked);
    for (const uint32_t child : onward.children) {
      add(child, asked);
      if (asked == Query::Top && onward.tablesLeadOn) add(child, Query::Best);  // See Request::forBest.
    }
  }
}

Dispatcher::Onward Dispatcher::warmUpPart(uint32_t file, Query query) {
  if (const Plan* plan = compileNow(file, query)) {
    if (query == Query::GroupTop) store_->load(file);  // Its IR gives the workspace of a group.
    return {childrenOf(*plan->data), plan->data->routeCount > plan->data->rootRoutes};
  }
  const Loaded& loaded = store_->load(file);
  Onward onward{reachableChildren(loaded.module, loaded.children, &context(query))};
  for (uint32_t id = 0; id < loaded.module.nodes.size(); ++id) {
    const ir::Node& node = loaded.module.nodes[id];
    if (node.search == ir::Search::InOrder || node.search == ir::Search::Screened) continue;
    static_cast<void>(indexOf(file, loaded, id));
    for (const ir::Row& row : node.rows) onward.tablesLeadOn |= row.target.kind != ir::Target::Kind::Solution;
  }
  return onward;
}

Status Dispatcher::status() const {
  Status status{.compileNanoseconds = compileNanoseconds_};
  for (uint32_t file = 0; file < store_->fileCount(); ++file) {
    for (int query = 0; query < kQueryCount; ++query) {
      if (publishedPlan(file, static_cast<Query>(query)) != nullptr) {
        ++status.nativeParts;
      } else if (parts_[file].interpretedCalls[query] != 0) {
        ++status.interpretedParts;
      }
    }
  }
  if (engine_ == Engine::Interpreter) {
    status.reason = "the interpreter was asked for";
  } else if (const std::string* failure = firstFailure_.get()) {
    status.reason = *failure;
  } else if (!status.native()) {
    status.reason = "some files are not hot yet, or are waiting to be compiled";
  }
  if (engine_ != Engine::Interpreter && !status.reason.empty()) {
    const std::string unready = store_->whyNotReady(code_.cpu);
    if (!unready.empty() && unready != status.reason) status.reason = cat(unready, ", and ", status.reason);
  }
  return status;
}

}  // namespace predjit::runtime
