#include "runtime/bundle/hash.hpp"

// Compiled in, as one more shared library would slow every start.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>

namespace predjit::runtime::bundle {
namespace {

// Both widths are read from the same state.
void absorb(XXH3_state_t& state, const frontend::File& file, uint64_t offset) {
  XXH3_128bits_reset(&state);
  std::string window(1 << 16, '\0');
  while (const size_t got = file.read(offset, window.data(), window.size())) {
    XXH3_128bits_update(&state, window.data(), got);
    offset += got;
  }
}

std::string hexadecimal(XXH128_hash_t hash) {
  char digits[33];
  std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return digits;
}

}  // namespace

uint64_t checksumOf(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

uint64_t checksumOf(const frontend::File& file, uint64_t offset) {
  XXH3_state_t state{};
  absorb(state, file, offset);
  return XXH3_64bits_digest(&state);
}

std::string digestOf(std::string_view bytes) { return hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

std::string digestOf(const frontend::File& file) {
  XXH3_state_t state{};
  absorb(state, file, 0);
  return hexadecimal(XXH3_128bits_digest(&state));
}

}  // namespace predjit::runtime::bundle
