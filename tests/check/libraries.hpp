// Small libraries in upstream's form, as YAML in flow style.
#pragma once

#include <string>
#include <vector>

#include "ir/strings.hpp"

namespace predjit::test {

using Texts = std::vector<std::string>;

inline std::string listOf(const Texts& items) {
  std::string text = "[";
  for (const std::string& item : items) text += cat(text.size() == 1 ? "" : ", ", item);
  return text + ']';
}

inline std::string leaf(std::string_view type) { return cat("{type: ", type, '}'); }
inline std::string leaf(std::string_view type, std::string_view value) {
  return cat("{type: ", type, ", value: ", value, '}');
}
/// `index` is 0 for m, 1 for n, 2 for the batch and 3 for k.
inline std::string onSize(std::string_view type, int index, uint64_t value) {
  return cat("{type: ", type, ", index: ", index, ", value: ", value, '}');
}
inline std::string allOf(const Texts& predicates) { return leaf("And", listOf(predicates)); }
inline std::string xcc(int count) { return leaf("WorkgroupMappingXCCCheck", cat('[', count, ", -1]")); }
inline std::string gpu(std::string_view arch, int cuCount = 0) {
  const std::string processor = leaf("Processor", arch);
  return leaf("AMDGPU", cuCount == 0 ? processor : allOf({processor, leaf("CUCount", cat(cuCount))}));
}

inline const std::string kAlways = leaf("TruePred");
inline const std::string kNN = "Contraction_l_Ailk_Bljk_Cijk_Dijk", kNT = "Contraction_l_Ailk_Bjlk_Cijk_Dijk",
                         kTN = "Contraction_l_Alik_Bljk_Cijk_Dijk", kTT = "Contraction_l_Alik_Bjlk_Cijk_Dijk";
/// Five types make a library hipBLASLt's, and four rocBLAS's.
inline const std::string kHalf = leaf("TypesEqual", "[Half, Half, Half, Half, Half]"),
                         kRocblasFloat = leaf("TypesEqual", "[Float, Float, Float, Float]");

struct Kernel {
  int index;
  Texts predicates{};
  std::string name = cat("kernel", index);
  std::string types = kHalf, hardware = kAlways, problemType = "{}";

  [[nodiscard]] std::string text() const {
    Texts all = predicates;
    all.push_back(types);
    return cat("{index: ", index, ", name: ", name, ", hardwarePredicate: ", hardware,
               ", problemPredicate: ", allOf(all), ", problemType: ", problemType, '}');
  }
};

inline std::string fileOf(const std::vector<Kernel>& kernels, std::string_view root) {
  Texts records;
  for (const Kernel& kernel : kernels) records.push_back(kernel.text());
  return cat("solutions: ", listOf(records), "\nlibrary: ", root, '\n');
}

struct Entry {
  int index;
  int m = 128, speed = 0;
};

/// Each key is [m, 128, 1, 128].
inline std::string table(std::string_view distance, const std::vector<Entry>& entries) {
  Texts rows;
  for (const Entry& each : entries) {
    rows.push_back(cat("{key: [", each.m, ", 128, 1, 128], index: ", each.index, ", speed: ", each.speed, '}'));
  }
  Texts properties;
  for (const char* type : {"FreeSizeA", "FreeSizeB", "BatchSize", "BoundSize"})
    properties.push_back(cat("{type: ", type, ", index: 0}"));
  return cat("{type: Matching, distance: ", distance, ", properties: ", listOf(properties), ", table: ", listOf(rows),
             '}');
}

inline std::string nearest(int index) { return table("Euclidean", {{index}}); }
inline std::string child(std::string_view name) { return leaf("Placeholder", name); }

using Rows = std::vector<std::pair<std::string, std::string>>;
inline std::string rowsOf(std::string_view type, const Rows& rows) {
  Texts texts;
  for (const auto& [predicate, library] : rows)
    texts.push_back(cat("{predicate: ", predicate, ", library: ", library, '}'));
  return cat("{type: ", type, ", rows: ", listOf(texts), '}');
}
inline std::string byDevice(const Rows& rows) { return rowsOf("Hardware", rows); }
inline std::string byProblem(const Rows& rows) { return rowsOf("Problem", rows); }
inline std::string byOperation(const Rows& rows) {
  std::string map;
  for (const auto& [operation, library] : rows) map += cat(map.empty() ? "" : ", ", operation, ": ", library);
  return cat("{type: ProblemMap, property: {type: OperationIdentifier}, map: {", map, "}}");
}

}  // namespace predjit::test
