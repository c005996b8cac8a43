// A C host's ranker and filter, as those of the C++ API.
#include "predjit/ranker.hpp"

#include "runtime/c/handles.hpp"
#include "runtime/once.hpp"

namespace predjit::c {
namespace {

const predjit_problem* handleOf(const Problem& problem) { return reinterpret_cast<const predjit_problem*>(&problem); }

class CRanking final : public Ranking {
 public:
  CRanking(const predjit_ranker& host, const Library& library, std::span<const Solution> table) : host_(host) {
    const predjit_library handle(library);
    if (!host.prepare(host.user, &handle, reinterpret_cast<const predjit_solution*>(table.data()), table.size(),
                      &state_))
      throw Error("bad-ranker", "the host's ranker failed to prepare a table");
  }
  CRanking(const CRanking&) = delete;
  CRanking& operator=(const CRanking&) = delete;
  ~CRanking() override {
    if (host_.release != nullptr) host_.release(state_);
  }

  [[nodiscard]] size_t rank(const Problem& problem, std::span<uint32_t> order) const override {
    size_t count = 0;
    if (!host_.rank(state_, handleOf(problem), order.data(), &count))
      throw Error("bad-ranker", "the host's ranker failed to rank a table");
    return count;
  }

 private:
  predjit_ranker host_;
  void* state_ = nullptr;
};

class CRanker final : public Ranker {
 public:
  explicit CRanker(const predjit_ranker& host) : host_(host) {}

  [[nodiscard]] std::unique_ptr<Ranking> prepare(const Library& library,
                                                 std::span<const Solution> table) const override {
    return std::make_unique<CRanking>(host_, library, table);
  }

 private:
  predjit_ranker host_;
};

// Each serves one selector, and so one library.
class CFilter final : public Filter {
 public:
  explicit CFilter(const predjit_filter& host) : host_(host) {}

  [[nodiscard]] bool accepts(const Library& library, Solution solution, const Problem& problem) const override {
    const predjit_library& handle = library_.getOr([&] { return predjit_library(library); });
    return host_.accepts(host_.user, &handle, {solution.index, solution.file}, handleOf(problem));
  }

 private:
  predjit_filter host_;
  runtime::Once<predjit_library> library_;
};

}  // namespace

std::shared_ptr<const Ranker> rankerOf(const predjit_ranker* ranker) {
  const predjit_ranker host = readStruct(ranker, "ranker");
  if (host.prepare == nullptr || host.rank == nullptr) refuse("ranker", "needs both prepare and rank");
  return std::make_shared<CRanker>(host);
}

std::shared_ptr<const Filter> filterOf(const predjit_filter* filter) {
  const predjit_filter host = readStruct(filter, "filter");
  if (host.accepts == nullptr) refuse("filter", "needs accepts");
  return std::make_shared<CFilter>(host);
}

}  // namespace predjit::c
