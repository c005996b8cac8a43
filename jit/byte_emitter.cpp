// The two ways in which the emitter makes many of an And's tests on single bytes at once. Each takes the operands that
// it deals with out of the list.
#include <map>

#include "jit/emitter.hpp"

namespace predjit::jit {

llvm::Value* Emitter::byteTests(std::vector<ir::ExprId>& operands) {
  if (operands.size() < 3) return b_.getTrue();
  llvm::Value* packed = packedTests(operands);
  return b_.CreateAnd(packed, tabulatedTests(operands));
}

// Those that fix some bits of a byte become one comparison for each eight bytes.
llvm::Value* Emitter::packedTests(std::vector<ir::ExprId>& operands) {
  struct Word {
    uint64_t mask = 0, value = 0;
  };
  std::map<uint32_t, Word> words;
  std::erase_if(operands, [&](ir::ExprId operand) {
    const std::optional<ByteTest> test = byteTests_(operand);
    const std::optional<ByteRange> range = test ? test->asRange() : std::nullopt;
    if (!test || !range || range->span != 0 || (test->offset | 7) >= pool_.schema(ir::Space::Subject).size())
      return false;
    Word& word = words[test->offset & ~7U];
    const unsigned shift = test->offset % 8 * 8;
    if ((word.mask >> shift & 255) != 0) return false;
    word.mask |= uint64_t{range->mask} << shift;
    word.value |= uint64_t{range->low} << shift;
    return true;
  });
  llvm::Value* all = b_.getTrue();
  for (const auto& [offset, word] : words) {
    llvm::Value* bytes = load({ir::Space::Subject, Storage::U64, 0, offset});
    all = b_.CreateAnd(b_.CreateICmpEQ(b_.CreateAnd(bytes, word.mask), b_.getInt64(word.value)), all);
  }
  return all;
}

// A clause is such a test, or an Or of them. A table has, for each value of each byte, a bit for each clause that it
// leaves unmet; so all clauses hold if the entries of the subject's bytes have no bit in common.
llvm::Value* Emitter::tabulatedTests(std::vector<ir::ExprId>& operands) {
  constexpr size_t kMost = 8, kFewest = 3;  // Of clauses, and the first also of bytes.
  std::vector<uint32_t> offsets;
  std::vector<uint8_t> unmet(256 * kMost, 255);
  std::vector<ir::ExprId> others;
  unsigned clauses = 0;
  for (const ir::ExprId& operand : operands) {
    std::vector<ByteTest> tests;
    std::vector<uint32_t> grown = offsets;
    const auto parts = pool_[operand].op == ir::Op::Or ? pool_[operand].operands() : std::span(&operand, 1);
    for (size_t i = 0; i < parts.size() && tests.size() == i; ++i) {
      if (const std::optional<ByteTest> test = byteTests_(parts[i])) {
        tests.push_back(*test);
        if (!llvm::is_contained(grown, test->offset)) grown.push_back(test->offset);
      }
    }
    if (tests.size() < parts.size() || grown.size() > kMost || clauses == kMost) {
      others.push_back(operand);
      continue;
    }
    offsets = std::move(grown);
    for (const ByteTest& test : tests) {
      const size_t column = llvm::find(offsets, test.offset) - offsets.begin();
      for (size_t value = 0; value < 256; ++value) unmet[value * kMost + column] &= ~(test.passes[value] << clauses);
    }
    ++clauses;
  }
  if (clauses < kFewest) return b_.getTrue();
  operands = std::move(others);

  llvm::Value* start = table(llvm::ConstantDataArray::get(b_.getContext(), unmet));
  llvm::Value* common = b_.getInt8((1U << clauses) - 1);
  for (const auto& [column, offset] : llvm::enumerate(offsets)) {
    llvm::Value* entry =
        b_.CreateInBoundsGEP(llvm::ArrayType::get(b_.getInt8Ty(), kMost), start,
                             {load({ir::Space::Subject, Storage::U8, 0, offset}), b_.getInt64(column)});
    common = b_.CreateAnd(b_.CreateLoad(b_.getInt8Ty(), entry), common);
  }
  return b_.CreateIsNull(common);
}

}  // namespace predjit::jit
