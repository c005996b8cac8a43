#include "tests/diff/libraries.hpp"

#include <map>

#include "frontend/format/document.hpp"
#include "ir/strings.hpp"

namespace predjit::test {

std::string writeLibrary(const Scratch& folder, Dialect dialect, const std::vector<TunedKernel>& kernels) {
  const bool lite = dialect == Dialect::Hipblaslt;
  const std::string gfx942 = "{type: Processor, value: gfx942}";
  std::string child = "solutions:\n";
  std::map<int, std::string, std::greater<>> tables;
  for (const TunedKernel& kernel : kernels) {
    child +=
        cat("- {index: ", kernel.index, ", name: ", kernel.name, ", ", kernel.extras,
            " hardwarePredicate: {type: TruePred}, problemType: {aType: Half, bType: Half, cType: Half, dType: Half,"
            " computeType: Float, highPrecisionAccumulate: true}, problemPredicate: {type: And, value: ["
            "{type: OperationIdentifierEqual, value: Contraction_l_Ailk_Bljk_Cijk_Dijk},"
            " {type: HighPrecisionAccumulate, value: true}, {type: TypesEqual, value: [Half, Half, Half, Half",
            lite ? ", Half" : "", "]}", kernel.test.empty() ? "" : ", ", kernel.test, "]}}\n");
    if (kernel.m != 0) tables[kernel.cuCount] += cat("{key: [", kernel.m, ", 64, 64], index: ", kernel.index, "},");
  }
  child += "library: {type: Hardware, rows: [";
  std::string master = "solutions: []\nlibrary: {type: Hardware, rows: [";
  for (const auto& [cuCount, entries] : tables) {
    const std::string device =
        cuCount == 0 ? gfx942 : cat("{type: And, value: [", gfx942, ", {type: CUCount, value: ", cuCount, "}]}");
    const std::string row = cat("{predicate: {type: AMDGPU, value: ", device, "}, library: ");
    child += cat(row,
                 "{type: Matching, distance: Euclidean, properties: [{type: FreeSizeA, index: 0},"
                 " {type: FreeSizeB, index: 0}, {type: BoundSize, index: 0}], table: [",
                 entries, "]}},");
    master += cat(row, "{type: Placeholder, value: Child}},");
  }
  folder.write("Child.yaml", child + "]}\n");
  return folder.write("TensileLibrary_lazy_gfx942.yaml", master + "]}\n");
}

Problem halfProblem(uint64_t m, uint64_t k) {
  return packedProblem(Transpose::N, Transpose::N, m, 64, k, DataType::Half, DataType::Half, DataType::Float);
}

std::string hipblasltRow(int m, int index, int k, const std::string& compute) {
  return cat("    N,N,0,1,", m, ",64,", k, ",1,", m, ",0,0,", k, ",0,", m, ",0,", m, ",0,f16_r,f16_r,f16_r,f16_r,",
             compute, ",0,0,0,0,0,none,0,f16_r,0,912.5,31.25,8.125,", index, ",gfx942:sramecc+:xnack-,304\n");
}

std::string rocblasRow(int m, int written, const std::string& beta, int k) {
  return cat("N,N,", m, ",64,1,", k, ",1,", beta, ',', m, ',', k, ',', m, ",f16_r,f16_r,f32_r,", written, '\n');
}

std::vector<Value> jsonLines(const std::string& text) {
  std::vector<Value> lines;
  frontend::forEachJsonLine("stdout", text, [&](const Value& line) { lines.push_back(line); });
  return lines;
}

std::string picksIn(const Outcome& outcome) {
  std::string picks;
  for (const Value& line : jsonLines(outcome.out)) picks += line.at("solutions").json();
  return picks;
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace predjit::test
