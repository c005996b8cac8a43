// TensileLite's GridBased search through a kd-tree of the table's distinct (m, n). Its pruning is not exact, so the
// tree has the shape of upstream's and is walked in the same order. Sizes are cut to 32 bits, as there.
#include <array>
#include <map>

#include "search/scratch.hpp"
#include "search/searches.hpp"
#include "search/step_grid.hpp"

namespace predjit::search {
namespace {

using Point = std::array<int32_t, 2>;

struct Cell {
  Point point;
  uint32_t first, count;  ///< Of its items.
};

struct Item {
  int32_t batch, k;
  uint32_t entry;
};

/// The middle cell of a range is the root of the tree that the range holds.
struct KdTree : BlobHeader {
  Ref<Cell> cells;
  Ref<Item> items;
  uint32_t cellCount = 0;
  Point greatest{};
  uint32_t fallsBack = 0;  ///< Whether it follows the later rules.
};

void arrange(std::span<Cell> cells, int axis, Point& greatest) {
  if (cells.empty()) return;
  std::sort(cells.begin(), cells.end(), [&](const Cell& a, const Cell& b) { return a.point[axis] < b.point[axis]; });
  greatest[axis] = std::max(greatest[axis], cells.back().point[axis]);
  arrange(cells.first(cells.size() / 2), 1 - axis, greatest);
  arrange(cells.subspan(cells.size() / 2 + 1), 1 - axis, greatest);
}

struct Neighbour {
  const Cell* cell;
  float distance;
  bool operator<(const Neighbour& other) const {
    return distance != other.distance ? distance < other.distance : cell->point < other.cell->point;
  }
};

class Neighbours {
 public:
  Neighbours(const KdTree& tree, size_t wanted)
      : tree_(tree),
        wanted_(std::min<size_t>(wanted, tree.cellCount)),
        scratch_(sizeof(Neighbour) * (wanted_ + 1)),
        heap_(scratch_.take<Neighbour>(wanted_ + 1)) {}

  /// The nearest cells that are not below `floor`, nearest first.
  std::span<const Neighbour> find(Point target, Point floor) {
    target_ = target;
    floor_ = floor;
    size_ = 0;
    visit({tree_.at(tree_.cells), tree_.cellCount}, 0);
    std::sort_heap(heap_, heap_ + size_);
    return {heap_, size_};
  }

 private:
  void visit(std::span<const Cell> cells, int axis) {
    if (cells.empty()) return;
    const Cell& cell = cells[cells.size() / 2];
    const auto gap = [&](int i) { return static_cast<uint32_t>(target_[i]) - static_cast<uint32_t>(cell.point[i]); };
    const auto real = [](uint32_t bits) { return static_cast<float>(static_cast<int32_t>(bits)); };
    if (cell.point[0] >= floor_[0] && cell.point[1] >= floor_[1]) {
      heap_[size_++] = {&cell, real(gap(0)) * real(gap(0)) + real(gap(1)) * real(gap(1))};
      std::push_heap(heap_, heap_ + size_);
      if (size_ > wanted_) std::pop_heap(heap_, heap_ + size_--);
    }
    std::span near = cells.first(cells.size() / 2), far = cells.subspan(cells.size() / 2 + 1);
    if (target_[axis] >= cell.point[axis]) std::swap(near, far);
    visit(near, 1 - axis);
    // The square wraps.
    if (size_ < wanted_ || real(gap(axis) * gap(axis)) < heap_[0].distance) visit(far, 1 - axis);
  }

