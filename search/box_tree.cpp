// The Euclidean search through a tree of bounding boxes, eight to a node, with the scan's exact answer.
//
// The scan's early stop never passes over an entry that is strictly nearer than its best, so it always ends at the
// least distance among the passing entries. Only the choice among the entries at that distance depends on its order
// and its stop. So the tree finds those entries, and the scan's own rule is then replayed on them alone.
#include <array>

#include "search/distances.hpp"
#include "search/searches.hpp"

namespace predjit::search {
namespace {

constexpr int kChildren = 8;
using Ints = int32_t __attribute__((vector_size(kChildren * 4)));
using Floats = float __attribute__((vector_size(kChildren * 4)));

// A node is some vectors with a lane for each child: the groups that occur in it, its reference, and for each
// dimension its low corner. Then come the children's high corners or, if they are points, the rows of each one's first
// and second entries, 16 bits each. A node's reference is twice its position, plus one if its children are points. A
// point's reference is its first entry, above its Entries. All that spares reading the table's own arrays.
constexpr int kGroups = 0, kReference = 1, kCorners = 2;
enum Entries : uint32_t { OneEntry, TwoEntries, TwoAsFast, OtherEntries };
constexpr uint32_t kEntriesBits = 2;
constexpr uint32_t kMaxDimensions = 4;
constexpr int kMaxDepth = 10;

bool fitsLane(int64_t value) { return value >= 0 && value <= INT32_MAX; }
constexpr uint32_t dimensionsFor(uint32_t width) { return width <= 3 ? 3 : 4; }

struct Box {
  std::array<int32_t, kMaxDimensions> low{}, high{};
  uint32_t groups = 0, reference = 0, rows = 0;
};

Box around(std::span<const Box> boxes) {
  Box all = boxes[0];
  for (const Box& box : boxes) {
    all.groups |= box.groups;
    for (uint32_t d = 0; d < kMaxDimensions; ++d) {
      all.low[d] = std::min(all.low[d], box.low[d]);
      all.high[d] = std::max(all.high[d], box.high[d]);
    }
  }
  return all;
}

int64_t girthOf(const Box& box) {
  int64_t sum = 0;
  for (uint32_t d = 0; d < kMaxDimensions; ++d) sum += box.high[d] - box.low[d];
  return sum;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(uint32_t dimensions) : dimensions_(dimensions) {}
  [[nodiscard]] const std::vector<int32_t>& lanes() const { return lanes_; }

  Box build(std::span<Box> points) {
    if (points.size() <= kChildren) return store(points, true);
    size_t share = kChildren;
    while (share * kChildren < points.size()) share *= kChildren;
    std::vector<Box> children;
    divide(points, share, children);
    return store(children, false);
  }

 private:
  // Halves `points` until each part has at most `share`, across the dimension that leaves the smallest boxes.
  void divide(std::span<Box> points, size_t share, std::vector<Box>& children) {
    if (points.size() <= share) return children.push_back(build(points));
    const size_t half = (points.size() + share - 1) / share / 2 * share;
    const auto halveAcross = [&](uint32_t d) {
      std::ranges::nth_element(points, points.begin() + half, {},
                               [&](const Box& box) { return std::pair(box.low[d], box.reference); });
      return girthOf(around(points.first(half))) + girthOf(around(points.subspan(half)));
    };
    std::pair<int64_t, uint32_t> best{INT64_MAX, 0};
    for (uint32_t d = 0; d < dimensions_; ++d) best = std::min(best, {halveAcross(d), d});
    if (best.second != dimensions_ - 1) halveAcross(best.second);
    divide(points.first(half), share, children);
    divide(points.subspan(half), share, children);
  }

  Box store(std::span<const Box> children, bool arePoints) {
    const size_t start = lanes_.size();
    lanes_.resize(start + kChildren * (kCorners + dimensions_ + (arePoints ? 1 : dimensions_)));
    for (size_t lane = 0; lane < children.size(); ++lane) {
      const auto set = [&](size_t vector, uint32_t value) {
        lanes_[start + vector * kChildren + lane] = static_cast<int32_t>(value);
      };
      set(kGroups, children[lane].groups);
      set(kReference, children[lane].reference);
      if (arePoints) set(kCorners + dimensions_, children[lane].rows);
      for (uint32_t d = 0; d < dimensions_; ++d) {
        set(kCorners + d, children[lane].low[d]);
        if (!arePoints) set(kCorners + dimensions_ + d, children[lane].high[d]);
      }
    }
    Box all = around(children);
    all.reference = start / kChildren * 2 + (arePoints ? 1 : 0);
    return all;
  }

  uint32_t dimensions_;
  std::vector<int32_t> lanes_;
};

// The points at the least distance so far, each by its first entry.
class Nearest {
 public:
  Nearest(const Index& index, Key key, Judge& judge) : index_(index), key_(key), judge_(judge) {}

