// Finds the entry whose key equals the query's, through a hash table.
#pragma once

#include "search/index.hpp"

namespace predjit::search {

inline uint64_t hashOfKey(Key key, uint32_t width) {
  const auto part = [&](uint32_t i) { return static_cast<uint64_t>(key[i]); };
  uint64_t hash = part(0) * 0x9e3779b97f4a7c15 + part(1) * 0xc2b2ae3d27d4eb4f + part(2) * 0x165667b19e3779f9 +
                  part(3) * 0xd6e8feb86659fd93;
  for (uint32_t i = 4; i < width; ++i) hash = (hash ^ hash >> 32 ^ part(i)) * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 32) * 0xff51afd7ed558ccd;
}

// Most queries miss. The filter has a word for every 16 slots of the table, in which each key sets two bits, so a miss
// nearly always ends there, in memory small enough to stay cached.
inline constexpr int kSlotsPerFilterWordLog2 = 4;
constexpr uint64_t filterBitsOf(uint64_t hash) {
  return uint64_t{1} << (hash >> 20 & 63) | uint64_t{1} << (hash >> 26 & 63);
}

/// False if no key of the table has this hash.
inline bool mayHold(const uint64_t* filter, uint32_t hashShift, uint64_t hash) {
  return (filterBitsOf(hash) & ~filter[hash >> hashShift >> kSlotsPerFilterWordLog2]) == 0;
}

inline bool sameKey(Key a, Key b, uint32_t width) {
  int64_t differences = 0;
  for (uint32_t i = 0; i < width; ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

/// The first entry with `key`, or kNoEntry.
[[gnu::always_inline]] inline uint32_t findEntry(const Index& index, Key key) {
  const uint64_t hash = hashOfKey(key, index.width);
  if (!mayHold(index.at(index.filter), index.hashShift, hash)) return kNoEntry;
  for (const uint32_t* slot = index.at(index.hash) + (hash >> index.hashShift); *slot != kNoEntry; ++slot) {
    if (sameKey(index.keyOf(*slot), key, index.width)) return *slot;
  }
  return kNoEntry;
}

/// Upstream tries the first entry with the key, and no other.
template <class AnyJudge>
[[gnu::always_inline]] inline Solution exactMatch(const Index& index, Key key, AnyJudge& judge) {
  const uint32_t entry = findEntry(index, key);
  return entry == kNoEntry ? Solution{} : judge.ask(index.at(index.rows)[entry], entry);
}

}  // namespace predjit::search
