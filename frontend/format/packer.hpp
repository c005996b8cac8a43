// Writes msgpack from the events of a streaming parser, which does not know a container's size until it closes.
#pragma once

#include <msgpack/pack.hpp>
#include <string>
#include <vector>

#include <utility>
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

  /// msgpack-cxx writes a whole number as an integer, which readers rely on. But it takes 2^64 for one that fits.
  void real(double value) {
    msgpack::packer<Packer> packer = next();
    value == 0x1p64 ? write("\xcb\x43\xf0\0\0\0\0\0\0", 9) : void(packer.pack_double(value));
  }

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

  /// A parser gathers a whole scalar before it hands it over. This, called now and then with the bytes that it has
  /// read, throws once it has gone too far without one.
  void checkProgress(uint64_t read) {
    if (std::exchange(lastSize_, bytes_.size()) != bytes_.size()) lastRead_ = read;
    limits::check(read - lastRead_, limits::kValueBytes, "bytes in one value");
  }

  std::string& bytes() { return bytes_; }

 private:
  struct Open {
    size_t sizeAt;
    uint32_t values;
    bool isMap;
  };
  uint64_t stopAt_;
  uint64_t lastSize_ = 0, lastRead_ = 0;
  std::string bytes_;
  std::vector<Open> open_;
};

/// Sets the line and column of `place` to those of the byte after `before`, which is the start of a text.
void moveAfter(std::string_view before, Place& place);

/// If one throws, `place` has the line and column that it was reading.
void packYaml(std::string_view text, Packer& out, Place& place);
void packJson(std::string_view text, Packer& out, Place& place);

}  // namespace predjit::frontend
