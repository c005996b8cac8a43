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

// A slot is 0 if free. Otherwise it has the entry plus one above a byte of the hash, which spares reading most keys.
constexpr uint32_t tagOfHash(uint64_t hash) { return hash >> 24 & 0xff; }

inline bool sameKey(Key a, Key b, uint32_t width) {
  int64_t differences = 0;
  for (uint32_t i = 0; i < width; ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

/// The first entry with `key`, or kNoEntry.
inline uint32_t findEntry(const Index& index, Key key) {
  const uint64_t hash = hashOfKey(key, index.width);
  for (const uint32_t* slot = index.at(index.hash) + (hash >> index.hashShift); *slot != 0; ++slot) {
    const uint32_t entry = (*slot >> 8) - 1;
    if ((*slot & 0xff) == tagOfHash(hash) && sameKey(index.keyOf(entry), key, index.width)) return entry;
  }
  return kNoEntry;
}

/// Upstream tries the first entry with the key, and no other.
template <class AnyJudge>
Solution exactMatch(const Index& index, Key key, AnyJudge& judge) {
  const uint32_t entry = findEntry(index, key);
  return entry == kNoEntry ? Solution{} : judge.ask(index.at(index.rows)[entry], entry);
}

}  // namespace predjit::search
