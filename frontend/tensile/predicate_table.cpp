#include "frontend/tensile/predicate_table.hpp"

#include "ir/lower.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

template <class Visit>
void forEachRow(Visit visit) {
  for (const auto table :
       {problemPredicates(), litePredicates(), hardwarePredicates(), taskPredicates(), properties()}) {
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

}  // namespace

const PredicateDef* findPredicate(std::string_view name, Profile profile, Subjects subjects) {
  const PredicateDef* found = nullptr;
  forEachRow([&](const PredicateDef& row) {
    if (row.name == name && (row.profiles & just(profile)) != 0 && (row.subjects & subjects) != 0) found = &row;
  });
  return found;
}

ir::ExprId lowerTree(const Terms& terms, const Value& tree, Subjects subjects, const Kernel& kernel) {
  const auto lowerNode = [&](const Value& node) {
    const std::string& type = node.at("type").asString();
    if (type == "AMDGPU" && (subjects & kOnHardware) != 0) return lowerTree(terms, node.at("value"), kOnHardware);
    const PredicateDef* row = findPredicate(type, terms.profile, subjects);
    if (row == nullptr) refuse(type, terms.profile, subjects);
    return ir::lowerLeaf(terms.pool(), node, [&](const Operands& in) { return row->lower(terms, {in, kernel}); });
  };
  return (subjects & kAnySubject) != 0 ? ir::lowerLogic(terms.pool(), tree, lowerNode) : lowerNode(tree);
}

ir::ExprId lowerLooseTree(const Terms& terms, const Value& tree) {
  const Value* sizes = tree.find("sizeMapping");
  if (sizes == nullptr) return lowerTree(terms, tree, kOnProblem | kOnHardware);
  const Document document("", Syntax::Msgpack, toMsgpack(*sizes));
  Reader reader(document);
  return lowerTree(terms, tree, kOnTask, {SizeMapping::read(reader), tree.find("problemType")});
}

}  // namespace predjit::frontend
