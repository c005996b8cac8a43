// Why a query gave this solution, or none. The interpreter that answers also supplies every fact here, so an
// explanation cannot disagree with the answer. Explaining allocates, and is far slower than selecting.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predjit/problem.hpp"
#include "predjit/solution.hpp"
#include "predjit/value.hpp"

namespace predjit {

class AnyFunction;
class AnyRowSelector;
class Selector;
template <class S, class R>
class Function;
template <class S>
class RowSelector;

/// One test that did not pass.
struct Failure {
  std::string name{};       ///< The predicate's type, such as `BoundSizeMultiple`. Empty if the test has no label.
  std::string predicate{};  ///< Its short text, with its operands; or the expression, if it has no label.
  Value tree{};             ///< Its serialized form, or null.
  std::string reason{};     ///< `k = 100 is not a multiple of 8`
  Value::Map values{};      ///< The fields that the reason rests on.
  bool negated = false;     ///< The predicate holds, under a Not.
  std::optional<uint32_t> member{};  ///< Which problem of a group it is about.
};

/// A solution, with what leads back to the logic file that it came from.
struct KernelReference {
  Solution solution{};
  std::string name{};  ///< Empty if the library keeps no records.
  std::string file{};
  std::optional<int64_t> libraryLogicIndex{};
};

/// An entry of a size table.
struct TableEntry {
  uint32_t position = 0;  ///< In the file's order, from 0.
  std::vector<int64_t> key{};
  std::optional<double> distance{};  ///< From the query's key, by the table's own measure.
};

/// A node of the library, and one of its rows.
struct RowReference {
  std::string file{};
  std::string node{};  ///< Its type or, for a table, its distance: `Hardware`, `GridBased`.
  uint32_t rows = 0;
  std::optional<uint32_t> row{};  ///< From 0. Absent if the node as a whole is meant.
  std::string condition{};        ///< The predicates of a row that leads to further nodes.

  // For a table.
  uint32_t entries = 0;
  Value::Map query{};     ///< Its keys by name, with the subject's values.
  std::string measure{};  ///< What its distances are, such as `squared`.
  std::optional<TableEntry> entry{};
};

/// A row that was tried and did not give the answer. Of a table's entries for one row, the nearest stands for all.
struct Rejection {
  RowReference place{};
  Solution solution{};              ///< None if the row leads to further nodes.
  std::vector<Failure> failures{};  ///< Empty if it passed, and the search went on to a better one.
  /// It bears on the outcome: it would have been preferred to the answer, or is where a search without one ended.
  bool decisive = false;
};

/// The decisive rejections that fail one kind of predicate.
struct Reason {
  std::string name{};
  std::string text{};  ///< Like a Failure's reason, with the differing constants joined.
  uint32_t count = 0;
};

struct Change {
  std::string field{};
  Value from{}, to{};
  bool follows = false;              ///< It only keeps the subject consistent, as a stride does after a size changes.
  std::optional<uint32_t> member{};  ///< Which problem of a group it is for.
};

/// Changes that have been tried: `kernel` is what the same query then gave.
struct Suggestion {
  std::vector<Change> changes{};
  KernelReference kernel{};
  std::string match{};
};

/// What became of the solution that was asked about.
struct SolutionVerdict {
  enum class Outcome : uint8_t {
    Chosen,
    Rejected,   ///< Its own predicates fail.
    Unreached,  ///< They pass, but a row on the way to it fails.
    Outranked,  ///< It could serve, but the search prefers another or never offers it.
    Unlisted    ///< No node leads to it.
  };
  KernelReference kernel{};
  Outcome outcome = Outcome::Chosen;
  std::vector<Failure> failures{};      ///< Of its own predicates.
  std::vector<Rejection> obstacles{};   ///< The rows that fail on the easiest way to it.
  std::optional<RowReference> place{};  ///< Where that way ends, with its nearest entry.
};

struct PREDJIT_API Explanation {
  KernelReference kernel{};  ///< Its solution is the query's answer, which may be none.
  std::string match{};  ///< `exact`, `nearest`, `predicted`, `fallback`, `override` or `none`. Empty for your own rows.
  /// What no row tells: what an override file or a forced index did, or that a node offered nothing.
  std::vector<std::string> notes{};
  /// From the root to the answer or, if there is none, to where the search came closest.
  std::vector<RowReference> path{};
  /// The exact-size tables that were searched and lack the key, each with its nearest entry.
  std::vector<RowReference> missedTables{};
  std::vector<Rejection> rejections{};  ///< In the order in which they were first tried.
  std::vector<Reason> reasons{};        ///< The commonest first.
  std::vector<uint32_t> closest{};      ///< The positions of a few decisive rejections, each for another cause.
  /// The smallest first. Each finds a solution if there is none, and otherwise one that is preferred to the answer.
  /// When a solution was asked about, each removes all that rules it out.
  std::vector<Suggestion> suggestions{};
  std::optional<SolutionVerdict> verdict{};

  /// For people. Unless it is `verbose`, it fits one screen. Control characters in names are spelled out.
  [[nodiscard]] std::string text(bool verbose = false) const;
  /// For programs. Unless it is `verbose`, only the closest rejections are listed.
  [[nodiscard]] Value value(bool verbose = false) const;
};

/// Why a predicate that stands alone holds or not.
struct PREDJIT_API PredicateExplanation {
  bool holds = false;
  std::vector<Failure> failures{};
  std::vector<std::vector<Change>> suggestions{};  ///< Each has been tried, and makes it hold.

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Value value() const;
};

struct ExplainOptions {
  /// Best, Top or GroupTop, for one solution. By default, the query that the BLAS library makes.
  std::optional<Query> query{};
  /// The index of a solution to answer for. Throws an Error if the library has none.
  std::optional<int32_t> solution{};
  /// The most suggestions to look for. Trying them takes further queries, which may read further files.
  uint32_t suggestions = 4;
};

PREDJIT_API Explanation explain(const Selector& selector, const Problem& problem, const ExplainOptions& options = {});
/// For a grouped GEMM.
PREDJIT_API Explanation explainGroup(const Selector& selector, std::span<const Problem> group,
                                     const ExplainOptions& options = {});

// For any struct. `subject` is of the schema that the rows or the predicate were made for.
PREDJIT_API Explanation explain(const AnyRowSelector& selector, const void* subject,
                                const ExplainOptions& options = {});
PREDJIT_API PredicateExplanation explain(const AnyFunction& predicate, const void* subject);

template <class S>
Explanation explain(const RowSelector<S>& selector, const S& subject, const ExplainOptions& options = {}) {
  return explain(selector.any(), &subject, options);
}
template <class S>
PredicateExplanation explain(const Function<S, bool>& predicate, const S& subject) {
  return explain(predicate.any(), &subject);
}

}  // namespace predjit
