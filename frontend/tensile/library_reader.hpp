// Reads one library file, a master or a child, into a module.
#pragma once

#include "frontend/tensile/lowering.hpp"
#include "ir/module.hpp"

namespace predjit::frontend {

/// The distances that a table may name. The latest release has them all.
std::vector<std::string_view> distanceNames(Profile profile = Profile::Lite102);

struct ReadOptions {
  /// If not empty, the distance that replaces every table's own.
  std::string distance{};
  /// If set, a solution index that dangles or repeats is noted here and reading goes on. Otherwise the first is an
  /// error, and of repeated indices the last counts, as they do upstream.
  std::vector<Error>* faults = nullptr;
  /// What a Placeholder would call the file that is being read.
  std::string ownName{};
};

struct LibraryFile {
  ir::Module module;
  std::vector<uint32_t> recordOffsets;  ///< Where each of the module's solutions has its record in the document.
  /// The indexed records that could not be read, by a name that no file can have. A row that would yield one leads to
  /// the child of that name instead, so that only the queries that get there fail.
  std::map<std::string, Error> brokenRecords{};
};

/// Throws an Error with the place of the first fault.
LibraryFile readLibraryFile(const Document& document, Lowering& lowering, const ReadOptions& options = {});

}  // namespace predjit::frontend
