// The faults that need no reasoning: files that cannot be read, and indices.
#include <algorithm>

#include "analysis/check/inspection.hpp"
#include "ir/limits.hpp"

namespace predjit::analysis {
namespace {

constexpr Fault kMissingChild{"missing-child", Severity::Error,
                              "a placeholder names a file that is not there; the _fallback files must be copied too"};
constexpr Fault kUnreadableChild{"unreadable-child", Severity::Error, "a placeholder names a file that cannot be read"};
constexpr Fault kPlaceholderLoop{"placeholder-loop", Severity::Error,
                                 "placeholders lead in a circle, or further than a query follows them"};
constexpr Fault kDangling{"dangling-index", Severity::Error, "a row names a solution that its file does not hold"};
constexpr Fault kDuplicate{"duplicate-index", Severity::Error,
                           "two solutions have one index, so a caller may get the wrong kernel"};
constexpr Fault kUnreferenced{"unreferenced-solution", Severity::Warning, "no row leads to a solution"};

// The node of `file` that has a placeholder for `child`.
void locatePlaceholder(const runtime::Loaded& file, uint32_t child, Case& found) {
  for (uint32_t id = 0; id < file.module.nodes.size(); ++id) {
    const ir::Node& node = file.module.nodes[id];
    for (uint32_t row = 0; row < node.rows.size(); ++row) {
      const ir::Target target = node.rows[row].target;
      if (target.kind != ir::Target::Kind::Child || file.children[target.id] != child) continue;
      found.detail += cat(" (named by row ", row, " of node ", id, ')');
      return;
    }
  }
}

void reportUnread(Inspection& inspection, uint32_t file, const Error& error) {
  const bool missing = error.code() == "missing-child";
  Case found = inspection.atFile(file);
  const Place& place = error.place();
  found.detail = missing ? "no such file" : cat(error.code(), ": ", error.message());
  if (!place.path.empty()) found.detail += " at " + place.path;
  if (place.line != 0) found.detail += cat(" on line ", place.line);
  const auto namer = std::ranges::find_if(inspection.files, [&](const runtime::Loaded* each) {
    return each != nullptr && std::ranges::count(each->children, file) != 0;
  });
  if (namer != inspection.files.end()) locatePlaceholder(**namer, file, found);
  inspection.report(missing ? kMissingChild : kUnreadableChild, std::move(found));
}

void reportIndexFaults(Inspection& inspection, uint32_t file) {
  for (const Error& fault : inspection.takeIndexFaults()) {
    Case found = inspection.atFile(file);
    found.id += " / " + fault.message();
    found.detail = fault.message();
    if (!fault.place().path.empty()) found.detail += " at " + fault.place().path;
    inspection.report(fault.code() == kDangling.code ? kDangling : kDuplicate, std::move(found));
  }
}

void reportUnreferenced(Inspection& inspection, uint32_t file) {
  const ir::Module& module = inspection.files[file]->module;
  std::vector<bool> named(module.solutions.size());
  for (const ir::Node& node : module.nodes) {
    for (const ir::Row& row : node.rows) {
      if (row.target.kind == ir::Target::Kind::Solution) named[row.target.id] = true;
    }
  }
  for (uint32_t position = 0; position < named.size(); ++position) {
    if (!named[position]) inspection.report(kUnreferenced, inspection.atSolution(file, position));
  }
}

}  // namespace

void readFiles(Inspection& inspection) {
  runtime::Store& store = *inspection.store();
  std::unordered_map<int32_t, uint32_t> fileOfIndex;
  for (uint32_t file = 0; file < store.fileCount(); ++file) {
    inspection.advance("files", file, store.fileCount());
    inspection.files.push_back(nullptr);
    try {
      inspection.files[file] = &store.load(file);
    } catch (const Error& error) {
      if (file == 0) throw;
      reportUnread(inspection, file, error);
    }
    reportIndexFaults(inspection, file);
    if (inspection.files[file] == nullptr) continue;
    reportUnreferenced(inspection, file);
    const std::vector<int32_t>& indices = inspection.files[file]->indices;
    for (uint32_t position = 0; position < indices.size(); ++position) {
      const auto [first, isNew] = fileOfIndex.try_emplace(indices[position], file);
      if (isNew) continue;
      Case found = inspection.atSolution(file, position);
      found.detail = cat("it is also the index of ", inspection.nameOf({indices[position], first->second}), " in ",
                         inspection.atFile(first->second).file);
      inspection.report(kDuplicate, std::move(found));
    }
  }
  for (const auto& [file, fault] : store.placeholderFaults()) {
    Case found = inspection.atFile(file);
    found.detail = fault.message();
    inspection.report(kPlaceholderLoop, std::move(found));
  }
}

}  // namespace predjit::analysis
