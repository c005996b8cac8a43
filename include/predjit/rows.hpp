// Selectors that are built from rows, over a struct that a run-time Schema describes.
#pragma once

#include <span>
#include <vector>

#include "predjit/solution.hpp"
#include "predjit/subject.hpp"

namespace predjit {
namespace runtime {
class Dispatcher;
}

/// Rows that each lead from a predicate to a solution or to further rows. The first row that yields a solution wins,
/// and one that matches but yields nothing falls through.
///
/// They are kept in order: first the expressions, as they were added; then the serialized predicates, by (type, index,
/// value); and TruePred, or `true`, last. Like its subject, it is for one thread at a time.
class PREDJIT_API AnyRows {
 public:
  struct Row {
    ir::ExprId when;
    ir::ExprId key;                         ///< Equal for predicates that differ only in the order of And and Or.
    std::optional<Tree> tree;               ///< The serialized form, if it has one.
    int32_t solution;                       ///< Or -1.
    std::shared_ptr<const AnyRows> nested;  ///< Or null.
  };

  explicit AnyRows(AnySubject subject) : subject_(std::move(subject)) {}

  /// `solution` is any number from 0 that means something to the caller. Rows with equal predicates are all kept, in
  /// the order in which they came, unless their solutions are equal too.
  void add(const Source& when, int32_t solution);
  /// Takes a copy of `nested`. If a row with an equal predicate has nested rows already, the two are merged.
  void add(const Source& when, const AnyRows& nested);
  /// Adds each of the other's rows. Its subject must have the same schema.
  void merge(const AnyRows& other);

  [[nodiscard]] const AnySubject& subject() const { return subject_; }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  /// The rows as text IR.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] Row rowFor(const Source& when) const;
  void insert(Row row);

  AnySubject subject_;
  std::vector<Row> rows_;
  uint32_t depth_ = 1;
};

/// A shared handle with the tiers and the guarantees of a Selector. It keeps no reference to the rows or the subject.
class PREDJIT_API AnyRowSelector {
 public:
  explicit AnyRowSelector(const AnyRows& rows, const Options& options = {});

  /// The solution of the first row that yields one.
  [[nodiscard]] Solution pick(const void* subject) const;
  /// `pick` for each of an array of `out.size()` subjects.
  void pickMany(const void* subjects, std::span<Solution> out) const;
  /// In the order of the rows, as many as `out` holds. Returns how many there are. A solution can come twice.
  size_t top(const void* subject, std::span<Solution> out) const;
  /// By rising index. Returns how many there are. A result above `out.size()` means that they did not fit: call again
  /// with room for that many.
  size_t all(const void* subject, std::span<Solution> out) const;
  /// Query::Best (`pick`), Query::Top or Query::All, chosen at run time.
  size_t query(Query query, const void* subject, std::span<Solution> out) const;

  /// Compiles now, for one of those queries.
  void warmUp(Query query = Query::Best) const;
  [[nodiscard]] Status status() const;

  /// For predjit's own tools. File 0 of its store is the unsimplified IR.
  [[nodiscard]] runtime::Dispatcher& dispatcher() const { return *dispatcher_; }

 private:
  size_t subjectSize_;
  std::shared_ptr<runtime::Dispatcher> dispatcher_;
};

}  // namespace predjit
