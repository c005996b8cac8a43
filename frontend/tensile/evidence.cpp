#include "frontend/tensile/evidence.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "frontend/tensile/predicate_table.hpp"
#include "frontend/tensile/record_index.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {
namespace {

using enum Profile;

struct Mark {
  std::string_view name;
  Profile since;
};

constexpr Mark kKeys[] = {{"taskPredicate", Lite70},
                          {"nonTemporalA", Lite71},
                          {"useSFC", Lite71},
                          {"customMainLoopScheduling", Lite71},
                          {"customKernel", Lite71},
                          {"streamKForceDPOnly", Lite71},
                          {"computeInputTypeA", Lite7x},
                          {"tileProcessingStrategy", Lite102}};

// Names of activations, types and distances.
constexpr std::string_view kLaterNames[] = {"Clamp", "Drelu", "Float4", "Float6",    "BFloat6",
                                            "E8",    "E5M3",  "Int4",   "MeshBased", "Range"};

// Gathers the first row's predicate at each level of the tree. That reaches a TypesEqual without reading the rest.
void addFirstPath(Reader& reader, Evidence& evidence) {
  for (uint32_t depth = 0; depth < limits::kNodeDepth; ++depth) {
    std::string_view key;
    for (uint32_t size = reader.beginMap(); size > 0 && (key = reader.key()) != "rows" && key != "map"; --size) {
      key = {};
      reader.skip();
    }
    if (key == "map" && reader.beginMap() > 0) {
      reader.key();
      continue;
    }
    if (key != "rows" || reader.beginList() == 0) return;
    const uint64_t row = reader.offset();
    if (reader.findKey("predicate")) evidence.add(reader.value());
    reader.seek(row);
    if (!reader.findKey("library")) return;
  }
}

// Goes only where evidence can be, and decodes each distinct value once. Without `seen`, it takes only keys.
void addAll(Reader& reader, Evidence& evidence, std::unordered_set<size_t>* seen, uint32_t depth) {
  limits::check(depth, limits::kNesting, "levels of nesting");
  const auto descend = [&] { addAll(reader, evidence, seen, depth + 1); };
  reader.entries([&](std::string_view key) {
    evidence.addKey(key);
    if (key == "predicate" || key.ends_with("Predicate") || key == "problemType" || key == "distance") {
      const std::string_view bytes = reader.raw();
      if (seen != nullptr && seen->insert(std::hash<std::string_view>()(bytes)).second) evidence.add(decode(bytes));
    } else if (key == "solutions" || key == "rows") {
      reader.elements(descend);
    } else if (key == "map") {
      reader.entries([&](std::string_view /*operation*/) { return descend(), true; });
    } else if (key == "library" || key == "sizeMapping" || key == "internalArgsSupport") {
      descend();
    } else {
      return false;
    }
    return true;
  });
}

// A fault is for loading to report. What came before it still counts.
template <class Read>
bool attempt(Read read) try {
  read();
  return true;
} catch (const Error&) {
  return false;
}

// Calls `read` with the reader at each indexed record, until it returns true. It passes over broken records, but not
// more of them than loading would.
template <class Read>
bool anyIndexedRecord(Reader& reader, Read read) {
  uint32_t broken = 0;
  for (const RecordSlice& slice : readRecordIndex(reader).value_or(std::vector<RecordSlice>())) {
    bool done = false;
    reader.seek(slice.offset);
    if (!attempt([&] { done = read(); }) && ++broken > limits::kFileChildren) break;
    if (done) return true;
  }
  return false;
}

// Calls `take` with the reader at the file's first record, if it has one.
template <class Take>
bool takeFirstRecord(Reader& reader, Take take) {
  if (reader.findKey("solutions")) return reader.beginList() > 0 && (take(), true);
  return anyIndexedRecord(reader, [&] { return reader.atMap() && (take(), true); });
}

}  // namespace

void Evidence::since(Profile profile) {
  lite_ = true;
  oldest_ = std::max(oldest_, profile);
}

void Evidence::until(Profile profile) { newest_ = std::min(newest_, profile); }

