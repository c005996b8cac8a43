#include "runtime/interpreter.hpp"

#include <algorithm>

#include "ir/evaluate.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/trace.hpp"

namespace predjit::runtime {
namespace {

using Kind = ir::Target::Kind;

// Notes one step, as the parent of those that begin while it lives.
class Traced {
 public:
  Traced(Trace* trace, uint32_t file, uint32_t node, uint32_t row, uint32_t entry) : trace_(trace) {
    if (trace == nullptr) return;
    trace->steps.push_back({trace->current, file, node, row, entry});
    trace->current = trace->steps.size() - 1;
  }
  Traced(const Traced&) = delete;
  Traced& operator=(const Traced&) = delete;
  ~Traced() {
    if (trace_ != nullptr) trace_->current = step().parent;
  }

  void passed(Solution yielded) const {
    if (trace_ == nullptr) return;
    step().passed = true;
    step().yielded = yielded;
  }

 private:
  [[nodiscard]] Trace::Step& step() const { return trace_->steps[trace_->current]; }
  Trace* trace_;
};

class Interpreter {
 public:
  Interpreter(Dispatcher& dispatcher, uint32_t file, const Request& request)
      : dispatcher_(dispatcher),
        file_(file),
        loaded_(dispatcher.store().load(file)),
        module_(loaded_.module),
        context_(&dispatcher.context(request.query)),
        evaluator_(*module_.pool, request.subject, context_) {
    if (request.trace != nullptr) request.trace->parts.emplace(file, request.query);
  }

  [[nodiscard]] uint32_t root() const { return module_.root(); }

  // `screened` says that an ir::Search::Screened led to the node.
  uint32_t rank(uint32_t id, const Request& request, std::span<Solution> out, bool screened = false) {
    const ir::Node& node = module_.nodes[id];
    if (!guardHolds(id, request)) return 0;
    if (node.search != ir::Search::InOrder && !screens(id)) {
      int64_t key[limits::kTableKeys];
      std::fill_n(key, 4, 0);
      for (size_t i = 0; i < node.keys.size(); ++i) key[i] = static_cast<int64_t>(evaluator_.value(node.keys[i]));
      TableJudge judge(*this, id, request.forBest(), screened);
      return search::rank(indexOf(id), key, judge, out);
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < node.rows.size() && count < out.size(); ++row) {
      count += rankRow(id, row, search::kNoEntry, request, out.subspan(count));
    }
    return count;
  }

  void list(uint32_t id, const Request& request, Listing& listing, bool screened = false) {
    if (!guardHolds(id, request)) return;
    std::array<Solution, 128> found;
    auto end = found.begin();
    const auto flush = [&] {
      std::sort(found.begin(), end);
      listing.add({found.begin(), std::unique(found.begin(), end)});
      end = found.begin();
    };
    const std::vector<ir::Row>& rows = module_.nodes[id].rows;
    for (uint32_t row = 0; row < rows.size(); ++row) {
      const Traced traced(request.trace, file_, id, row, search::kNoEntry);
      if (!evaluator_.holds(rows[row].when)) continue;
      const ir::Target target = rows[row].target;
      if (screened && target.kind == Kind::Solution &&
          !dispatcher_.host().accepts({loaded_.indices[target.id], file_}, request))
        continue;
      traced.passed({});
      if (target.kind == Kind::Node) list(target.id, request, listing, screens(id));
      if (target.kind == Kind::Child) dispatcher_.listChild(loaded_.children[target.id], request, listing);
      if (target.kind == Kind::Solution) *end++ = {loaded_.indices[target.id], file_};
      if (end == found.end()) flush();
    }
    flush();
  }

 private:
  class TableJudge final : public search::Judge {
   public:
    TableJudge(Interpreter& owner, uint32_t node, const Request& request, bool screened)
        : owner_(owner), node_(node), request_(request), screened_(screened) {}

    Solution ask(uint32_t row, uint32_t entry) override {
      if (request_.trace != nullptr && entry != search::kNoEntry) {
        const search::Index& index = owner_.indexOf(node_);
        entry = index.at(index.origins)[entry];
      }
      Solution found;
      return owner_.rankRow(node_, row, entry, request_, {&found, 1}, screened_) != 0 ? found : Solution{};
    }

    std::optional<uint32_t> orderByHost(const search::Index& index, std::span<uint32_t> order) override {
      return owner_.dispatcher_.host().order(owner_.file_, index, request_, order);
    }

   private:
    Interpreter& owner_;
    uint32_t node_;
    Request request_;
    bool screened_;
  };

  [[nodiscard]] bool screens(uint32_t id) const { return module_.nodes[id].search == ir::Search::Screened; }
  [[nodiscard]] const search::Index& indexOf(uint32_t id) const { return dispatcher_.indexOf(file_, loaded_, id); }

  bool guardHolds(uint32_t id, const Request& request) {
    if (evaluator_.holds(module_.nodes[id].guard)) return true;
    const Traced failed(request.trace, file_, id, Trace::kGuard, search::kNoEntry);
    return false;
  }

  bool passes(const ir::Row& row, const Request& request) {
    if (request.group.empty() || row.target.kind != Kind::Solution) return evaluator_.holds(row.when);
    const uint64_t workspace = workspaceFor(*module_.pool, module_.solutions[row.target.id], request.group, context_);
    return everyMemberPasses(request.group, workspace, [&](const Problem& member) {
      return ir::Evaluator(*module_.pool, &member, context_).holds(row.when);
    });
  }

  uint32_t rankRow(uint32_t id, uint32_t position, uint32_t entry, const Request& request, std::span<Solution> out,
                   bool screened = false) {
    const ir::Row& row = module_.nodes[id].rows[position];
    const Traced traced(request.trace, file_, id, position, entry);
    if (!passes(row, request)) return 0;
    uint32_t count = 1;
    switch (row.target.kind) {
      case Kind::Solution: out[0] = {loaded_.indices[row.target.id], file_}; break;
      case Kind::Node: count = rank(row.target.id, request, out, screens(id)); break;
      case Kind::Child: count = dispatcher_.rankChild(loaded_.children[row.target.id], request, out); break;
    }
    if (screened && count != 0 && !dispatcher_.host().accepts(out[0], request)) count = 0;
    traced.passed(count != 0 ? out[0] : Solution{});
    return count;
  }

  Dispatcher& dispatcher_;
  uint32_t file_;
  const Loaded& loaded_;
  const ir::Module& module_;
  const void* context_;
  ir::Evaluator evaluator_;
};

}  // namespace

uint32_t interpretRank(Dispatcher& dispatcher, uint32_t file, const Request& request, std::span<Solution> out) {
  Interpreter interpreter(dispatcher, file, request);
  return interpreter.rank(interpreter.root(), request, out);
}

void interpretList(Dispatcher& dispatcher, uint32_t file, const Request& request, Listing& listing) {
  Interpreter interpreter(dispatcher, file, request);
  interpreter.list(interpreter.root(), request, listing);
}

}  // namespace predjit::runtime
