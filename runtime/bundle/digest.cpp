// The digest by which a bundle knows the files that it was compiled from.
#include "predjit/bundle.hpp"
#include "runtime/bundle/bundle_store.hpp"
#include "runtime/bundle/hash.hpp"

namespace predjit {

std::string sourceDigest(const Library& library) {
  runtime::Store& store = *library.store();
  if (const runtime::bundle::Directory* directory = runtime::bundle::directoryOf(store)) return directory->sourceDigest;
  library.loadAll();
  // By name, as the order of the files can depend on which was read first.
  std::map<std::string, std::string> digests;
  for (uint32_t file = 0; file < store.fileCount(); ++file)
    digests[store.nameOf(file)] = runtime::bundle::digestOf(frontend::File(store.pathOf(file)));
  std::string all;
  for (const auto& [name, digest] : digests) all += cat(name, '\0', digest);
  return runtime::bundle::digestOf(all);
}

bool isStale(const std::string& bundle, const Library& sources) {
  return inspectBundle(bundle).sourceDigest != sourceDigest(sources);
}

}  // namespace predjit
