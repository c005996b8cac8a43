// Emits LLVM IR for expressions. It computes exactly what ir/arithmetic.hpp does, and calls nothing.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

#include <array>

#include "jit/byte_test.hpp"
#include "jit/program.hpp"

namespace predjit::jit {

class Emitter {
 public:
  /// `spaces` are the addresses of the subject, the context and the record.
  Emitter(const ir::Pool& pool, llvm::IRBuilder<>& builder, Cpu cpu, std::array<llvm::Value*, 3> spaces)
      : pool_(pool), b_(builder), cpu_(cpu), spaces_(spaces), byteTests_(pool) {}

  /// A Bool is an i1.
  llvm::Value* emit(ir::ExprId id);
  /// The value as ir::Bits.
  llvm::Value* emitBits(ir::ExprId id);

  /// `first && id`, as a row of jumps, which is the least work if it holds.
  llvm::Value* emitExpected(llvm::Value* first, ir::ExprId id);

  /// The expression for `lanes` neighbouring elements of the record's arrays, from element `first`. What does not
  /// depend on the record is computed once, and comes back as a scalar.
  llvm::Value* emitColumns(ir::ExprId id, llvm::Value* first, unsigned lanes);
  /// Emits the parts of `id` that do not depend on the record, ahead of a loop over it.
  void hoist(ir::ExprId id);
  [[nodiscard]] bool readsRecord(ir::ExprId id);

 private:
  llvm::Value* compute(ir::ExprId id);
  llvm::Value* load(ir::Location at);
  llvm::Value* junction(const ir::ExprNode& node);
  /// Goes on if `id` holds, and otherwise jumps to `failed`.
  void expect(ir::ExprId id, llvm::BasicBlock* failed);
  void expect(llvm::Value* holds, llvm::BasicBlock* failed);
  void expectAny(std::span<const ir::ExprId> operands, llvm::BasicBlock* failed);
  llvm::Value* byteTests(std::vector<ir::ExprId>& operands);
  llvm::Value* packedTests(std::vector<ir::ExprId>& operands);
  llvm::Value* tabulatedTests(std::vector<ir::ExprId>& operands);
  llvm::Value* table(llvm::Constant* contents);
  llvm::Value* select(const ir::ExprNode& node);
  llvm::Value* lookup(const ir::ExprNode& node);
  llvm::Value* binary(ir::Op op, Type type, llvm::Value* a, llvm::Value* b);
  llvm::Value* divide(ir::Op op, Type type, llvm::Value* a, llvm::Value* b);
  llvm::Value* round(ir::Op op, llvm::Value* a);
  llvm::Value* convert(Type to, Type from, llvm::Value* a);

  [[nodiscard]] bool worthBranch(ir::ExprId id) const;
  [[nodiscard]] int budgetAfter(ir::ExprId id, int budget) const;
  /// Forgets the values that were emitted since there were `count`.
  void forgetSince(size_t count);
  /// `condition ? ifTrue() : ifFalse()`, with only one of them run.
  llvm::Value* branch(llvm::Value* condition, llvm::function_ref<llvm::Value*()> ifTrue,
                      llvm::function_ref<llvm::Value*()> ifFalse, llvm::MDNode* weights = nullptr);
  llvm::BasicBlock* newBlock();
  llvm::Type* typeFor(Type type);
  /// Makes a scalar a vector if the other is one.
  void match(llvm::Value*& a, llvm::Value*& b);

  const ir::Pool& pool_;
  llvm::IRBuilder<>& b_;
  Cpu cpu_;
  std::array<llvm::Value*, 3> spaces_;
  ByteTests byteTests_;
  llvm::DenseMap<uint32_t, llvm::Value*> values_;  // Those that dominate the insertion point.
  std::vector<uint32_t> emitted_;                  // Their ids, in order.
  llvm::DenseMap<uint32_t, bool> readsRecord_;
  llvm::Value* column_ = nullptr;
  unsigned lanes_ = 1;
};

/// Adds the program's functions to `module`, under their names.
void emitProgram(const Program& program, Cpu cpu, llvm::Module& module);

}  // namespace predjit::jit
