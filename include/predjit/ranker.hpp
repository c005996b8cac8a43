// What a host supplies where hipBLASLt's choice depends on code that is in no library file. Set them in Options.
// Any number of threads may call them at once. An exception that they throw reaches the caller of the query.
#pragma once

#include <memory>
#include <span>

#include "predjit/library.hpp"
#include "predjit/problem.hpp"

namespace predjit {

/// Ranks the solutions of one Prediction table.
class PREDJIT_API Ranking {
 public:
  virtual ~Ranking() = default;

  /// Writes positions in the table to `order`, best first, and returns how many. `order` is as long as the table.
  /// A solution that is left out is not returned. The selector then checks the predicates, so this need not.
  [[nodiscard]] virtual size_t rank(const Problem& problem, std::span<uint32_t> order) const = 0;
};

/// A model of kernels' run times, such as the revision of Origami that hipBLASLt was built with.
class PREDJIT_API Ranker {
 public:
  virtual ~Ranker() = default;

  /// Called when a selector first needs a table, which is in file order. Library::record has the solutions' constants.
  /// The selector keeps the result. Threads that race may each call this, and one result is kept.
  [[nodiscard]] virtual std::unique_ptr<Ranking> prepare(const Library& library,
                                                         std::span<const Solution> table) const = 0;
};

/// Upstream's tests of uniform summation order, and of a hybrid Stream-K kernel's work queues.
class PREDJIT_API Filter {
 public:
  virtual ~Filter() = default;

  /// Called only for a query that needs those tests, and for a solution whose predicates have passed.
  [[nodiscard]] virtual bool accepts(const Library& library, Solution solution, const Problem& problem) const = 0;
};

}  // namespace predjit