void Evidence::addKey(std::string_view key) {
  liteKeys_ = liteKeys_ || key == "kernelName" || key == "transA";
  const auto* mark = std::ranges::find(kKeys, key, &Mark::name);
  // Tensile has task predicates too, so a key says nothing of the dialect.
  if (mark != std::end(kKeys)) oldest_ = std::max(oldest_, mark->since);
}

void Evidence::addPredicate(std::string_view name, const Value& operand) {
  const Profiles profiles = profilesWith(name);
  if (profiles != 0 && (profiles & kTensile) == 0) {
    since(static_cast<Profile>(std::countr_zero(profiles)));
    if ((profiles & just(Lite102)) == 0) until(static_cast<Profile>(std::bit_width(profiles) - 1));
  }

  const size_t values = operand.isList() ? operand.asList().size() : 0;
  const bool isFlag = operand.kind() == Value::Kind::Bool;
  if (name == "TypesEqual" && values > 0) {
    if (values > 4) since(values > 5 ? Lite7x : Lite61);
    if (values <= 5) until(values == 5 ? Lite71 : Lite61);
    fourTypes_ = fourTypes_ || values <= 4;
  }
  if (name == "SynchronizerSizeCheck" && values == 6) since(Lite71);
  if ((name == "WorkspaceCheck" && values == 2) || (name == "UseBias" && isFlag)) until(Lite61);
  if (name == "GlobalSplitUCheckMinK" && operand.isInteger()) until(Lite61);
  if (name == "UseScaleAB" && isFlag) until(Lite62);
}

void Evidence::add(const Value& value) {
  if (value.isString() && std::ranges::count(kLaterNames, value.asString()) != 0) oldest_ = std::max(oldest_, Lite71);
  if (value.isList()) {
    for (const Value& element : value.asList()) add(element);
  }
  if (!value.isMap()) return;
  for (const auto& [key, element] : value.asMap()) {
    addKey(key);
    if (key != "name" && key != "kernelName") add(element);
  }
  const Value *type = value.find("type"), *operand = value.find("value");
  if (type == nullptr || !type->isString()) return;
  // A tree that stands alone is a task's if it brings a solution's constants.
  if (value.find("sizeMapping") != nullptr) addKey("taskPredicate");
  operand != nullptr ? addPredicate(type->asString(), *operand) : addPredicate(type->asString(), {});
}

bool Evidence::addFile(const Document& document) {
  Reader reader(document);
  return reader.located([&] {
    if (!reader.atNamedValues()) return false;  // Loading it will say what is wrong.
    if (takeFirstRecord(reader, [&] { add(reader.value()); })) return true;
    reader.seek(0);
    if (reader.findKey("library")) addFirstPath(reader, *this);
    return false;
  });
}

void Evidence::addFirstKeys(const Document& document) {
  Reader reader(document);
  attempt([&] { takeFirstRecord(reader, [&] { addAll(reader, *this, nullptr, 0); }); });
}

bool Evidence::addWholeFile(const Document& document) {
  const Profile before = verdict();
  Reader reader(document);
  std::unordered_set<size_t> seen;
  attempt([&] {
    addAll(reader, *this, &seen, 0);
    anyIndexedRecord(reader, [&] { return addAll(reader, *this, &seen, 0), false; });
  });
  return verdict() != before;
}

// Of marks that contradict one another, the later counts, as later rules still read the older shapes.
Profile Evidence::verdict() const {
  if (!lite_ && (fourTypes_ || !liteKeys_)) return Tensile;
  if (oldest_ <= Lite64) {
    const bool is63 = install_ == Version{6, 3};
    return std::max(oldest_, std::min(newest_, is63 ? Lite63 : Lite64));
  }
  if (oldest_ == Lite70 || oldest_ == Lite102) return oldest_;
  if (oldest_ == Lite71 && (newest_ <= Lite71 || (install_ >= Version{7, 0} && install_ < Version{7, 3})))
    return Lite71;
  if (install_ >= Version{10, 2}) return Lite102;
  return oldest_ == Lite71 ? Since71 : Since7x;
}

}  // namespace predjit::frontend
