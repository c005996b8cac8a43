// What the page of `predjit map` shows: the winner at each point of a grid of sizes.
#pragma once

#include <map>
#include <set>

#include "runtime/explain/inquiry.hpp"
#include "tools/workload_options.hpp"

namespace predjit::tools {

/// One picture: every m and n, at one k and batch count.
struct Slice {
  uint64_t k, batch;
  auto operator<=>(const Slice&) const = default;
};

/// A distinct problem of the workload.
struct Shape {
  Problem problem;
  uint64_t calls = 0;
};

/// `problem` with other sizes, and packed matrices.
Problem resized(Problem problem, uint64_t m, uint64_t n, Slice slice);

/// From `least` to `most`, which are powers of two, with `steps` evenly spaced sizes in each doubling.
std::vector<uint64_t> gridSizes(uint64_t least, uint64_t most, uint64_t steps);

class MapData {
 public:
  /// All but the sizes of each query are those of `model`.
  MapData(const Selector& selector, workload::Entry model, std::vector<uint64_t> sizes)
      : selector_(selector), model_(std::move(model)), sizes_(std::move(sizes)) {}

  void addSlice(Slice slice, const std::vector<Shape>& shapes);
  /// The members of the object that tools/map_page.html reads.
  [[nodiscard]] Value::Map finish() &&;

 private:
  using Tables = std::set<std::pair<uint32_t, uint32_t>>;  // Files and nodes.
  struct Point {
    int64_t kernel = -1;  // A position in `kernels_`.
    runtime::Match match{};
  };

  Point ask(const Problem& problem, Tables* tables = nullptr);
  Value::List tunedPoints(Slice slice, const Tables& tables);

  const Selector& selector_;
  workload::Entry model_;
  std::vector<uint64_t> sizes_;
  Answer answer_;
  std::map<Solution, int64_t> positions_;
  Value::List kernels_, slices_;
};

}  // namespace predjit::tools
