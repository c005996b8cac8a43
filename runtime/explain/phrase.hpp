// Puts a failing clause into words, with the subject's real values.
#pragma once

#include <string>

#include "predjit/explain.hpp"
#include "runtime/explain/blame.hpp"

namespace predjit::runtime {

/// A sentence in three parts, so that those which differ only in what is `wanted` can be joined.
struct Phrase {
  std::string before;
  std::vector<std::string> wanted{};
  std::string after{};

  [[nodiscard]] std::string text() const;
  /// Takes in what `other` wants, if it says the same otherwise. Returns whether it does.
  bool merge(const Phrase& other);
};

Phrase phraseOf(Examiner& examiner, Clause clause);
Failure failureOf(Examiner& examiner, const Blame& blame);
/// The name of the field that `id` loads, or else the expression.
std::string termOf(Examiner& examiner, ir::ExprId id);

}  // namespace predjit::runtime
