// Pulls values out of a document in order, through a small window.
//
// msgpack-cxx decodes whole values, but it can neither step into a container nor pass over a value unseen. Most of a
// library's bytes are repeats or are never needed, so the headers that delimit values are read here.
#pragma once

#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "frontend/format/document.hpp"

namespace predjit::frontend {

/// The value in `bytes`, which are msgpack. A key that is another scalar than a string becomes its text.
Value decode(std::string_view bytes);

/// A view that it returns is valid until the next call. It throws Errors without a place: see `located`.
class Reader {
 public:
  explicit Reader(const Document& document, uint64_t offset = 0);

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] uint64_t offset() const { return base_ + (at_ - begin_); }
  void seek(uint64_t offset);

  bool atMap();
  bool atList();
  /// Whether a map comes whose first key, if it has one, is a string. A foreign file may start as a map does.
  bool atNamedValues();
  /// Each steps into a container, and returns how many entries follow.
  uint32_t beginMap() { return startsWith(0x80, 0x0f) ? *at_++ & 0x0f : header(Kind::Map, "a map"); }
  uint32_t beginList() { return startsWith(0x90, 0x0f) ? *at_++ & 0x0f : header(Kind::List, "a list"); }
  /// Steps into a binary value, and returns how many bytes follow.
  uint64_t beginBinary() { return header(Kind::Opaque, "binary data"); }

  std::string_view key() { return string(); }
  std::string_view string() {
    const size_t size = startsWith(0xa0, 0x1f) ? *at_++ & 0x1f : header(Kind::String, "a string");
    need(size);
    return {reinterpret_cast<const char*>(std::exchange(at_, at_ + size)), size};
  }
  int64_t integer() { return startsWith(0x00, 0x7f) ? *at_++ : wideInteger(); }
  double number();
  Value value() { return decode(raw()); }

  /// The bytes of the next value.
  std::string_view raw();
  void skip();
  /// Passes over `bytes` if they come next.
  bool consume(std::string_view bytes) {
    if (left() < bytes.size()) refill(bytes.size());
    if (left() < bytes.size() || std::memcmp(at_, bytes.data(), bytes.size()) != 0) return false;
    at_ += bytes.size();
    return true;
  }

  /// Calls `take(key)` for each entry of a map. It returns whether it has read the value.
  template <class Take>
  void entries(Take take) {
    const uint64_t start = offset();
    for (uint32_t size = beginMap(); size > 0; --size) {
      if (!take(key())) skip();
    }
    blame(start);
  }

  template <class Take>
  void elements(Take take) {
    for (uint32_t size = beginList(); size > 0; --size) take();
  }

  /// From the start of a map, moves to the value of `name`. If there is none, returns false at the map's end.
  bool findKey(std::string_view name);

  /// An Error is put down to the value that was read last, or to the one that starts at `offset`.
  void blame(uint64_t offset) { blamed_ = offset; }
  [[nodiscard]] Error locate(const Error& error) const {
    return error.place().file.empty() ? error.at(document_.placeOf(blamed_)) : error;
  }
  template <class Read>
  auto located(Read read) {
    try {
      return read();
    } catch (const Error& error) {
      throw locate(error);
    }
  }

 private:
  enum class Kind : uint8_t { Other, Unsigned, Signed, Double, String, Opaque, List, Map };
  struct Header;
  static Header headerAt(const uint8_t* at);
  static const uint8_t* scan(const uint8_t* at, const uint8_t* end, uint64_t& pending);

  [[nodiscard]] size_t left() const { return end_ - at_; }
  bool startsWith(uint8_t tag, uint8_t payload) {
    blame(offset());
    need(1);
    return (*at_ & ~payload) == tag;
  }
  void need(size_t size) {
    if (left() < size) [[unlikely]]
      require(size);
  }
  void require(size_t size);
  void refill(size_t size);
  Header peek();
  void checkLength(const Header& header);
  uint64_t header(Kind kind, std::string_view wanted);
  int64_t wideInteger();

  const Document& document_;
  std::unique_ptr<uint8_t[]> window_;
  size_t capacity_ = 0;
  const uint8_t *begin_ = nullptr, *at_ = nullptr, *end_ = nullptr;
  uint64_t base_ = 0;  // The document's offset of `begin_`.
  uint64_t blamed_ = 0;
};

}  // namespace predjit::frontend
