// What a check asks the Z3 module, and what it gets back. This header has no Z3 in it.
#pragma once

#include <utility>
#include <vector>

#include "ir/pool.hpp"

namespace predjit::smt {

enum class Verdict : uint8_t { Satisfiable, Unsatisfiable, Undecided };

/// What one question may take. 0 is no limit.
struct Budget {
  uint32_t milliseconds = 0;
  /// Z3's own count of its work, which does not depend on the machine or its load.
  uint32_t steps = 0;
};

struct Answer {
  Verdict verdict = Verdict::Undecided;
  /// If it is satisfiable, a value for each field that the test reads.
  std::vector<std::pair<ir::Location, ir::Bits>> model{};
};

/// The module's one export returns this. Both sides must be of one release, as they share C++ types.
struct Api {
  const char* release;
  /// Whether any values of the fields make `test` hold. An enum takes only its named values. It never throws.
  void (*solve)(const ir::Pool& pool, ir::ExprId test, Budget budget, Answer& answer);
};
inline constexpr const char* kApiSymbol = "predjit_smt_api";

}  // namespace predjit::smt
