// Emits the body of each kind of function in jit/program.hpp.
#include <llvm/IR/Module.h>

#include "jit/emitter.hpp"

namespace predjit::jit {
namespace {

using Val = llvm::Value*;

class FunctionEmitter {
 public:
  FunctionEmitter(const ir::Pool& pool, Cpu cpu, llvm::Function& function)
      : pool_(pool),
        cpu_(cpu),
        function_(function),
        b_(llvm::BasicBlock::Create(function.getContext(), "", &function)),
        subject_(function.getArg(0)),
        context_(function.getArg(1)),
        data_(function.getArg(2)),
        out_(function.getArg(3)),
        exprs_(pool, b_, cpu, {subject_, context_, data_}) {}

  template <class Body>
  void operator()(const Body& body) {
    if constexpr (std::is_same_v<Body, Single>) {
      b_.CreateRet(exprs_.emitBits(body.expr));
    } else if constexpr (std::is_same_v<Body, Test>) {
      b_.CreateRet(b_.CreateZExt(test(body), b_.getInt64Ty()));
    } else if constexpr (std::is_same_v<Body, Router>) {
      b_.CreateRet(route(body));
    } else {
      emit(body);
      b_.CreateRet(b_.getInt64(0));
    }
  }

 private:
  Val test(const Test& test) {
    Val faults = llvm::Constant::getNullValue(words());
    for (const Test::Window& window : test.windows) faults = b_.CreateOr(faultsIn(window), faults);
    return exprs_.emitExpected(test.windows.empty() ? b_.getTrue() : b_.CreateIsNull(b_.CreateOrReduce(faults)),
                               test.rest);
  }

  // Words that are not 0 where a lane fails.
  Val faultsIn(const Test::Window& window) {
    const auto load = [&](llvm::Type* type, Val base, uint32_t offset) {
      return b_.CreateAlignedLoad(type, b_.CreateConstInBoundsGEP1_64(b_.getInt8Ty(), base, offset), llvm::Align(1));
    };
    if (window.form == Test::Form::Bytes) {
      llvm::Type* bytes = llvm::FixedVectorType::get(b_.getInt8Ty(), Test::kWindowBytes);
      Val shared =
          b_.CreateInBoundsGEP(b_.getInt8Ty(), data_, b_.CreateZExt(load(b_.getInt32Ty(), data_, 0), b_.getInt64Ty()));
      const auto array = [&](uint32_t i) { return load(bytes, shared, window.constants + i * Test::kWindowBytes); };
      Val masked = b_.CreateAnd(array(0), load(bytes, subject_, window.subject)), low = array(1);
      return b_.CreateBitCast(b_.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, b_.CreateSub(masked, low), array(2)),
                              words());
    }
    const auto array = [&](uint32_t i) {
      llvm::Type* halves = llvm::FixedVectorType::get(b_.getInt16Ty(), Test::kWords);
      return b_.CreateZExt(load(halves, data_, window.constants + i * Test::kWords * sizeof(uint16_t)), words());
    };
    Val x = load(words(), subject_, window.subject), a = array(0), b = array(1);
    if (window.form == Test::Form::Spans)
      return b_.CreateLShr(b_.CreateAdd(b_.CreateMul(x, a), b), std::countr_zero(Test::kSpanLimit));
    // AVX2 cannot compare unsigned words, but b is small, so x < b exactly if the subtraction sets the top bit.
    Val below = b_.CreateLShr(b_.CreateAnd(b_.CreateSub(x, b), b_.CreateNot(x)), 63);
    return b_.CreateOr(b_.CreateAnd(x, a), below);
  }

  llvm::Type* words() { return llvm::FixedVectorType::get(b_.getInt64Ty(), Test::kWords); }

  void emit(const Several& several) {
    for (size_t i = 0; i < several.exprs.size(); ++i) storeWord(i, exprs_.emitBits(several.exprs[i]));
  }

