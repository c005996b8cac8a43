// Bundles: a library compiled ahead of time into one file, which Library::open takes in its place.
// A bundle holds machine code. Trust it as you would a shared library.
#pragma once

#include <functional>
#include <string>

#include "predjit/device.hpp"
#include "predjit/library.hpp"
#include "predjit/options.hpp"

namespace predjit {

struct BundleOptions {
  /// What is set here is compiled in, and a device that differs in it is refused. The rest stays a run-time input.
  Device device{};
  LibraryOptions library{};
  /// The switches to compile for, and the instructions that the code may use, whether or not this processor has them.
  Options options{.isa = Isa::Avx2};
  /// Called before each of the library's files, and at the end. An exception from it stops the compile.
  std::function<void(uint32_t done, uint32_t total)> progress{};
};

struct BundleInfo {
  uint32_t formatVersion = 0;
  std::string release{};       ///< Of the predjit that wrote it.
  std::string sourceDigest{};  ///< See `sourceDigest`.
  Device device{};             ///< As it was given to `compileBundle`.
  uint32_t files = 0;
  uint64_t solutions = 0, bytes = 0;
  /// Whether it has code, from a predjit that was built from the same sources as this one.
  bool hasCurrentCode = false;
  /// Why some or all of it must run from its IR in this process. Empty if its code serves.
  std::string fallback{};
};

/// Replaces `bundle` atomically. The same inputs give the same bytes. `library` may itself be a bundle.
/// Without the JIT module the bundle gets no code, and `fallback` says so.
PREDJIT_API BundleInfo compileBundle(const std::string& library, const std::string& bundle,
                                     const BundleOptions& options = {});

/// Whether the file starts as a bundle does. Its name does not matter.
PREDJIT_API bool isBundle(const std::string& path);
/// Reads only the bundle's directory.
PREDJIT_API BundleInfo inspectBundle(const std::string& path);
/// Reads all of it, and throws an Error if any byte is damaged. Opening checks each part only as it is first used.
PREDJIT_API void verifyBundle(const std::string& path);

/// 32 hexadecimal digits from the names and contents of the library's files, all of which it reads.
/// For a bundle, it is the digest of the library that was compiled.
PREDJIT_API std::string sourceDigest(const Library& library);
/// Whether `bundle` was compiled from anything but these files as they are now.
PREDJIT_API bool isStale(const std::string& bundle, const Library& sources);

}  // namespace predjit
