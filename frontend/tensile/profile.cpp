#include "frontend/tensile/profile.hpp"

#include <algorithm>
#include <unordered_set>

#include "frontend/format/reader.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {
namespace {

constexpr std::string_view kNames[] = {"tensile",         "tensilelite",    "tensilelite7",    "tensilelite7.1",
                                       "tensilelite7.1+", "tensilelite7.x", "tensilelite7.x+", "tensilelite10.2"};

constexpr uint32_t kCommonArchs[] = {80003,  90000,  90006,  90008,  90010,  90402, 100100,
                                     100101, 100102, 100300, 110000, 110001, 110002};
constexpr uint32_t kLiteArchs[] = {90400, 90401, 110003, 110500, 110501, 120000, 120001};
constexpr uint32_t kGfx950 = 90500;

// Gathers the first row's predicate at each level of the tree. That reaches a TypesEqual without reading the rest.
void addFirstPath(Reader& reader, Evidence& evidence) {
  for (uint32_t depth = 0; depth < limits::kNodeDepth; ++depth) {
    const uint64_t node = reader.offset();
    std::string_view key;
    for (uint32_t size = reader.beginMap(); size > 0 && (key = reader.key()) != "rows" && key != "map"; --size) {
      key = {};
      reader.skip();
    }
    if (key == "map" && reader.beginMap() > 0) {
      reader.key();
      continue;
    }
    if (key != "rows" || reader.beginList() == 0) return reader.seek(node);
    const uint64_t row = reader.offset();
    if (reader.findKey("predicate")) evidence.add(reader.value());
    reader.seek(row);
    if (!reader.findKey("library")) return;
  }
}

// Goes only where predicates can be, and takes each distinct one once.
void addPredicates(Reader& reader, Evidence& evidence, std::unordered_set<size_t>& seen, uint32_t depth) {
  limits::check(depth, limits::kNesting, "levels of nesting");
  const auto descend = [&] { addPredicates(reader, evidence, seen, depth + 1); };
  reader.entries([&](std::string_view key) {
    if (key == "predicate" || key == "problemPredicate") {
      const std::string_view bytes = reader.raw();
      if (seen.insert(std::hash<std::string_view>()(bytes)).second) evidence.add(decode(bytes));
    } else if (key == "solutions" || key == "rows") {
      reader.elements(descend);
    } else if (key == "map") {
      reader.entries([&](std::string_view /*operation*/) { return descend(), true; });
    } else if (key == "library") {
      descend();
    } else {
      return false;
    }
    return true;
  });
}

}  // namespace

std::string_view nameOf(Profile profile) { return kNames[static_cast<int>(profile)]; }

Profile profileNamed(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found != std::end(kNames)) return static_cast<Profile>(found - kNames);
  std::string names;
  for (const std::string_view each : kNames) names += cat(names.empty() ? "use one of " : ", ", each);
  throw Error("unknown-profile", cat("no dialect or profile is named '", name, "'"), names);
}

bool knowsArch(Profile profile, uint32_t arch) {
  if (std::ranges::count(kCommonArchs, arch) != 0) return true;
  if (arch == kGfx950) return profile >= Profile::Lite70;
  return isLite(profile) && std::ranges::count(kLiteArchs, arch) != 0;
}

void Evidence::add(const Value& value) {
  if (value.isList()) {
    for (const Value& element : value.asList()) add(element);
  }
  if (!value.isMap()) return;
  for (const auto& [key, element] : value.asMap()) add(element);

  tasks_ = tasks_ || value.find("taskPredicate") != nullptr;
  liteKeys_ = liteKeys_ || value.find("kernelName") != nullptr || value.find("transA") != nullptr;
  const Value *type = value.find("type"), *operand = value.find("value");
  if (type == nullptr || !type->isString()) return;
  const std::string& name = type->asString();
  if (name == "TypesEqual" && operand != nullptr && operand->isList()) {
    (operand->asList().size() > 4 ? lite_ : fourTypes_) = true;
  }
  const auto in = [&](Profile profile) { return findPredicate(name, profile, kAnySubject) != nullptr; };
  if (!in(Profile::Tensile) && in(Profile::Lite70)) {
    lite_ = true;
    tasks_ = tasks_ || !in(Profile::Lite64);
  }
  if (!in(Profile::Tensile) && !in(Profile::Lite70) && in(Profile::Lite102)) lite_ = later_ = true;
}

bool Evidence::addFile(const Document& document) {
  Reader reader(document);
  return reader.located([&] {
    if (!reader.atMap()) return false;  // Loading it will say what is wrong.
    if (reader.findKey("solutions") && reader.beginList() > 0) {
      add(reader.value());
      return true;
    }
    reader.seek(0);
    if (reader.findKey("library")) addFirstPath(reader, *this);
    return false;
  });
}

bool Evidence::addWholeFile(const Document& document) {
  const Profile before = verdict();
  Reader reader(document);
  try {
    std::unordered_set<size_t> seen;
    addPredicates(reader, *this, seen, 0);
  } catch (const Error&) {
    return verdict() != before;  // What came before the fault still counts.
  }
  return verdict() != before;
}

Profile Evidence::verdict() const {
  if (!lite_ && (fourTypes_ || !liteKeys_)) return Profile::Tensile;
  return later_ ? Profile::Since71 : tasks_ ? Profile::Lite70 : Profile::Lite64;
}

}  // namespace predjit::frontend