  const KdTree& tree_;
  size_t wanted_, size_ = 0;
  Scratch scratch_;
  Neighbour* heap_;
  Point target_{}, floor_{};
};

// Between two of the cell's batch sizes, upstream looks at only the first entry of the greater.
const Item& chooseIn(std::span<const Item> items, int32_t batch, int64_t k) {
  const auto from = [&](int64_t least) { return std::ranges::lower_bound(items, least, {}, &Item::batch); };
  auto first = items.begin(), end = from(batch);
  if (end == items.end()) {
    first = from(items.back().batch);
  } else if (end == items.begin()) {
    // If all are greater than the query's, upstream reads out of bounds. We take the least.
    end = from(int64_t{first->batch} + 1);
  } else {
    first = from(int64_t{end->batch} - 1);
    ++end;
  }
  first = std::min(first, end - 1);
  const auto above = std::min(std::ranges::lower_bound(first, end, static_cast<int32_t>(k), {}, &Item::k), end - 1);
  return above == first || gapInK(k, above->k) < gapInK(k, above[-1].k) ? *above : above[-1];
}

uint32_t rankInTree(const Index& index, const KdTree& tree, Key key, Judge& judge, std::span<Solution> out) {
  Neighbours neighbours(tree, out.size());
  int64_t m = key[0], n = key[1], batch = index.width > 3 ? key[2] : 1;
  uint32_t count = 0;
  for (bool again = true; std::exchange(again, false);) {
    const Point target{static_cast<int32_t>(m), static_cast<int32_t>(n)};
    const auto floor = [&](int axis) { return target[axis] <= tree.greatest[axis] ? target[axis] : INT32_MIN; };
    std::span found = neighbours.find(target, {floor(0), floor(1)});
    if (found.empty() && tree.fallsBack != 0) found = neighbours.find(target, {target[0], INT32_MIN});
    for (const Neighbour& each : found) {
      const std::span items(tree.at(tree.items) + each.cell->first, each.cell->count);
      if (batch > 1 && items.size() == 1) {
        int64_t& side = m > n ? m : n;
        side = static_cast<int64_t>(static_cast<uint64_t>(side) * static_cast<uint64_t>(std::exchange(batch, 1)));
        again = true;
        break;
      }
      const uint32_t entry = chooseIn(items, static_cast<int32_t>(batch), key[index.width > 3 ? 3 : 2]).entry;
      const Solution solution = judge.ask(index.at(index.rows)[entry], entry);
      if (solution && std::ranges::count(out.first(count), solution) == 0) out[count++] = solution;
      // After starting again, upstream may return more than it was asked for.
      if (count == out.size()) return count;
    }
  }
  return count;
}

}  // namespace

void addKdTree(IndexWriter& index, const SortedTable& table, bool fallsBack) {
  std::map<Point, std::vector<Item>> byPoint;
  for (uint32_t entry = 0; entry < table.size(); ++entry) {
    const auto part = [&](size_t i) { return static_cast<int32_t>(table.keyOf(entry)[i]); };
    byPoint[{part(0), part(1)}].push_back(table.width > 3 ? Item{part(2), part(3), entry} : Item{1, part(2), entry});
  }
  std::vector<Cell> cells;
  std::vector<Item> items;
  for (const auto& [point, held] : byPoint) {
    cells.push_back({point, static_cast<uint32_t>(items.size()), static_cast<uint32_t>(held.size())});
    items.insert(items.end(), held.begin(), held.end());
  }
  BlobWriter<KdTree> tree;
  arrange(cells, 0, tree.header.greatest);
  tree.header.cells = tree.add(cells);
  tree.header.items = tree.add(items);
  tree.header.cellCount = cells.size();
  tree.header.fallsBack = fallsBack ? 1 : 0;
  index.header.own = index.add<BlobHeader>(std::move(tree).finish());
}

uint32_t rankInKdGrid(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  const auto& tree = static_cast<const KdTree&>(*index.at(index.own));
  if (tree.fallsBack == 0) return rankInTree(index, tree, key, judge, out);
  const uint32_t count = index.width == 3 || key[2] == 1 ? rankInTree(index, tree, key, judge, out) : 0;
  return count != 0 ? count : rankInStepGrid(index, key, judge, out);
}

}  // namespace predjit::search