  void emit(const Batch& batch) {
    llvm::Type* subjectType = llvm::ArrayType::get(b_.getInt8Ty(), pool_.schema(ir::Space::Subject).size());
    repeat(b_.CreateLoad(b_.getInt64Ty(), data_), [&](Val i, Val carried) {
      Emitter one(pool_, b_, cpu_, {b_.CreateInBoundsGEP(subjectType, subject_, i), context_, nullptr});
      Val value = one.emit(batch.expr);
      if (pool_[batch.expr].type == Type::Bool) value = b_.CreateZExt(value, b_.getInt8Ty());
      b_.CreateStore(value, b_.CreateInBoundsGEP(value->getType(), out_, i));
      return carried;
    });
  }

  Val route(const Router& router) {
    std::vector<Val> sets;
    for (const Router::Lookup& lookup : router.lookups) {
      Val position =
          b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, exprs_.emitBits(lookup.value), b_.getInt64(lookup.last));
      Val offset = b_.CreateAdd(b_.CreateMul(position, b_.getInt64(router.words * sizeof(uint64_t))),
                                b_.getInt64(lookup.offset));
      sets.push_back(b_.CreateInBoundsGEP(b_.getInt8Ty(), data_, offset));
    }
    if (router.words == 1) return tested(router, common(sets, b_.getInt64Ty(), b_.getInt64(0)));

    // LLVM schedules a block in quadratic time, so wide sets are taken in parts.
    const uint32_t words = router.words <= 8 ? router.words : Router::kWordsInPart;
    llvm::Type* part = llvm::FixedVectorType::get(b_.getInt64Ty(), words);
    return repeat(router.words / words, [&](Val i, Val openWords) {
      Val routes = common(sets, part, i);
      b_.CreateAlignedStore(routes, b_.CreateInBoundsGEP(part, out_, i), llvm::Align(8));
      return withBits(openWords, b_.CreateIsNotNull(routes), words, i);
    });
  }

  // The routes that the i-th parts of all the sets have.
  Val common(std::span<const Val> sets, llvm::Type* part, Val i) {
    Val routes = llvm::Constant::getAllOnesValue(part);
    for (Val set : sets)
      routes = b_.CreateAnd(b_.CreateAlignedLoad(part, b_.CreateInBoundsGEP(part, set, i), llvm::Align(8)), routes);
    return routes;
  }

  Val tested(const Router& router, Val routes) {
    for (const Router::Test& test : router.tests) {
      // What all routes need is a child's guard, and a query seldom gets to a child that it does not suit.
      Val holds = test.others == 0 ? exprs_.emitExpected(b_.getTrue(), test.expr) : exprs_.emit(test.expr);
      routes = b_.CreateAnd(b_.CreateOr(b_.CreateSExt(holds, b_.getInt64Ty()), test.others), routes);
    }
    return routes;
  }

  // `word`, with `count` truth values as its i-th group of that many bits.
  Val withBits(Val word, Val truths, unsigned count, Val i) {
    Val bits = b_.CreateZExt(b_.CreateBitCast(truths, b_.getIntNTy(count)), b_.getInt64Ty());
    return b_.CreateOr(b_.CreateShl(bits, b_.CreateMul(i, b_.getInt64(count))), word);
  }

  void emit(const Sieve& sieve) {
    std::vector<Val> words(sieve.words, b_.getInt64(0));
    for (const Sieve::Family& family : sieve.families) {
      exprs_.hoist(family.expr);
      const uint32_t end = family.firstBit + family.count;
      for (uint32_t bit = family.firstBit; bit < end; bit = bit / 64 * 64 + 64) {
        Val failures = failuresOf(family, bit - family.firstBit, std::min(end - bit, 64 - bit % 64));
        words[bit / 64] = b_.CreateOr(b_.CreateShl(failures, bit % 64), words[bit / 64]);
      }
    }
    for (size_t i = 0; i < words.size(); ++i) storeWord(i, words[i]);
  }

  // A bit for each of `count` tests of the family, at most 64, from the `first`.
  Val failuresOf(const Sieve::Family& family, uint32_t first, uint32_t count) {
    const unsigned lanes = family.count == 1 || !vectorizes(family.expr) ? 1 : cpu_ == Cpu::Avx512 ? 8 : 4;
    return repeat((count + lanes - 1) / lanes, [&](Val i, Val failures) {
      Val position = b_.CreateAdd(b_.CreateMul(i, b_.getInt64(lanes)), b_.getInt64(first));
      return withBits(failures, b_.CreateNot(exprs_.emitColumns(family.expr, position, lanes)), lanes, i);
    });
  }

