// Writes msgpack from the events of a streaming parser, which does not know a container's size until it closes.
#pragma once

#include <msgpack/pack.hpp>
#include <string>
#include <vector>

#include "ir/limits.hpp"

namespace predjit::frontend {

class Packer {
 public:
  /// Thrown in place of writing the value that would start at the offset given to the constructor.
  struct Reached {};
  explicit Packer(uint64_t stopAt = UINT64_MAX) : stopAt_(stopAt) {}

  /// Each call accounts for one value, which the caller must then write.
  msgpack::packer<Packer> next() {
    if (bytes_.size() >= stopAt_) throw Reached{};
    if (!open_.empty()) ++open_.back().values;
    return {*this};
  }

  void string(std::string_view text) { next().pack_str(text.size()).pack_str_body(text.data(), text.size()); }

  void open(bool isMap) {
    limits::check(open_.size() + 1, limits::kNesting, "levels of nesting");
    // The largest size gets the widest header, which `close` can overwrite in place.
    isMap ? next().pack_map(UINT32_MAX) : next().pack_array(UINT32_MAX);
    open_.push_back({bytes_.size() - sizeof(uint32_t), 0, isMap});
  }

  void close() {
    const auto [at, values, isMap] = open_.back();
    const uint32_t size = __builtin_bswap32(isMap ? values / 2 : values);
    bytes_.replace(at, sizeof size, reinterpret_cast<const char*>(&size), sizeof size);
    open_.pop_back();
  }

  void write(const char* data, size_t size) {
    limits::check(bytes_.size() + size, limits::kMemoryFileBytes, "bytes in a parsed document");
    bytes_.append(data, size);
  }

  std::string& bytes() { return bytes_; }

 private:
  struct Open {
    size_t sizeAt;
    uint32_t values;
    bool isMap;
  };
  uint64_t stopAt_;
  std::string bytes_;
  std::vector<Open> open_;
};

/// Each keeps `place` at the line and column that it is reading.
void packYaml(std::string_view text, Packer& out, Place& place);
void packJson(std::string_view text, Packer& out, Place& place);

}  // namespace predjit::frontend
