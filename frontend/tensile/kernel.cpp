#include "frontend/tensile/kernel.hpp"

namespace predjit::frontend {

SizeMapping SizeMapping::read(Reader& reader) {
  SizeMapping sizes;
  const auto one = [&](int64_t& number) {
    number = reader.consume("\xc3") ? 1 : reader.consume("\xc2") ? 0 : reader.integer();
    return true;
  };
  const auto three = [&](std::array<int64_t, 3>& numbers) {
    size_t count = 0;
    reader.elements([&] { count < numbers.size() ? void(numbers[count++] = reader.integer()) : reader.skip(); });
    return true;
  };
  reader.entries([&](std::string_view key) {
    if (key == "macroTile") return three(sizes.macroTile);
    if (key == "workGroup") return three(sizes.workGroup);
    if (key == "matrixInstruction") return three(sizes.matrixInstruction);
    if (key == "depthU") return one(sizes.depthU);
    if (key == "globalSplitU") return one(sizes.globalSplitU);
    if (key == "globalAccumulation") return one(sizes.globalAccumulation);
    if (key == "streamK") return one(sizes.streamK);
    if (key == "streamKAtomic") return one(sizes.streamKAtomic);
    if (key == "packBatchDims") return one(sizes.packBatchDims);
    if (key == "workspaceSizePerElemC") return one(sizes.workspaceSizePerElemC);
    if (key == "workspaceSizePerElemBias") return one(sizes.workspaceSizePerElemBias);
    if (key == "synchronizerSizePerWG") return one(sizes.synchronizerSizePerWG);
    if (key == "CUOccupancy") return one(sizes.cuOccupancy);
    if (key == "activationFused") return one(sizes.activationFused);
    return false;
  });
  return sizes;
}

int64_t Kernel::typeNumber(std::string_view key, int64_t absent) const {
  const Value* value = problemType != nullptr ? problemType->find(key) : nullptr;
  if (value == nullptr) return absent;
  if (value->isString()) return !value->asString().empty() && value->asString() != "None" ? 1 : 0;
  return value->kind() == Value::Kind::Bool ? int64_t{value->asBool()} : value->asInt();
}

}  // namespace predjit::frontend
