#include "frontend/tensile/predicate_table.hpp"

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
  std::vector<std::string_view> names{"And", "Or", "Not"};
  std::string help;
  forEachRow([&](const PredicateDef& row) {
    const bool inProfile = (row.profiles & just(profile)) != 0, fits = (row.subjects & subjects) != 0;
    if (inProfile && fits) names.push_back(row.name);
    if (row.name != name) return;
    if (fits) help = cat("it belongs to another dialect or release than '", nameOf(profile), "'");
    if (inProfile) help = "it tests something else than a node in this place is given";
  });
  throw Error(cat("unknown-", what), cat("no ", what, " is named '", name, help.empty() ? "'" : "' here"),
              help.empty() ? didYouMean(name, names) : help);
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
  ir::Pool& pool = terms.pool();
  const std::string& type = tree.at("type").asString();
  if ((subjects & kAnySubject) != 0) {
    if (type == "And" || type == "Or") {
      std::vector<ir::ExprId> operands;
      for (const Value& operand : tree.at("value").asList())
        operands.push_back(lowerTree(terms, operand, subjects, kernel));
      return pool.make(type == "And" ? ir::Op::And : ir::Op::Or, operands);
    }
    if (type == "Not") return pool.make(ir::Op::Not, {lowerTree(terms, tree.at("value"), subjects, kernel)});
    if (type == "AMDGPU" && (subjects & kOnHardware) != 0) return lowerTree(terms, tree.at("value"), kOnHardware);
  }

  const PredicateDef* row = findPredicate(type, terms.profile, subjects);
  if (row == nullptr) refuse(type, terms.profile, subjects);
  const Value *index = tree.find("index"), *value = tree.find("value");
  const Tree leaf(type, index != nullptr ? *index : Value(), value != nullptr ? *value : Value());
  try {
    return pool.named(leaf, row->lower(terms, {Operands(leaf), kernel}).in(pool));
  } catch (const Error& error) {
    throw Error(error.code() == "limit" ? "limit" : "bad-operand", cat(type, ": ", error.message()), error.help());
  }
}

ir::ExprId lowerLooseTree(const Terms& terms, const Value& tree) {
  const Value* sizes = tree.find("sizeMapping");
  if (sizes == nullptr) return lowerTree(terms, tree, kOnProblem | kOnHardware);
  const Document document("", Syntax::Msgpack, toMsgpack(*sizes));
  Reader reader(document);
  return lowerTree(terms, tree, kOnTask, {SizeMapping::read(reader), tree.find("problemType")});
}

}  // namespace predjit::frontend
