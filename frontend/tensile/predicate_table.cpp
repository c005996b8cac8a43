#include "frontend/tensile/predicate_table.hpp"

#include <algorithm>

#include "ir/footprint.hpp"
#include "ir/limits.hpp"
#include "ir/lower.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

template <class Visit>
void forEachRow(Visit visit) {
  for (const auto table : {problemPredicates(), litePredicates(), olderPredicates(), laterPredicates(),
                           hardwarePredicates(), taskPredicates(), properties()}) {
    for (const PredicateDef& row : table) visit(row);
  }
}

[[noreturn]] void refuse(const std::string& name, Profile profile, Subjects subjects) {
  const std::string_view what = (subjects & kAnySubject) != 0 ? "predicate" : "property";
  std::vector<std::string_view> names;
  std::string help;
  forEachRow([&](const PredicateDef& row) {
    const bool inProfile = (row.profiles & just(profile)) != 0, fits = (row.subjects & subjects) != 0;
    if (inProfile && fits) names.push_back(row.name);
    if (row.name != name) return;
    if (fits) help = cat("it belongs to another dialect or release than '", nameOf(profile), "'");
    if (inProfile) help = "it tests something else than a node in this place is given";
  });
  ir::refuseType(what, name, names, help);
}

// Each release judges the whole tree, so that a Not never turns the strictest of them into the most lenient. Only a
// conjunction is taken apart, which keeps a leaf that they all agree on a single leaf.
ir::ExprId lowerForEachRelease(const Terms& terms, const Value& tree, Subjects subjects, const Kernel& kernel) {
  ir::Pool& pool = terms.pool();
  std::vector<ir::ExprId> all;
  if (tree.at("type").asString() == "And") {
    for (const Value& operand : tree.at("value").asList())
      all.push_back(lowerForEachRelease(terms, operand, subjects, kernel));
    return pool.make(ir::Op::And, all);
  }
  for (const std::unique_ptr<const Terms>& release : terms.releases) {
    const ir::ExprId lowered = lowerTree(*release, tree, subjects, kernel);
    if (std::ranges::count(all, lowered) == 0) all.push_back(lowered);
  }
  if (all.size() == 1 || pool[all[0]].op != ir::Op::Named) return pool.junction(ir::Op::And, all);
  const Tree& label = pool[all[0]].label();
  for (ir::ExprId& leaf : all) leaf = pool[leaf].operands()[0];
  return pool.named(label, pool.make(ir::Op::And, all));
}

}  // namespace

Profiles profilesWith(std::string_view name) {
  Profiles profiles = 0;
  forEachRow([&](const PredicateDef& row) {
    if (row.name == name && (row.subjects & kAnySubject) != 0) profiles |= row.profiles;
  });
  return profiles;
}

const PredicateDef* findPredicate(std::string_view name, Profile profile, Subjects subjects) {
  const PredicateDef* found = nullptr;
  forEachRow([&](const PredicateDef& row) {
    if (row.name == name && (row.profiles & just(profile)) != 0 && (row.subjects & subjects) != 0) found = &row;
  });
  return found;
}

ir::ExprId lowerTree(const Terms& terms, const Value& tree, Subjects subjects, const Kernel& kernel) {
  if (!terms.releases.empty() && (subjects & kAnySubject) != 0)
    return lowerForEachRelease(terms, tree, subjects, kernel);
  const auto lowerNode = [&](const Value& node) {
    const std::string& type = node.at("type").asString();
    if (type == "AMDGPU" && (subjects & kOnHardware) != 0) return lowerTree(terms, node.at("value"), kOnHardware);
    const PredicateDef* row = findPredicate(type, terms.profile, subjects);
    if (row == nullptr) refuse(type, terms.profile, subjects);
    for (const Value* operand : {node.find("index"), node.find("value")}) {
      if (operand != nullptr)
        limits::check(footprintOf(*operand), limits::kOperandFootprint, "bytes of memory for a predicate's operand");
    }
    return ir::lowerLeaf(terms.pool(), node, [&](const Operands& in) { return row->lower(terms, {in, kernel}); });
  };
  return (subjects & kAnySubject) != 0 ? ir::lowerLogic(terms.pool(), tree, lowerNode) : lowerNode(tree);
}

ir::ExprId lowerLooseTree(const Terms& terms, const Value& tree) {
  const Value* sizes = tree.find("sizeMapping");
  if (sizes == nullptr) return lowerTree(terms, tree, kOnProblem | kOnHardware);
  const auto read = [](const Value& fields, auto readFrom) {
    const Document document("", Syntax::Msgpack, toMsgpack(fields));
    Reader reader(document);
    return readFrom(reader);
  };
  Kernel kernel{.sizes = read(*sizes, SizeMapping::read), .problemType = tree.find("problemType")};
  if (const Value* custom = tree.find("customKernel")) kernel.custom = read(*custom, CustomKernel::read);
  return lowerTree(terms, tree, kOnTask, kernel);
}

}  // namespace predjit::frontend