  /// Returns whether any of the point's entries passes. It is no further than those before it that did.
  [[gnu::always_inline]] bool offer(uint32_t reference, uint32_t rows, Key point, double distance) {
    const uint32_t first = reference >> kEntriesBits, kind = reference % (1 << kEntriesBits);
    // The scan meets a point above the query fastest entry first. It meets one below slowest first, so it keeps the
    // last of several fastest; and if they differ in the first key alone, it stops at the first entry that passes.
    const bool below = isBelow(point);
    Solution found;
    if (kind == OtherEntries) [[unlikely]] {
      found = firstPassing(first, point);
    } else {
      rows = std::rotl(rows, below & ((kind == TwoAsFast) | !(Euclidean::bound(key_, point) < distance)) ? 16 : 0);
      found = judge_.ask(rows & UINT16_MAX, kNoEntry);
      if (!found && kind != OneEntry) found = judge_.ask(rows >> 16, kNoEntry);
    }
    const bool settled = kind != OtherEntries || !below;
    if (!found) return false;
    if (distance < distance_) count_ = 0;
    distance_ = distance;
    settled_ = settled && count_ == 0 ? found : Solution{};
    if (count_ < points_.size()) points_[count_] = first;
    ++count_;
    return true;
  }

  [[nodiscard]] double distance() const { return distance_; }
  Solution best() { return count_ == 0 || settled_ ? settled_ : replay(); }

 private:
  // `keyBelow` for four keys that fit lanes, without a branch.
  [[nodiscard]] bool isBelow(Key point) const {
    const auto half = [](Key key) { return key[0] << 32 | key[1]; };
    return half(point) < half(key_) + (half(point + 2) < half(key_ + 2) ? 1 : 0);
  }

  [[gnu::noinline]] Solution firstPassing(uint32_t entry, Key point) {
    Solution found;
    for (; !found && sameKeyAt(entry, point); ++entry) found = judge_.ask(index_.at(index_.rows)[entry], entry);
    return found;
  }

  [[gnu::noinline]] Solution replay() {
    if (count_ > points_.size()) return nearestByScan(index_, key_, judge_);
    const auto points = std::span(points_).first(count_);
    std::ranges::sort(points);
    const auto below = [&](uint32_t entry) { return keyBelow(index_.keyOf(entry), key_, index_.width); };
    const size_t start = std::ranges::partition_point(points, below) - points.begin();
    Scan<Euclidean> scan(index_, key_, judge_);
    for (const uint32_t point : points.subspan(start)) {
      for (uint32_t entry = point, end = endOf(point); entry < end; ++entry) scan.offer(entry);
    }
    for (size_t i = start; i-- > 0;) {
      for (uint32_t entry = endOf(points[i]); entry-- > points[i];) scan.offer(entry);
    }
    return scan.best();
  }

  [[nodiscard]] bool sameKeyAt(uint32_t entry, Key point) const {
    return entry < index_.entries && sameKey(index_.keyOf(entry), point, index_.width);
  }
  [[nodiscard]] uint32_t endOf(uint32_t point) const {
    uint32_t end = point + 1;
    while (sameKeyAt(end, index_.keyOf(point))) ++end;
    return end;
  }

