// The limits on input, each far above real use. Every recursion in the project is bounded by one of the depths.
#pragma once

#include <cstdint>
#include <string_view>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::limits {

// Bytes.
inline constexpr uint64_t kFileBytes = uint64_t{1} << 30;  ///< A msgpack file, which is streamed.
inline constexpr uint64_t kTextFileBytes = 512U << 20;     ///< YAML or JSON, which takes about three times the room.
inline constexpr uint64_t kMemoryFileBytes = 256U << 20;   ///< Any other file held whole, or what one is unpacked to.
inline constexpr uint64_t kValueBytes = 16U << 20;         ///< One value that is decoded whole.
inline constexpr uint64_t kAliasBytes = 64U << 20;         ///< What YAML aliases may add to a document.
inline constexpr uint64_t kLineBytes = 4U << 20;           ///< One line of a workload or a JSON Lines file.

// Bytes of memory. A decoded value takes up to a hundred times its bytes in a file, so those are too weak a bound.
inline constexpr uint64_t kOperandFootprint = 64U << 10;  ///< The operands of one of upstream's predicates.
inline constexpr uint64_t kFileFootprint = 256U << 20;    ///< What is kept of one file's predicates.
inline constexpr uint64_t kPoolFootprint = 512U << 20;    ///< The operands and labels of one library's expressions.

// Counts.
inline constexpr uint64_t kValueElements = 2U << 20;  ///< The scalars and containers in a value that is decoded whole.
inline constexpr uint32_t kExprWeight = 1U << 22;     ///< An expression's nodes, counting shared ones each time.
inline constexpr uint32_t kExprNodes = 1U << 23;      ///< Distinct expression nodes in one library.
inline constexpr uint32_t kFileItems = 1U << 20;      ///< Of one file: its solutions, nodes, trees or anchors, each.
inline constexpr uint32_t kFileChildren = 1U << 16;   ///< The children that one file names.
inline constexpr uint32_t kNodePaths = 1U << 22;      ///< Paths through the selector nodes of one file.
inline constexpr uint32_t kTableRows = 1U << 23;      ///< The entries of a table, or of any list or map.
inline constexpr uint32_t kTableKeys = 128;           ///< A decision tree of rocBLAS has up to 41 features.
inline constexpr uint32_t kTableNumbers = 1U << 25;   ///< The keys, rows and parameters of all tables of one file.

// Depths.
inline constexpr uint32_t kNesting = 256;  ///< Lists and maps within one another.
inline constexpr uint32_t kExprDepth = 320;
inline constexpr uint32_t kNodeDepth = 64;  ///< Selector nodes within one another.
inline constexpr uint32_t kChildDepth = 8;  ///< Placeholders that lead to further placeholders.

/// Throws unless `amount` is within `limit`. `what` is a plural, such as "bytes in a line".
inline void check(uint64_t amount, uint64_t limit, std::string_view what) {
  if (amount > limit) [[unlikely]] {
    throw Error("limit", cat("more than the limit of ", limit, ' ', what));
  }
}

}  // namespace predjit::limits
