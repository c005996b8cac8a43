#include "search/exact.hpp"

#include "search/searches.hpp"

namespace predjit::search {

// Probes do not wrap around; the table grows past its last home slot, and ends with a free one.
void addKeyHash(IndexWriter& index, const SortedTable& table) {
  const int bits = std::bit_width(std::max(table.size(), 8U) * 2);
  index.header.hashShift = 64 - bits;
  std::vector<uint32_t> slots((size_t{1} << bits) + 1, kNoEntry);
  std::vector<uint64_t> filter(slots.size() >> kSlotsPerFilterWordLog2);
  int64_t key[limits::kTableKeys] = {};
  for (uint32_t entry = 0; entry < table.size(); ++entry) {
    if (!table.startsKey(entry)) continue;
    std::ranges::copy(table.keyOf(entry), key);
    const uint64_t hash = hashOfKey(key, table.width);
    size_t slot = hash >> index.header.hashShift;
    filter[slot >> kSlotsPerFilterWordLog2] |= filterBitsOf(hash);
    while (slots[slot] != kNoEntry) ++slot;
    slots[slot] = entry;
    if (slot + 1 == slots.size()) slots.push_back(kNoEntry);
  }
  index.header.filter = index.add(filter);
  index.header.hash = index.add(slots);
}

}  // namespace predjit::search
