#include "frontend/tensile/lowering.hpp"

#include "frontend/tensile/evidence.hpp"
#include "frontend/tensile/workspace.hpp"
#include "ir/footprint.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

// Steps to the operands of {type: And, value: [...]}, if that is what comes next.
bool enterAnd(Reader& reader) {
  const uint64_t start = reader.offset();
  if (reader.beginMap() == 2 && reader.consume("\xa4type\xa3"
                                               "And\xa5value"))
    return true;
  reader.seek(start);
  return false;
}

// A key that an older file lacks is not compared.
Expr matchesType(const Terms& p, const Value& type) {
  Expr all = true;
  const auto sameType = [&](std::string_view key, Expr field) {
    if (const Value* name = type.find(key)) all = all && field == Operands::namedBy<DataType>(*name);
  };
  const Kernel kernel{.problemType = &type};
  const auto sameFlag = [&](std::string_view key, Expr field, bool absent) {
    all = all && field == (kernel.typeNumber(key, absent ? 1 : 0) != 0);
  };
  sameType("aType", p.a.type);
  sameType("bType", p.b.type);
  sameType("cType", p.c.type);
  sameType("dType", p.d.type);
  if (isLite(p.profile)) {
    const Value* operation = type.find("operationIdentifier");
    const auto names = [&](const char* part) {
      return operation != nullptr && operation->asString().find(part) != std::string::npos;
    };
    sameType("computeType", p["compute_type"]);
    sameFlag("transA", p["trans_a"] != Transpose::N, names("_Alik"));
    sameFlag("transB", p["trans_b"] != Transpose::N, names("_Bjlk"));
    sameFlag("groupedGemm", p.grouped, false);
  } else {
    sameFlag("highPrecisionAccumulate", p["high_precision_accumulate"], false);
    sameFlag("stridedBatched", p["strided_batched"], true);
    sameFlag("fp16AltImpl", p["fp16_alt_impl"], false);
    sameFlag("fp16AltImplRound", p["fp16_alt_impl_round"], false);
  }
  return all;
}

}  // namespace

Lowering::Lowering(Profile profile, bool inferred, std::shared_ptr<ir::Pool> pool)
    : pool_(pool != nullptr ? std::move(pool) : std::make_shared<ir::Pool>(sharedProblemSchema(), contextSchema())),
      terms_(*pool_, profile),
      inferred_(inferred) {}

void Lowering::beginFile() {
  poolBytesBefore_ = pool_->footprint();
  keptBytes_ = 0;
}

void Lowering::checkFootprint(uint64_t keptBytes) {
  predjit::checkFootprint((keptBytes_ += keptBytes) + pool_->footprint() - poolBytesBefore_);
}

// Whoever inferred the profile then reads the file again, under the rules that all of it shows.
void Lowering::refuseLater(const Value& fields, std::string_view key) const {
  if (!inferred_ || !isLite(terms_.profile)) return;
  Evidence evidence;
  evidence.add(fields);
  evidence.addKey(key);
  if (evidence.oldest() <= terms_.profile) return;
  throw Error("later-release", cat("only releases after '", nameOf(terms_.profile), "' write this"),
              "name the release with --profile");
}

Lowering::Predicate Lowering::readPredicate(Reader& reader, Subjects subjects) {
  Leaves& leaves = subjects == kOnHardware ? hardwareLeaves_ : problemLeaves_;
  const auto lower = [&](const Value& tree) {
    const ir::ExprId expr = lowerTree(terms_, tree, subjects);
    checkFootprint();
    refuseLater(tree);
    if (subjects == kOnHardware) noteArchitectures(tree);
    return Predicate{expr, *typeNames_.insert(tree.at("type").asString()).first};
  };
  if (!enterAnd(reader)) return leaves.cache.read(reader, leaves.whole, lower).made;

  operands_.clear();
  auto** guess = &leaves.first;
  reader.elements([&] {
    auto& leaf = leaves.cache.read(reader, *guess, lower);
    operands_.push_back(leaf.made.expr);
    guess = &leaf.next;
  });
  return {pool_->make(ir::Op::And, operands_)};
}

void Lowering::noteArchitectures(const Value& tree) {
  const Value* operand = tree.find("value");
  if (operand == nullptr) return;
  const std::string& type = tree.at("type").asString();
  if (type == "Processor" || type == "TargetProcessor") architectures_.insert(operand->asString());
  if (type == "AMDGPU" || type == "Not") noteArchitectures(*operand);
  if (type != "And" && type != "Or") return;
  for (const Value& each : operand->asList()) noteArchitectures(each);
}

const Value& Lowering::readTask(Reader& reader) {
  const auto keep = [&](Value tree) {
    checkFootprint(footprintOf(tree));
    refuseLater(tree, "taskPredicate");
    return tree;
  };
  return tasks_.read(reader, keep).made;
}

ir::ExprId Lowering::lowerTask(const Value& tree, const Kernel& kernel) {
  const auto found = byKernel_.find({&tree, kernel});
  if (found != byKernel_.end()) return found->second;
  checkFootprint(sizeof kernel);
  return byKernel_.emplace(std::pair(&tree, kernel), lowerTree(terms_, tree, kOnTask, kernel)).first->second;
}

ir::ExprId Lowering::groupWorkspace(const Kernel& kernel) {
  const auto found = byKernel_.find({nullptr, kernel});
  if (found != byKernel_.end()) return found->second;
  checkFootprint(sizeof kernel);
  return byKernel_.emplace(std::pair(nullptr, kernel), groupMemberWorkspace(terms_, kernel).in(*pool_)).first->second;
}

const Lowering::ProblemType& Lowering::readProblemType(Reader& reader) {
  const auto lower = [&](Value fields) {
    checkFootprint(footprintOf(fields));
    refuseLater(fields);
    const ir::ExprId matches = pool_->named(Tree("ProblemType"), matchesType(terms_, fields).in(*pool_));
    const bool grouped = isLite(terms_.profile) && Kernel{.problemType = &fields}.typeNumber("groupedGemm") != 0;
    return ProblemType{std::move(fields), matches, grouped};
  };
  return problemTypes_.read(reader, lower).made;
}

}  // namespace predjit::frontend
