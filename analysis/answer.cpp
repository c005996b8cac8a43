#include "analysis/answer.hpp"

#include <array>
#include <cstring>

#include "predjit/blas.hpp"

namespace predjit::analysis {

void Answer::ask(const Selector& selector, const workload::Entry& entry, Query query, size_t count) {
  query_ = query;
  problems_ = entry.problems;
  asFloat_.clear();
  found_ = 0;
  if (entry.returnsEarly) return;
  run(selector, count);
  if (found_ != 0 || !entry.retriesAsFloat) return;
  asFloat_ = entry.problems;
  for (Problem& problem : asFloat_) fallBackToFloat(problem);
  problems_ = asFloat_;
  run(selector, count);
}

void Answer::run(const Selector& selector, size_t count) {
  constexpr size_t kFirstListing = 4096, kMostRanked = 1U << 20;
  size_t room = lists(query_) ? std::max(room_.size(), kFirstListing) : std::min(count, kMostRanked);
  do {
    room = std::max(room, found_);
    if (room_.size() < room) room_.resize(room);
    found_ = selector.query(query_, problems_, {room_.data(), room});
  } while (found_ > room);
}

void appendProblem(std::string& key, const Problem& problem) {
  using Words = std::array<uint64_t, sizeof(Problem) / sizeof(uint64_t)>;
  static const Words kMask = [] {
    Words mask{};
    for (const Field& field : problemSchema().fields()) {
      std::memset(reinterpret_cast<char*>(mask.data()) + field.offset, 0xff, sizeOf(field.storage));
    }
    return mask;
  }();
  Words words;
  std::memcpy(words.data(), &problem, sizeof words);
  for (size_t i = 0; i < words.size(); ++i) words[i] &= kMask[i];
  appendBytes(key, words);
}

}  // namespace predjit::analysis
