#include "analysis/diff/catalog.hpp"

#include "analysis/diff/diff.hpp"
#include "runtime/store.hpp"

namespace predjit::analysis {

Catalog catalogOf(const Library& library, const Progress& progress) {
  runtime::Store& store = *library.store();
  Catalog catalog;
  for (uint32_t file = 0; file < store.fileCount(); ++file) {
    if (progress) progress(file, store.fileCount());
    for (const int32_t index : store.indicesOf(file)) {
      catalog[kernelNameOf(library, {index, file})].push_back({index, file});
    }
  }
  return catalog;
}

}  // namespace predjit::analysis
