#include "jit/emitter.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace predjit::jit {

using ir::ExprId;
using ir::Op;
using Val = llvm::Value*;

namespace {

// An operand that takes more operations than this is skipped by a branch when it is not needed. Below it, a wrong
// guess by the processor would cost more than the work.
constexpr int kBranchCost = 24;

Val like(Val value, uint64_t number) { return llvm::ConstantInt::get(value->getType(), number); }

}  // namespace

llvm::Type* Emitter::typeFor(Type type) {
  if (ir::isFloat(type)) return type == Type::F32 ? b_.getFloatTy() : b_.getDoubleTy();
  return type == Type::Bool ? b_.getInt1Ty() : b_.getInt64Ty();
}

llvm::BasicBlock* Emitter::newBlock() {
  return llvm::BasicBlock::Create(b_.getContext(), "", b_.GetInsertBlock()->getParent());
}

void Emitter::match(Val& a, Val& b) {
  if (a->getType()->isVectorTy() == b->getType()->isVectorTy()) return;
  Val& scalar = a->getType()->isVectorTy() ? b : a;
  scalar = b_.CreateVectorSplat(lanes_, scalar);
}

Val Emitter::emit(ExprId id) {
  if (Val known = values_.lookup(ir::indexOf(id))) return known;
  Val value = compute(id);
  emitted_.push_back(ir::indexOf(id));
  return values_[ir::indexOf(id)] = value;
}

Val Emitter::emitBits(ExprId id) {
  Val value = emit(id);
  return b_.CreateZExt(b_.CreateBitCast(value, b_.getIntNTy(value->getType()->getPrimitiveSizeInBits())),
                       b_.getInt64Ty());
}

bool Emitter::readsRecord(ExprId id) {
  if (const auto known = readsRecord_.find(ir::indexOf(id)); known != readsRecord_.end()) return known->second;
  const ir::ExprNode& node = pool_[id];
  const bool reads = node.op == Op::Load
                         ? node.location().space == ir::Space::Record
                         : llvm::any_of(node.operands(), [&](ExprId operand) { return readsRecord(operand); });
  return readsRecord_[ir::indexOf(id)] = reads;
}

void Emitter::hoist(ExprId id) {
  if (!readsRecord(id)) return void(emit(id));
  for (const ExprId operand : pool_[id].operands()) hoist(operand);
}

Val Emitter::emitColumns(ExprId id, Val first, unsigned lanes) {
  column_ = first;
  lanes_ = lanes;
  const size_t mark = emitted_.size();
  Val value = emit(id);
  forgetSince(mark);
  column_ = nullptr;
  lanes_ = 1;
  return value;
}

void Emitter::forgetSince(size_t count) {
  for (; emitted_.size() > count; emitted_.pop_back()) values_.erase(emitted_.back());
}

bool Emitter::worthBranch(ExprId id) const { return budgetAfter(id, kBranchCost) < 0; }

// What is already computed is free.
int Emitter::budgetAfter(ExprId id, int budget) const {
  const ir::ExprNode& node = pool_[id];
  if (node.op == Op::Const || values_.contains(ir::indexOf(id))) return budget;
  const bool divides = ir::isInteger(node.type) && (node.op == Op::Div || node.op == Op::Rem || node.op == Op::CeilDiv);
  budget -= divides && !pool_.constantOf(node[1]) ? kBranchCost : 1;
  for (size_t i = 0; i < node.count && budget >= 0; ++i) budget = budgetAfter(node[i], budget);
  return budget;
}

Val Emitter::branch(Val condition, llvm::function_ref<Val()> ifTrue, llvm::function_ref<Val()> ifFalse,
                    llvm::MDNode* weights) {
  llvm::BasicBlock *starts[] = {newBlock(), newBlock()}, *join = newBlock(), *ends[2];
  b_.CreateCondBr(condition, starts[0], starts[1], weights);
  Val results[2];
  for (const int arm : {0, 1}) {
    const size_t mark = emitted_.size();
    b_.SetInsertPoint(starts[arm]);
    results[arm] = arm == 0 ? ifTrue() : ifFalse();
    if (lanes_ > 1 && !results[arm]->getType()->isVectorTy()) results[arm] = b_.CreateVectorSplat(lanes_, results[arm]);
    ends[arm] = b_.GetInsertBlock();
    b_.CreateBr(join);
    forgetSince(mark);
  }
  b_.SetInsertPoint(join);
  llvm::PHINode* result = b_.CreatePHI(results[0]->getType(), 2);
  for (const int arm : {0, 1}) result->addIncoming(results[arm], ends[arm]);
  return result;
}

