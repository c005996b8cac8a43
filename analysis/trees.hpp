// What scripts do with a serialized predicate that stands alone.
#pragma once

#include <cstddef>

#include "predjit/subject.hpp"

namespace predjit::analysis {

/// Equal trees have equal hashes.
size_t hashOf(const Tree& tree);

/// A tree that holds for the same problems on every device, in TruePred order. It is made of the same predicate types,
/// which need not be known ones, so upstream reads it if it reads `tree`.
Tree simplified(const Tree& tree);

/// Gives `subject` each built-in type of `gemm`, from AnySubject::gemm, that it has not defined. Such a type reads the
/// subject's fields that have the names of the problem's.
void borrowGemmTypes(AnySubject& subject, const AnySubject& gemm);

}  // namespace predjit::analysis
