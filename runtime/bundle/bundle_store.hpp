// A library that is read from a bundle.
#pragma once

#include "runtime/bundle/contents.hpp"

namespace predjit::runtime::bundle {

/// Reads the header and the directory, and nothing else until a query needs it.
std::shared_ptr<Store> openBundle(const std::string& path, const LibraryOptions& options);

/// Null unless the store is a bundle's.
const Directory* directoryOf(const Store& store);

}  // namespace predjit::runtime::bundle
