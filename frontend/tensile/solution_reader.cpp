#include "frontend/tensile/solution_reader.hpp"

#include "ir/strings.hpp"

namespace predjit::frontend {

Kernel readKernel(Reader& reader, const SolutionRecord& solution) {
  if (solution.fault != nullptr) throw Error(*solution.fault);
  Kernel kernel{.problemType = solution.type != nullptr ? &solution.type->fields : nullptr};
  if (solution.sizeMappingOffset == 0) return kernel;
  reader.seek(solution.sizeMappingOffset);
  kernel.sizes = SizeMapping::read(reader);
  if (solution.customKernelOffset == 0) return kernel;
  reader.seek(solution.customKernelOffset);
  kernel.custom = CustomKernel::read(reader);
  return kernel;
}

SolutionRecord readSolution(Reader& reader, Lowering& lowering) {
  SolutionRecord solution{.offset = static_cast<uint32_t>(reader.offset())};
  const Value* task = nullptr;
  uint64_t taskOffset = 0;
  bool hasProblem = false, hasHardware = false;
  reader.entries([&](std::string_view key) {
    if (key == "index") {
      const int64_t index = reader.integer();
      if (index < 0 || index > INT32_MAX)
        throw Error("bad-value", cat("expected an index from 0 to 2^31-1, found ", index));
      solution.index = static_cast<int32_t>(index);
    } else if (key == "problemPredicate") {
      solution.problem = lowering.readPredicate(reader, kOnProblem).expr;
      hasProblem = true;
    } else if (key == "hardwarePredicate") {
      solution.hardware = lowering.readPredicate(reader, kOnHardware).expr;
      hasHardware = true;
    } else if (key == "taskPredicate") {
      taskOffset = reader.offset();
      task = &lowering.readTask(reader);
    } else if (key == "problemType") {
      solution.type = &lowering.readProblemType(reader);
    } else {
      if (key == "sizeMapping") solution.sizeMappingOffset = reader.offset();
      if (key == "customKernel") solution.customKernelOffset = reader.offset();
      return false;
    }
    return true;
  });
  const char* missing = solution.index < 0 ? "index"
                        : !hasProblem      ? "problemPredicate"
                        : !hasHardware     ? "hardwarePredicate"
                                           : nullptr;
  if (missing != nullptr) throw Error("missing-key", cat("a solution needs the key '", missing, "'"));

  // Most solutions' conditions do not read their constants, which are then never parsed.
  const Value* taskType = task != nullptr && task->isMap() ? task->find("type") : nullptr;
  const bool hasTask =
      task != nullptr && (taskType == nullptr || !taskType->isString() || taskType->asString() != "TruePred");
  const bool grouped = solution.type != nullptr && solution.type->grouped;
  if (!hasTask && !grouped && lowering.terms().profile < Profile::Lite71) return solution;
  const uint64_t end = reader.offset();
  const Kernel kernel = readKernel(reader, solution);
  solution.streamK = static_cast<int8_t>(kernel.sizes.streamK);
  reader.seek(end);
  reader.blame(solution.offset);
  if (grouped) solution.groupWorkspace = lowering.groupWorkspace(kernel);
  reader.blame(taskOffset);
  if (hasTask) solution.task = lowering.lowerTask(*task, kernel);
  return solution;
}

}  // namespace predjit::frontend
