// Asks a selector about a workload's entries, and tells their questions apart.
#pragma once

#include <string>

#include "frontend/workload/entry.hpp"
#include "predjit/selector.hpp"

namespace predjit::analysis {

/// The solutions for an entry. Keep one and ask it again, so that it need not allocate.
class Answer {
 public:
  /// Asks as the BLAS library would: not at all if it returns early, and again with Float if XFloat32 finds nothing.
  void ask(const Selector& selector, const workload::Entry& entry) { ask(selector, entry, entry.query, entry.count); }
  /// `count` is for a ranked query.
  void ask(const Selector& selector, const workload::Entry& entry, Query query, size_t count);

  [[nodiscard]] Query query() const { return query_; }
  [[nodiscard]] std::span<const Solution> solutions() const { return {room_.data(), found_}; }
  [[nodiscard]] Solution first() const { return found_ != 0 ? room_[0] : Solution{}; }
  /// The problems that were asked last: the entry's, or their Float form.
  [[nodiscard]] std::span<const Problem> problems() const { return problems_; }
  [[nodiscard]] bool askedAsFloat() const { return !asFloat_.empty(); }

 private:
  void run(const Selector& selector, size_t count);

  Query query_ = Query::Best;
  std::span<const Problem> problems_;
  std::vector<Problem> asFloat_;
  std::vector<Solution> room_;
  size_t found_ = 0;
};

template <class T>
void appendBytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// The problem's bytes, with its padding cleared.
void appendProblem(std::string& key, const Problem& problem);

/// `a + b`, or the largest number if that would wrap.
constexpr uint64_t saturatedSum(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

}  // namespace predjit::analysis
