#include "frontend/tensile/library_reader.hpp"

#include <algorithm>

#include "frontend/tensile/node_reader.hpp"
#include "frontend/tensile/record_index.hpp"
#include "ir/limits.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

std::vector<SolutionRecord> readSolutions(Reader& reader, Lowering& lowering, const ReadOptions& options) {
  std::vector<SolutionRecord> solutions;
  const uint32_t count = reader.beginList();
  limits::check(count, limits::kFileItems, "solutions in a file");
  while (solutions.size() < count) solutions.push_back(readSolution(reader, lowering));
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

std::string nameOfBroken(const Document& document, int32_t index) {
  return cat(document.name().substr(document.name().rfind('/') + 1), '/', index);
}

std::vector<SolutionRecord> readIndexed(Reader& reader, Lowering& lowering, const std::vector<RecordSlice>& slices,
                                        LibraryFile& file) {
  std::vector<SolutionRecord> solutions;
  solutions.reserve(slices.size());
  for (const RecordSlice& slice : slices) {
    try {
      reader.seek(slice.offset);
      const SolutionRecord solution = readSolution(reader, lowering);
      reader.blame(slice.offset);
      if (reader.offset() > slice.offset + slice.size) throw Error("bad-value", "it runs past the end of its slice");
      if (solution.index != slice.index) throw Error("bad-value", cat("it has the index ", solution.index));
      solutions.push_back(solution);
    } catch (const Error& error) {
      // Each broken record becomes a child. If there are too many for that, it is the file that is broken.
      if (file.brokenRecords.size() == limits::kFileChildren) throw;
      const Error fault(error.code(), cat("the record of solution ", slice.index, ": ", error.message()), error.help(),
                        {.file = reader.document().name(), .byte = slice.offset});
      const auto kept = file.brokenRecords.emplace(nameOfBroken(reader.document(), slice.index), fault).first;
      solutions.push_back(
          {.index = slice.index, .offset = static_cast<uint32_t>(slice.offset), .fault = &kept->second});
    }
  }
  return solutions;
}

// Takes the solutions whose records are broken out of the module, and leads their rows to children that fail.
void deferFaults(const Document& document, const std::vector<SolutionRecord>& solutions, ir::Module& module) {
  std::vector<ir::Target> targets;
  std::vector<ir::SolutionDef> sound;
  for (size_t i = 0; i < solutions.size(); ++i) {
    if (solutions[i].fault == nullptr) {
      targets.push_back({ir::Target::Kind::Solution, static_cast<uint32_t>(sound.size())});
      sound.push_back(module.solutions[i]);
    } else {
      targets.push_back({ir::Target::Kind::Child, static_cast<uint32_t>(module.children.size())});
      module.children.push_back(nameOfBroken(document, solutions[i].index));
    }
  }
  module.solutions = std::move(sound);
  for (ir::Node& node : module.nodes) {
    for (ir::Row& row : node.rows) {
      if (row.target.kind != ir::Target::Kind::Solution) continue;
      row.target = targets[row.target.id];
      if (row.target.kind == ir::Target::Kind::Child) row.when = ir::kTrue;
    }
  }
}

LibraryFile read(Reader& reader, Lowering& lowering, const ReadOptions& options) {
  const auto notALibrary = [](std::string_view why) {
    return Error("not-a-library", cat("this is not a Tensile library: ", why));
  };
  if (!reader.atNamedValues()) throw notALibrary("it does not start with a map of named values");
  lowering.beginFile();

  LibraryFile file{{lowering.pool()}, {}};
  std::optional<std::vector<SolutionRecord>> solutions;
  std::optional<uint64_t> postponed;
  const auto readTree = [&] { NodeReader(reader, lowering, options, *solutions, file.module).readRoot(); };
  bool hasVersion = false;
  reader.entries([&](std::string_view key) {
    hasVersion = hasVersion || key == "format_version";
    if (key != "solutions" && key != "library") return false;
    if (key == "solutions" ? solutions.has_value() : postponed || !file.module.nodes.empty()) {
      throw Error("bad-value", cat("the key '", key, "' comes twice"));
    }
    if (key == "solutions") {
      solutions = readSolutions(reader, lowering, options);
    } else if (solutions && !hasVersion) {
      readTree();
    } else {
      postponed = reader.offset();  // The tree refers to the solutions, which come after it here.
      return false;
    }
    return true;
  });
  if (const auto slices = hasVersion ? readRecordIndex(reader) : std::nullopt) {
    if (!file.module.nodes.empty())
      throw Error("bad-value", "a file of format_version 2 cannot have the key 'solutions'");
    solutions = readIndexed(reader, lowering, *slices, file);
  }
  reader.blame(0);
  if (!solutions) throw notALibrary("it has no key 'solutions'");
  if (postponed) {
    reader.seek(*postponed);
    readTree();
  }
  reader.blame(0);
  if (file.module.nodes.empty()) throw notALibrary("it has no key 'library'");
  file.recordOffsets.reserve(solutions->size());
  for (const SolutionRecord& solution : *solutions) {
    if (solution.fault == nullptr) file.recordOffsets.push_back(solution.offset);
  }
  if (!file.brokenRecords.empty()) deferFaults(reader.document(), *solutions, file.module);
  ir::verify(file.module);
  return file;
}

}  // namespace

LibraryFile readLibraryFile(const Document& document, Lowering& lowering, const ReadOptions& options) {
  Reader reader(document);
  return reader.located([&] { return read(reader, lowering, options); });
}

}  // namespace predjit::frontend
