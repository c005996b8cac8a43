// Whose rules a library follows. Some predicates mean different things under the same name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "predjit/value.hpp"

namespace predjit::frontend {

class Document;

/// TensileLite's generations are in order of age.
enum class Profile : uint8_t { Tensile, Lite64, Lite70 };

constexpr bool isLite(Profile profile) { return profile != Profile::Tensile; }

std::string_view nameOf(Profile profile);
/// Throws an Error that lists the names.
Profile profileNamed(std::string_view name);

/// Whether upstream has a name for this architecture under `profile`.
bool knowsArch(Profile profile, uint32_t arch);

/// What predicates and record keys have shown so far. File names and layout are never evidence.
class Evidence {
 public:
  /// Takes a predicate tree, a solution record, or anything that holds them.
  void add(const Value& value);
  /// Takes a library file's first solution record or, if it has none, its tree. Returns whether it had a record.
  bool addFile(const Document& document);

  /// Takes every predicate of a library file. Returns whether that changed the verdict.
  bool addWholeFile(const Document& document);

  /// Whether no solution record could change the verdict.
  [[nodiscard]] bool settled() const { return verdict() == Profile::Tensile && fourTypes_; }
  /// Tensile, unless something showed otherwise.
  [[nodiscard]] Profile verdict() const;

 private:
  bool lite_ = false, liteKeys_ = false, fourTypes_ = false, tasks_ = false;
};

}  // namespace predjit::frontend
