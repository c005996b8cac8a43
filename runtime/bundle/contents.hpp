// What a bundle's sections hold. The directory and the entries are msgpack maps, so a later release can add keys.
#pragma once

#include <array>

#include "frontend/gemm/context.hpp"
#include "jit/program.hpp"
#include "predjit/device.hpp"
#include "runtime/bundle/archive.hpp"
#include "runtime/store.hpp"

namespace predjit::runtime::bundle {

/// A hash of the sources that this library was built from, and the kind of processor. The build generates it.
/// Plans, their code and StoredPlan are laid out as those sources have it, and mean nothing to any other build.
extern const char* const kBuildStamp;

struct Directory {
  std::string release{}, buildStamp{}, sourceDigest{};
  Store::Description library{};  ///< Without its path.
  std::string distance{};        ///< That replaced every table's own, if one did.
  std::string overrides{};       ///< The text of the override file that was compiled in, if one was.
  Device device{};
  jit::Cpu cpu = jit::Cpu::Baseline;
  std::string omission{};  ///< Why some plans could not be made, if so.
  bool hasCode = false;
  uint64_t solutions = 0;
  std::string names{};  ///< Of the files, each ended by a zero byte.
  std::vector<Section> entries{};

  [[nodiscard]] std::string encode() const;
  static Directory decode(std::string_view bytes);
};

/// A plan for one query, in any context that has these values in the bytes that the mask covers.
struct StoredPlan {
  using Bytes = std::array<uint8_t, (sizeof(frontend::Context) + 7) / 8 * 8>;
  Section data{}, image{}, entries{};
  uint64_t query = 0;
  Bytes mask{}, values{};

  [[nodiscard]] bool serves(Query wanted, const frontend::Context& context) const;
};

/// One of the library's files.
struct Entry {
  Section ir{}, indices{};
  std::vector<Section> recordBlocks{};
  std::vector<uint32_t> blockStarts{};  ///< The position of each block's first record.
  std::vector<StoredPlan> plans{};
  std::string profile{};  ///< Empty if it is the library's.

  [[nodiscard]] std::string encode() const;
  static Entry decode(std::string_view bytes, bool withPlans);
};

}  // namespace predjit::runtime::bundle
