// A library that is read from upstream's own files.
#pragma once

#include "runtime/store.hpp"

namespace predjit::runtime {

/// `master` is a file. If `faults` is given, dangling and repeated indices are added to it and do not stop the reading.
std::shared_ptr<Store> openFiles(const std::string& master, const LibraryOptions& options,
                                 std::vector<Error>* faults = nullptr);

/// The distance that is to replace every table's own, from the options or else TENSILE_METRIC. Empty if none is.
std::string distanceFor(const LibraryOptions& options);

/// The same, but `master` may also be a bundle or text IR.
std::shared_ptr<Store> openStore(const std::string& master, const LibraryOptions& options,
                                 std::vector<Error>* faults = nullptr);
/// The same, but a bundle is first checked whole. A dispatcher checks only the parts that it reads.
std::shared_ptr<Store> openVerified(const std::string& master, const LibraryOptions& options,
                                    std::vector<Error>* faults = nullptr);

}  // namespace predjit::runtime
