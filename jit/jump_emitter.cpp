// Emits a condition that is expected to hold. Each test is then a comparison and a jump that is not taken, where a
// value would also have to be set and combined with the others.
#include <llvm/IR/MDBuilder.h>

#include "jit/emitter.hpp"

namespace predjit::jit {

llvm::Value* Emitter::emitExpected(llvm::Value* first, ir::ExprId id) {
  const size_t mark = emitted_.size();
  llvm::BasicBlock* failed = newBlock();
  expect(first, failed);
  expect(id, failed);
  forgetSince(mark);
  llvm::BasicBlock *end = newBlock(), *passed = b_.CreateBr(end)->getParent();
  b_.SetInsertPoint(failed);
  b_.CreateBr(end);
  b_.SetInsertPoint(end);
  llvm::PHINode* holds = b_.CreatePHI(b_.getInt1Ty(), 2);
  holds->addIncoming(b_.getTrue(), passed);
  holds->addIncoming(b_.getFalse(), failed);
  return holds;
}

void Emitter::expect(llvm::Value* holds, llvm::BasicBlock* failed) {
  llvm::BasicBlock* next = newBlock();
  b_.CreateCondBr(holds, next, failed, llvm::MDBuilder(b_.getContext()).createLikelyBranchWeights());
  b_.SetInsertPoint(next);
}

void Emitter::expect(ir::ExprId id, llvm::BasicBlock* failed) {
  const ir::ExprNode& node = pool_[id];
  if (node.op == ir::Op::Or && node.count > 1) return expectAny(node.operands(), failed);
  if (node.op != ir::Op::And) return expect(emit(id), failed);
  std::vector<ir::ExprId> operands(node.first, node.first + node.count);
  expect(byteTests(operands), failed);
  for (const ir::ExprId operand : operands) expect(operand, failed);
}

// A limit that others waive, as in `beta == 0 || ldc * 512 < 2^32`, is nearly always kept, while they vary from one
// query or solution to the next. So it goes first. Without one, the last operand is what the others spare.
void Emitter::expectAny(std::span<const ir::ExprId> operands, llvm::BasicBlock* failed) {
  const ir::ExprId last = operands.back();
  const bool isLimit = pool_[last].op >= ir::Op::Lt && pool_[last].op <= ir::Op::Ge;
  const auto others = [&] {
    llvm::Value* any = b_.getFalse();
    for (const ir::ExprId operand : operands.first(operands.size() - 1)) any = b_.CreateOr(emit(operand), any);
    return any;
  };
  if (!isLimit && !worthBranch(last)) {
    llvm::Value* any = others();
    return expect(b_.CreateOr(emit(last), any), failed);
  }
  llvm::Value* first = isLimit ? emit(last) : others();
  llvm::BasicBlock *rest = newBlock(), *next = newBlock();
  b_.CreateCondBr(first, next, rest, isLimit ? llvm::MDBuilder(b_.getContext()).createLikelyBranchWeights() : nullptr);
  b_.SetInsertPoint(rest);
  const size_t mark = emitted_.size();
  isLimit ? expect(others(), failed) : expect(last, failed);
  forgetSince(mark);
  b_.CreateBr(next);
  b_.SetInsertPoint(next);
}

}  // namespace predjit::jit
