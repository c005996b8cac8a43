// Reads the solution records of a library file.
#pragma once

#include "frontend/tensile/lowering.hpp"

namespace predjit::frontend {

/// What selection needs of a record. The rest stays in the file until someone asks for it.
struct SolutionRecord {
  int32_t index = -1;
  uint32_t offset = 0;  ///< Of the record in its document.
  ir::ExprId hardware = ir::kTrue, problem = ir::kTrue, task = ir::kTrue;
  const Lowering::ProblemType* type = nullptr;
  uint32_t sizeMappingOffset = 0, customKernelOffset = 0;  ///< 0 if it has none.
  std::optional<ir::ExprId> groupWorkspace{};
  const Error* fault = nullptr;  ///< If the record could not be read, and that is to show only when it is used.
  int8_t streamK = 0;            ///< As in its SizeMapping. Only later releases need it.
};

SolutionRecord readSolution(Reader& reader, Lowering& lowering);

/// Goes back for the constants of a solution that was read earlier. It moves the reader.
Kernel readKernel(Reader& reader, const SolutionRecord& solution);

}  // namespace predjit::frontend