Val Emitter::compute(ExprId id) {
  const ir::ExprNode& node = pool_[id];
  switch (node.op) {
    case Op::Const: {
      llvm::Type* type = typeFor(node.type);
      return b_.CreateBitCast(b_.getIntN(type->getPrimitiveSizeInBits(), node.payload), type);
    }
    case Op::Load: return load(node.location());
    case Op::Named: return emit(node[0]);
    case Op::Not: return b_.CreateNot(emit(node[0]));
    case Op::And:
    case Op::Or: return junction(node);
    case Op::Select: return select(node);
    case Op::Lookup: return lookup(node);
    case Op::Ceil:
    case Op::Floor: return round(node.op, emit(node[0]));
    case Op::Cast: return convert(node.type, pool_[node[0]].type, emit(node[0]));
    default: {
      Val a = emit(node[0]), b = emit(node[1]);
      match(a, b);
      return binary(node.op, pool_[node[0]].type, a, b);
    }
  }
}

Val Emitter::load(ir::Location at) {
  const Type type = ir::typeOf(at.storage);
  llvm::Type* stored = ir::isFloat(type) ? typeFor(type) : b_.getIntNTy(8 * sizeOf(at.storage));
  Val address = b_.CreateConstInBoundsGEP1_64(b_.getInt8Ty(), spaces_[static_cast<int>(at.space)], at.offset);
  if (at.space == ir::Space::Record && column_ != nullptr) {
    address = b_.CreateInBoundsGEP(stored, address, column_);
    if (lanes_ > 1) stored = llvm::FixedVectorType::get(stored, lanes_);
  }
  Val value = b_.CreateAlignedLoad(stored, address, llvm::Align(1));
  return ir::isFloat(type) ? value : b_.CreateIntCast(value, stored->getWithNewType(typeFor(type)), type == Type::I64);
}

// Each branch leaves for the end, so what one operand computes serves all that follow it.
Val Emitter::junction(const ir::ExprNode& node) {
  const bool isAnd = node.op == Op::And;
  std::vector<ExprId> operands(node.first, node.first + node.count);
  std::vector<llvm::BasicBlock*> exits;
  llvm::BasicBlock* end = nullptr;
  size_t mark = 0;
  Val result = isAnd ? byteTests(operands) : b_.getFalse();
  for (const ExprId operand : operands) {
    if (!result->getType()->isVectorTy() && !llvm::isa<llvm::Constant>(result) && worthBranch(operand)) {
      if (end == nullptr) end = newBlock(), mark = emitted_.size();
      llvm::BasicBlock* next = newBlock();
      exits.push_back(b_.CreateCondBr(result, isAnd ? next : end, isAnd ? end : next)->getParent());
      b_.SetInsertPoint(next);
      result = b_.getInt1(isAnd);
    }
    Val next = emit(operand);
    match(result, next);
    result = isAnd ? b_.CreateAnd(next, result) : b_.CreateOr(next, result);
  }
  if (end == nullptr) return result;
  forgetSince(mark);
  llvm::BasicBlock* last = b_.CreateBr(end)->getParent();
  end->moveAfter(last);
  b_.SetInsertPoint(end);
  llvm::PHINode* joined = b_.CreatePHI(result->getType(), exits.size() + 1);
  for (llvm::BasicBlock* exit : exits) joined->addIncoming(like(result, isAnd ? 0 : 1), exit);
  joined->addIncoming(result, last);
  return joined;
}

Val Emitter::select(const ir::ExprNode& node) {
  Val condition = emit(node[0]);
  if (!condition->getType()->isVectorTy() && (worthBranch(node[1]) || worthBranch(node[2]))) {
    return branch(condition, [&] { return emit(node[1]); }, [&] { return emit(node[2]); });
  }
  Val ifTrue = emit(node[1]), ifFalse = emit(node[2]);
  if (condition->getType()->isVectorTy()) match(condition, ifTrue);
  match(ifTrue, ifFalse);
  return b_.CreateSelect(condition, ifTrue, ifFalse);
}

// Its index never depends on a record's columns.
Val Emitter::lookup(const ir::ExprNode& node) {
  std::vector<uint64_t> entries;
  for (const ExprId entry : node.operands().subspan(1)) entries.push_back(pool_[entry].payload);
  entries.push_back(0);
  Val index = b_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, emit(node[0]), b_.getInt64(entries.size() - 1));
  Val start = table(llvm::ConstantDataArray::get(b_.getContext(), entries));
  return b_.CreateLoad(b_.getInt64Ty(), b_.CreateInBoundsGEP(b_.getInt64Ty(), start, index));
}

Val Emitter::table(llvm::Constant* contents) {
  llvm::Module& module = *b_.GetInsertBlock()->getModule();
  for (llvm::GlobalVariable& existing : module.globals()) {
    if (existing.getInitializer() == contents) return &existing;
  }
  return new llvm::GlobalVariable(module, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents,
                                  "table");
}

