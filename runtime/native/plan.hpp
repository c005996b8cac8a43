// A plan is one file made ready for one kind of query on one device: a blob of data, and the functions that read it.
//
// The file's tree is flattened into routes, each a path to a table, a child or a solution. One native function works
// out which routes are open. Each table has a native test for its rows, whose constants are in the blob, so there is
// code for each shape of predicate and none for each solution. Bundles store all of this as it is laid out here.
#pragma once

#include <algorithm>

#include "runtime/native/code.hpp"
#include "search/index.hpp"

namespace predjit::runtime {

using search::Ref;

inline constexpr uint32_t kNoFunction = UINT32_MAX;

// Scratch space is on the stack. A file with more routes stays interpreted; a table with more classes or leaves has no
// sieve.
inline constexpr uint32_t kMaxRouteWords = 64;
inline constexpr uint32_t kMaxClasses = 16384;
inline constexpr uint32_t kMaxLeafWords = 64;

/// The rows of a table that have the same condition are a class. A class is a bit of a 32-bit word, and its number
/// modulo 32 is its group. Similar classes share a group.
using ClassBlock [[gnu::vector_size(32), gnu::aligned(16)]] = uint32_t;
inline constexpr uint32_t kClassesInBlock = 8 * sizeof(ClassBlock);

struct Member {
  uint32_t classId;
  int32_t index;  ///< Of its solution. If negative, its complement is the range of routes that the row leads to.
};

struct TablePlan : search::BlobHeader {
  uint32_t test = kNoFunction;  ///< A jit::Test over a class's record.
  uint32_t recordSize = 0;
  Ref<std::byte> records;
  Ref<Member> members;  ///< By row. For a listing, by rising index instead.
  uint32_t memberCount = 0;

  Ref<search::Index> index;     ///< None for a listing.
  uint32_t keys = kNoFunction;  ///< A jit::Several; or none, if the route has the keys' offsets.

  uint32_t sieve = kNoFunction;  ///< A jit::Sieve over `columns`, of the table's distinct leaves.
  Ref<std::byte> columns;
  uint32_t leafWords = 0, classBlocks = 0;
  uint32_t fewClasses = 0;  ///< In place of a sieve: the number of classes, if testing each is as quick.
  Ref<uint64_t> leaves;     ///< Which of the sieve's bits are leaves.
  /// For each block, the classes that exist, and then for each bit of the sieve those that do not need that leaf.
  Ref<uint32_t> survivors;
};

struct Route {
  /// The first three lead to tables. Exact and Charted ones have a `probe`, and their rows are all solutions.
  enum class Kind : uint8_t { Exact, Charted, Table, ScreenedTable, Child, Solution };
  Kind kind;
  uint8_t hashShift = 0;  ///< That of an Exact table's index.
  /// If the keys are three or four 64-bit fields of the subject: which of the two, and where they are.
  uint16_t keyCount = 0;
  uint8_t keyOffsets[4] = {};
  uint32_t target = 0;  ///< The table's offset in `PlanData::tables`, the child's file, or the solution's index.
  uint32_t probe = 0;   ///< The offset there of the index's filter, or of an atlas.
};

struct RouteRange {
  uint32_t begin, end;
};

struct SolutionTest {
  uint32_t function;
  uint32_t record;  ///< Its offset in `PlanData::tables`.
};

/// The routes follow it directly, so that most children are searched from one cache line.
struct PlanData : search::BlobHeader {
  uint32_t rootRoutes = 0, routeCount = 0;  ///< The root's come first, and then those of sub-libraries in tables.
  Ref<Route> routes;
  Ref<search::BlobHeader> tables;
  Ref<RouteRange> ranges;
  Ref<std::byte> routerData;    ///< For function 0, a jit::Router.
  Ref<SolutionTest> solutions;  ///< In place of all that, for Query::Accepts: by position in the file.
  uint32_t unused = 0;

  template <class T>
  [[nodiscard]] const T& inTables(uint32_t offset) const {
    return *at(Ref<T>{tables.offset + offset});
  }
};

struct Plan {
  const PlanData* data;
  const jit::Entry* functions;
};

}  // namespace predjit::runtime