  const Index& index_;
  Key key_;
  Judge& judge_;
  double distance_ = DBL_MAX;
  Solution settled_;  // The answer, if it needs no replay.
  size_t count_ = 0;
  std::array<uint32_t, 8> points_;
};

// Distances to boxes are floats, compared by their bits, with the child's lane in the lowest three.
constexpr Ints kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};
constexpr int32_t kDone = INT32_MAX;

[[gnu::always_inline]] inline void keepLess(Ints& a, const Ints& b) { a = b < a ? b : a; }

template <uint32_t kDimensions>
[[gnu::always_inline]] inline void measure(const Ints* node, bool arePoints, const Ints* query, int32_t live,
                                           Ints& bounds) {
  Floats sum{};
  const Ints* high = node + kCorners + (arePoints ? 0 : kDimensions);
#pragma GCC unroll 4
  for (uint32_t d = 0; d < kDimensions; ++d) {
    Ints nearest = node[kCorners + d] > query[d] ? node[kCorners + d] : query[d];
    keepLess(nearest, high[d]);
    const Floats gap = __builtin_convertvector(nearest - query[d], Floats);
    sum += gap * gap;
  }
  bounds = (reinterpret_cast<Ints>(sum) & ~(kChildren - 1)) | kLaneNumbers | (((node[kGroups] & live) == 0) & kDone);
}

template <uint32_t kDimensions>
[[gnu::always_inline]] inline void descend(const Index& index, Key key, Judge& judge, Nearest& nearest) {
  const auto* nodes = reinterpret_cast<const Ints*>(index.at(index.boxes));
  Ints query[kDimensions];
#pragma GCC unroll 4
  for (uint32_t d = 0; d < kDimensions; ++d) query[d] = Ints{} + static_cast<int32_t>(key[d]);

  Ints pending[kMaxDepth], bounds;
  uint32_t parents[kMaxDepth], current = index.rootBox;
  int depth = 0;
  // The nearest point often passes, so the judge is asked for the live groups only once one has failed.
  int32_t limit = kDone - 1, live = -1;
  measure<kDimensions>(nodes + current / 2, (current & 1) != 0, query, live, bounds);
  for (;;) {
    Ints least = bounds;
    keepLess(least, __builtin_shufflevector(least, least, 4, 5, 6, 7, 0, 1, 2, 3));
    keepLess(least, __builtin_shufflevector(least, least, 2, 3, 0, 1, 6, 7, 4, 5));
    keepLess(least, __builtin_shufflevector(least, least, 1, 0, 3, 2, 5, 4, 7, 6));
    if (least[0] > limit) {
      if (depth-- == 0) return;
      current = parents[depth];
      bounds = pending[depth] | (((nodes[current / 2 + kGroups] & live) == 0) & kDone);
      continue;
    }
    bounds |= (bounds == least) & kDone;
    const int32_t* child = reinterpret_cast<const int32_t*>(nodes + current / 2) + (least[0] & (kChildren - 1));
    if ((current & 1) == 0) {
      pending[depth] = bounds;
      parents[depth++] = current;
      current = child[kReference * kChildren];
      measure<kDimensions>(nodes + current / 2, (current & 1) != 0, query, live, bounds);
      continue;
    }
    int64_t point[kMaxDimensions] = {};
#pragma GCC unroll 4
    for (uint32_t d = 0; d < kDimensions; ++d) point[d] = child[(kCorners + d) * kChildren];
    const double distance = Euclidean::distance(key, point, kDimensions);
    if (distance > nearest.distance()) continue;
    if (nearest.offer(child[kReference * kChildren], child[(kCorners + kDimensions) * kChildren], point, distance)) {
      if (distance == 0) return;
      // The margin covers the rounding of the floats, so that nothing as near as this is ever pruned.
      limit = std::bit_cast<int32_t>(static_cast<float>(distance)) + 64;
    } else if (live == -1) {
      live = static_cast<int32_t>(judge.liveGroups());
      bounds |= ((nodes[current / 2 + kGroups] & live) == 0) & kDone;
    }
  }
}

[[gnu::always_inline]] inline Solution search(const Index& index, Key key, Judge& judge) {
  if (!fitsLane(key[0] | key[1] | key[2] | key[3])) return nearestByScan(index, key, judge);
  Nearest nearest(index, key, judge);
  dimensionsFor(index.width) == 3 ? descend<3>(index, key, judge, nearest) : descend<4>(index, key, judge, nearest);
  return nearest.best();
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] Solution searchWithAvx2(const Index& index, Key key, Judge& judge) {
  return search(index, key, judge);
}
#endif

}  // namespace

void addBoxTree(IndexWriter& index, const SortedTable& table, std::span<const double> speeds,
                std::span<const uint8_t> groups) {
  if (table.size() == 0 || table.width > kMaxDimensions || !std::ranges::all_of(table.keys, fitsLane)) return;
  std::vector<Box> points;
  for (uint32_t entry = 0; entry < table.size(); ++entry) {
    const uint32_t row = table.rows[entry];
    if (table.startsKey(entry)) {
      Box& point = points.emplace_back(Box{.reference = entry << kEntriesBits, .rows = row << 16 | row});
      std::ranges::copy(table.keyOf(entry), point.low.begin());
      point.high = point.low;
    } else if (table.startsKey(entry - 1)) {
      points.back().reference |= speeds.empty() || speeds[entry] == speeds[entry - 1] ? TwoAsFast : TwoEntries;
      points.back().rows = row << 16 | table.rows[entry - 1];
    } else {
      points.back().reference |= OtherEntries;
    }
    if (row > UINT16_MAX) points.back().reference |= OtherEntries;
    points.back().groups |= 1U << groups[row];
  }
  TreeBuilder builder(dimensionsFor(table.width));
  index.header.rootBox = builder.build(points).reference;
  index.header.boxes = index.add(builder.lanes(), Blob::kAlignment);
}

Solution nearestByTreeBaseline(const Index& index, Key key, Judge& judge) { return search(index, key, judge); }

Solution nearestByTree(const Index& index, Key key, Judge& judge) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return searchWithAvx2(index, key, judge);
#endif
  return nearestByTreeBaseline(index, key, judge);
}

}  // namespace predjit::search