  // No vector instruction divides integers, so LLVM would write out each lane.
  bool vectorizes(ir::ExprId id) {
    const ir::ExprNode& node = pool_[id];
    if (!exprs_.readsRecord(id)) return true;
    if (ir::isInteger(node.type) && (node.op == ir::Op::Div || node.op == ir::Op::Rem || node.op == ir::Op::CeilDiv))
      return false;
    return llvm::all_of(node.operands(), [&](ir::ExprId operand) { return vectorizes(operand); });
  }

  // carried = 0; for (i = 0; i < count; ++i) carried = body(i, carried);
  Val repeat(uint32_t count, llvm::function_ref<Val(Val, Val)> body) {
    return count == 1 ? body(b_.getInt64(0), b_.getInt64(0)) : repeat(b_.getInt64(count), body);
  }
  Val repeat(Val count, llvm::function_ref<Val(Val, Val)> body) {
    Val initial = b_.getInt64(0);
    llvm::BasicBlock* before = b_.GetInsertBlock();
    llvm::BasicBlock* loop = llvm::BasicBlock::Create(b_.getContext(), "loop", &function_);
    llvm::BasicBlock* after = llvm::BasicBlock::Create(b_.getContext(), "", &function_);
    b_.CreateCondBr(b_.CreateICmpNE(count, b_.getInt64(0)), loop, after);
    b_.SetInsertPoint(loop);
    llvm::PHINode *i = b_.CreatePHI(b_.getInt64Ty(), 2), *carried = b_.CreatePHI(initial->getType(), 2);
    Val result = body(i, carried), next = b_.CreateAdd(i, b_.getInt64(1));
    llvm::BasicBlock* latch = b_.GetInsertBlock();
    b_.CreateCondBr(b_.CreateICmpNE(next, count), loop, after);
    b_.SetInsertPoint(after);
    llvm::PHINode* last = b_.CreatePHI(initial->getType(), 2);
    for (const auto& [phi, atStart, atLatch] : {std::tuple<llvm::PHINode*, Val, Val>{i, b_.getInt64(0), next},
                                                {carried, initial, result},
                                                {last, initial, result}}) {
      phi->addIncoming(atStart, before);
      phi->addIncoming(atLatch, latch);
    }
    return last;
  }

  void storeWord(size_t i, Val word) { b_.CreateStore(word, b_.CreateConstInBoundsGEP1_64(b_.getInt64Ty(), out_, i)); }

  const ir::Pool& pool_;
  Cpu cpu_;
  llvm::Function& function_;
  llvm::IRBuilder<> b_;
  Val subject_, context_, data_, out_;
  Emitter exprs_;
};

// The levels are defined by their features, and the runtime asks only for one that CPUID reports in full.
void setTarget(llvm::Function& function, [[maybe_unused]] Cpu cpu) {
#if defined(__x86_64__)
  function.addFnAttr("target-cpu", cpu == Cpu::Avx512 ? "x86-64-v4" : cpu == Cpu::Avx2 ? "x86-64-v3" : "x86-64");
  function.addFnAttr("tune-cpu", "generic");
#endif
  function.addFnAttr(llvm::Attribute::NoUnwind);
  function.addFnAttr("no-builtins");
  function.addFnAttr("no-jump-tables", "true");
}

}  // namespace

void emitProgram(const Program& program, Cpu cpu, llvm::Module& module) {
  llvm::Type* pointer = llvm::PointerType::getUnqual(module.getContext());
  auto* type =
      llvm::FunctionType::get(llvm::Type::getInt64Ty(module.getContext()), {pointer, pointer, pointer, pointer}, false);
  for (const Function& source : program.functions) {
    llvm::Function& function = *llvm::Function::Create(type, llvm::Function::ExternalLinkage, source.name, module);
    setTarget(function, cpu);
    function.addParamAttr(3, llvm::Attribute::NoAlias);
    for (const auto& [i, name] : llvm::enumerate(std::array{"subject", "context", "data", "out"}))
      function.getArg(i)->setName(name);
    std::visit(FunctionEmitter(*program.pool, cpu, function), source.body);
  }
}

}  // namespace predjit::jit
