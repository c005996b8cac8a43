#include "frontend/tensile/kernel.hpp"

#include <algorithm>

#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

bool readOne(Reader& reader, int64_t& number) {
  number = reader.consume("\xc3") ? 1 : reader.consume("\xc2") ? 0 : reader.integer();
  return true;
}

bool readThree(Reader& reader, std::array<int64_t, 3>& numbers) {
  size_t count = 0;
  reader.elements([&] { count < numbers.size() ? void(numbers[count++] = reader.integer()) : reader.skip(); });
  return true;
}

// The position of the next string among `names`.
int64_t readName(Reader& reader, const char* what, std::initializer_list<std::string_view> names) {
  const std::string_view name = reader.string();
  const auto* found = std::ranges::find(names, name);
  if (found == names.end())
    throw Error("bad-value", cat("no ", what, " is named '", name, "'"), didYouMean(name, names));
  return found - names.begin();
}

}  // namespace

CustomKernel CustomKernel::read(Reader& reader) {
  CustomKernel custom;
  int64_t generated = 0;
  reader.entries([&](std::string_view key) {
    if (key == "name") return custom.handwritten = !reader.string().empty(), true;
    if (key == "generated") return readOne(reader, generated);
    if (key == "macrotile") return readThree(reader, custom.macroTile);
    if (key == "workspaceSizePerElemC") return readOne(reader, custom.workspaceSizePerElemC);
    if (key == "workspaceSizePerElemBias") return readOne(reader, custom.workspaceSizePerElemBias);
    if (key != "workspaceType") return false;
    const int64_t type = readName(reader, "workspace type", {"None", "SplitK", "StreamK", "StreamKWithReduction"});
    custom.workspace = std::min(static_cast<Workspace>(type), Workspace::StreamK);
    return true;
  });
  return custom.handwritten && generated == 0 ? custom : CustomKernel{};
}

SizeMapping SizeMapping::read(Reader& reader) {
  SizeMapping sizes;
  int64_t strategy = 0, assignment = 0;
  const auto one = [&](int64_t& number) { return readOne(reader, number); };
  const auto three = [&](std::array<int64_t, 3>& numbers) { return readThree(reader, numbers); };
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
    if (key == "streamKForceDPOnly") return one(sizes.streamKForceDPOnly);
    if (key == "tileProcessingStrategy")
      return strategy = readName(reader, "strategy", {"None", "StreamK", "DataParallel"}), true;
    if (key != "workAssignment") return false;
    assignment = readName(reader, "work assignment", {"StaticGrid", "DynamicWorkQueue", "Hybrid"});
    return true;
  });
  if (strategy != 0) {
    sizes.streamK = 3 + assignment;
    sizes.streamKForceDPOnly = strategy - 1;
  }
  return sizes;
}

int64_t Kernel::typeNumber(std::string_view key, int64_t absent) const {
  const Value* value = problemType != nullptr ? problemType->find(key) : nullptr;
  if (value == nullptr) return absent;
  if (value->isString()) return !value->asString().empty() && value->asString() != "None" ? 1 : 0;
  return value->kind() == Value::Kind::Bool ? int64_t{value->asBool()} : value->asInt();
}

}  // namespace predjit::frontend
