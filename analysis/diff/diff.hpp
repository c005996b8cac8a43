// Which problems get another kernel from one selector than from another. docs/diff.md describes it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/progress.hpp"
#include "frontend/workload/entry.hpp"
#include "predjit/selector.hpp"

namespace predjit::analysis {

enum class Change : uint8_t { Changed, Lost, Gained };
std::string_view nameOf(Change change);

struct Difference {
  struct Pick {
    int32_t index = -1;   ///< Negative if there is no solution.
    uint32_t name = 0;    ///< A position in Diff::names.
    uint32_t device = 0;  ///< A position in Diff::devices.
  };
  Change change;
  Pick before, after;
  std::vector<Problem> problems;  ///< One, or the members of a group; as they are filled for the old side.
  bool grouped = false;
  uint64_t calls = 0;  ///< Of all its entries.
};

struct Diff {
  struct Entry {
    uint32_t difference;
    uint64_t line;  ///< 0 for a tuned size.
    uint64_t calls;
  };
  std::vector<Difference> differences;  ///< Each distinct problem once, in the order in which they first came.
  std::vector<Entry> entries;           ///< Every entry that differs, in order.
  std::vector<std::string> names;
  std::vector<Device> devices;
  uint64_t comparedEntries = 0, comparedCalls = 0;
};

/// What a kernel is known by: its record's `name` or, in a library that has no names, its index.
std::string kernelNameOf(const Library& library, Solution solution);

/// An entry of a workload, as it is filled for one side, and that side's selector for it.
struct Asked {
  const workload::Entry* entry = nullptr;  ///< Null at the end.
  const Selector* selector = nullptr;      ///< It must stay where it is until the comparison ends.
};
using Source = std::function<Asked()>;

/// The two sources read the same workload. A line that only one of them gives is passed over.
Diff diffWorkload(const Source& before, const Source& after);

struct SelectorPair {
  const Selector *before, *after;
};
/// Over the sizes in the tables that each pair's two devices reach. Each counts as one call. Without `workspace`,
/// problems have what the BLAS library usually offers.
Diff diffTunedSizes(std::span<const SelectorPair> pairs, std::optional<uint64_t> workspace = {},
                    const Progress& progress = {});

}  // namespace predjit::analysis
