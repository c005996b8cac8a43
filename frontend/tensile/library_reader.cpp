#include "frontend/tensile/library_reader.hpp"

#include <algorithm>

#include "frontend/tensile/node_reader.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

std::vector<SolutionRecord> readSolutions(Reader& reader, Lowering& lowering, const ReadOptions& options) {
  std::vector<SolutionRecord> solutions;
  reader.elements([&] { solutions.push_back(readSolution(reader, lowering)); });
  std::ranges::sort(solutions, {},
                    [](const SolutionRecord& solution) { return std::pair(solution.index, ~solution.offset); });
  const auto repeats = [&](const SolutionRecord& kept, const SolutionRecord& dropped) {
    if (kept.index == dropped.index && options.faults != nullptr) {
      options.faults->emplace_back("duplicate-index", cat("two solutions have the index ", kept.index), "",
                                   Place{.file = reader.document().name(), .byte = kept.offset});
    }
    return kept.index == dropped.index;
  };
  solutions.erase(std::unique(solutions.begin(), solutions.end(), repeats), solutions.end());
  return solutions;
}

LibraryFile read(Reader& reader, Lowering& lowering, const ReadOptions& options) {
  const auto notALibrary = [](std::string_view why) {
    return Error("not-a-library", cat("this is not a Tensile library: ", why));
  };
  if (!reader.atMap()) throw notALibrary("it does not start with a map");

  LibraryFile file{{lowering.pool()}, {}};
  std::optional<std::vector<SolutionRecord>> solutions;
  std::optional<uint64_t> postponed;
  const auto readTree = [&] { NodeReader(reader, lowering, options, *solutions, file.module).readRoot(); };
  reader.entries([&](std::string_view key) {
    if (key != "solutions" && key != "library") return false;
    if (key == "solutions" ? solutions.has_value() : postponed || !file.module.nodes.empty()) {
      throw Error("bad-value", cat("the key '", key, "' comes twice"));
    }
    if (key == "solutions") {
      solutions = readSolutions(reader, lowering, options);
    } else if (solutions) {
      readTree();
    } else {
      postponed = reader.offset();  // The tree refers to the solutions, which come after it here.
      return false;
    }
    return true;
  });
  if (!solutions) throw notALibrary("it has no key 'solutions'");
  if (postponed) {
    reader.seek(*postponed);
    readTree();
  }
  reader.blame(0);
  if (file.module.nodes.empty()) throw notALibrary("it has no key 'library'");
  file.recordOffsets.reserve(solutions->size());
  for (const SolutionRecord& solution : *solutions) file.recordOffsets.push_back(solution.offset);
  ir::verify(file.module);
  return file;
}

}  // namespace

LibraryFile readLibraryFile(const Document& document, Lowering& lowering, const ReadOptions& options) {
  Reader reader(document);
  return reader.located([&] { return read(reader, lowering, options); });
}

}  // namespace predjit::frontend