Val Emitter::binary(Op op, Type type, Val a, Val b) {
  using P = llvm::CmpInst;
  const bool real = ir::isFloat(type), isSigned = type == Type::I64;
  const auto compare = [&](P::Predicate forFloat, P::Predicate forSigned, P::Predicate forUnsigned) {
    return b_.CreateCmp(real ? forFloat : isSigned ? forSigned : forUnsigned, a, b);
  };
  switch (op) {
    case Op::Add: return real ? b_.CreateFAdd(a, b) : b_.CreateAdd(a, b);
    case Op::Sub: return real ? b_.CreateFSub(a, b) : b_.CreateSub(a, b);
    case Op::Mul: return real ? b_.CreateFMul(a, b) : b_.CreateMul(a, b);
    case Op::BitAnd: return b_.CreateAnd(a, b);
    case Op::Min: return b_.CreateSelect(binary(Op::Lt, type, b, a), b, a);
    case Op::Max: return b_.CreateSelect(binary(Op::Lt, type, a, b), b, a);
    case Op::Eq: return compare(P::FCMP_OEQ, P::ICMP_EQ, P::ICMP_EQ);
    case Op::Ne: return compare(P::FCMP_UNE, P::ICMP_NE, P::ICMP_NE);
    case Op::Lt: return compare(P::FCMP_OLT, P::ICMP_SLT, P::ICMP_ULT);
    case Op::Le: return compare(P::FCMP_OLE, P::ICMP_SLE, P::ICMP_ULE);
    case Op::Gt: return compare(P::FCMP_OGT, P::ICMP_SGT, P::ICMP_UGT);
    case Op::Ge: return compare(P::FCMP_OGE, P::ICMP_SGE, P::ICMP_UGE);
    case Op::In: {
      Val small = b_.CreateICmpULT(a, like(a, 64));
      return b_.CreateAnd(small, b_.CreateTrunc(b_.CreateLShr(b, b_.CreateAnd(a, 63)), small->getType()));
    }
    default: return real ? b_.CreateFDiv(a, b) : divide(op, type, a, b);
  }
}

// The divisors that would trap are replaced by 1, and their results put right afterwards.
Val Emitter::divide(Op op, Type type, Val a, Val b) {
  Val zero = like(a, 0), byZero = b_.CreateICmpEQ(b, zero);
  Val negates = type == Type::I64 ? b_.CreateICmpEQ(b, like(a, ~uint64_t{0})) : like(byZero, 0);
  Val safe = b_.CreateSelect(b_.CreateOr(byZero, negates), like(a, 1), b);
  if (op == Op::Rem)
    return b_.CreateSelect(byZero, a, type == Type::I64 ? b_.CreateSRem(a, safe) : b_.CreateURem(a, safe));
  Val quotient = type == Type::I64 ? b_.CreateSDiv(a, safe) : b_.CreateUDiv(a, safe);
  if (op == Op::CeilDiv)
    quotient = b_.CreateAdd(quotient, b_.CreateZExt(b_.CreateICmpNE(b_.CreateURem(a, safe), zero), a->getType()));
  return b_.CreateSelect(byZero, zero, b_.CreateSelect(negates, b_.CreateNeg(a), quotient));
}

Val Emitter::round(Op op, Val a) {
  if (cpu_ != Cpu::Baseline)
    return b_.CreateUnaryIntrinsic(op == Op::Ceil ? llvm::Intrinsic::ceil : llvm::Intrinsic::floor, a);
  // Without SSE4.1 that would call libm. Adding and taking away the least number that has no fraction rounds to the
  // nearest integer, which is at most one off.
  const auto number = [&](double value) { return llvm::ConstantFP::get(a->getType(), value); };
  const auto withSign = [&](Val magnitude) {
    return b_.CreateBinaryIntrinsic(llvm::Intrinsic::copysign, magnitude, a);
  };
  Val whole = number(a->getType()->getScalarType()->isFloatTy() ? 0x1p23 : 0x1p52);
  Val magnitude = b_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, a);
  Val nearest = withSign(b_.CreateFSub(b_.CreateFAdd(magnitude, whole), whole));
  Val off = op == Op::Ceil ? b_.CreateFCmpOLT(nearest, a) : b_.CreateFCmpOGT(nearest, a);
  Val result = withSign(b_.CreateSelect(off, b_.CreateFAdd(nearest, number(op == Op::Ceil ? 1 : -1)), nearest));
  return b_.CreateSelect(b_.CreateFCmpOLT(magnitude, whole), result, a);
}

Val Emitter::convert(Type to, Type from, Val a) {
  llvm::Type* type = a->getType()->getWithNewType(typeFor(to));
  if (to == Type::Bool) return binary(Op::Ne, from, a, llvm::Constant::getNullValue(a->getType()));
  if (ir::isFloat(to)) {
    if (ir::isFloat(from)) return b_.CreateFPCast(a, type);
    const auto asSigned = [&] { return b_.CreateSIToFP(a, type); };
    const auto asUnsigned = [&] { return b_.CreateUIToFP(a, type); };
    if (from == Type::I64) return asSigned();
    if (from == Type::Bool || cpu_ == Cpu::Avx512 || type->isVectorTy()) return asUnsigned();
    // Only the signed conversion is one instruction, and LLVM would lay out the other as if it were as common.
    return branch(b_.CreateIsNotNeg(a), asSigned, asUnsigned,
                  llvm::MDBuilder(b_.getContext()).createLikelyBranchWeights());
  }
  if (!ir::isFloat(from)) return b_.CreateZExt(a, type);
  return b_.CreateIntrinsic(type, to == Type::I64 ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat, {a});
}

}  // namespace predjit::jit
