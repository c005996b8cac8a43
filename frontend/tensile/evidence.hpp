// Infers a library's profile from its predicates and record keys. File names and layout are never evidence.
#pragma once

#include <compare>

#include "frontend/tensile/profile.hpp"
#include "predjit/value.hpp"

namespace predjit::frontend {

class Document;

/// ROCm's version. It is 0.0 if it is not known.
struct Version {
  int major = 0, minor = 0;
  auto operator<=>(const Version&) const = default;
};

class Evidence {
 public:
  /// The install's version only chooses among the releases that the contents leave.
  explicit Evidence(Version install = {}) : install_(install) {}

  /// Takes a predicate tree, a solution record, or anything that holds them.
  void add(const Value& value);
  /// Takes a key of a record, or of a map within one.
  void addKey(std::string_view key);
  /// Takes a library file's first solution record or, if it has none, its tree. Returns whether it had a record.
  bool addFile(const Document& document);
  /// Takes only the keys of its first record, which costs little.
  void addFirstKeys(const Document& document);
  /// Takes every predicate and record of a library file. Returns whether that changed the verdict.
  bool addWholeFile(const Document& document);

  /// Whether no solution record could change the verdict.
  [[nodiscard]] bool settled() const { return verdict() == Profile::Tensile && fourTypes_; }
  /// No release of TensileLite before this one writes all that was seen.
  [[nodiscard]] Profile oldest() const { return oldest_; }
  /// Tensile, unless something showed otherwise.
  [[nodiscard]] Profile verdict() const;

 private:
  void addPredicate(std::string_view name, const Value& operand);
  void since(Profile profile);
  void until(Profile profile);

  Version install_;
  bool lite_ = false, liteKeys_ = false, fourTypes_ = false;
  Profile oldest_ = Profile::Lite61, newest_ = Profile::Lite102;
};

}  // namespace predjit::frontend
