// How a library came to its pick: the table key that it matched, and how well.
#pragma once

#include <string>
#include <vector>

#include "predjit/selector.hpp"
#include "runtime/request.hpp"

namespace predjit::runtime {

enum class MatchKind : uint8_t {
  Override,   ///< A row of the override file answered.
  Exact,      ///< The table has the problem's own key.
  Nearest,    ///< It has another key, which its search puts nearest.
  Predicted,  ///< A model ranked the kernels.
  Fallback,   ///< A generic kernel, or one that was taken with no regard to the sizes.
  None,
  Empty,  ///< rocBLAS returns before it selects.
  Listed  ///< The query lists solutions and picks none.
};
inline constexpr size_t kMatchKinds = static_cast<size_t>(MatchKind::Listed) + 1;
std::string_view nameOf(MatchKind kind);

struct Match {
  MatchKind kind = MatchKind::None;
  std::vector<int64_t> key{};  ///< Empty unless a table's entry gave the solution.
  uint64_t overrideLine = 0;
};

/// `4096x128x1x512`, in the order of the table's keys; or for an override, `line 3`.
std::string keyText(const Match& match);

/// For `pick`, the first solution of a ranked query. It runs the interpreter, which takes microseconds.
Match matchOf(const Selector& selector, Query query, std::span<const Problem> problems, Solution pick, size_t count);
/// The same for a request that has been answered, and has a trace.
Match matchOf(Dispatcher& dispatcher, const Request& request, Solution pick);

/// The positions of the steps from the root to `pick`, deepest first. When several were asked for, it need not be
/// the last that a node yielded.
std::vector<uint32_t> pathTo(const Trace& trace, Solution pick);
/// The key of one of a table's entries. Empty for search::kNoEntry.
std::span<const int64_t> keyOf(const ir::Node& node, uint32_t entry);

}  // namespace predjit::runtime
