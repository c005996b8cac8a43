#include "frontend/format/reader.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/limits.hpp"

namespace predjit::frontend {

struct Reader::Header {
  Kind kind;
  uint8_t size;     // Its own bytes.
  uint64_t number;  // An integer's value, or the length of a string or container.
};

namespace {

// The size of each header, by its first byte. See the format's specification, "Formats".
constexpr std::array<uint8_t, 256> kHeaderSizes = [] {
  constexpr uint8_t kFromC0[] = {1, 1, 1, 1, 2, 3, 5, 2,  3,  5, 5, 9, 2, 3, 5, 9,
                                 2, 3, 5, 9, 3, 4, 6, 10, 18, 2, 3, 5, 3, 5, 3, 5};
  std::array<uint8_t, 256> sizes{};
  sizes.fill(1);
  std::ranges::copy(kFromC0, sizes.begin() + 0xc0);
  return sizes;
}();

}  // namespace

[[gnu::always_inline]] inline Reader::Header Reader::headerAt(const uint8_t* at) {
  const uint8_t tag = *at, size = kHeaderSizes[tag];
  if (tag < 0x80) return {Kind::Unsigned, 1, tag};
  if (tag < 0xa0) return {tag < 0x90 ? Kind::Map : Kind::List, 1, tag & 0x0fU};
  if (tag < 0xc0) return {Kind::String, 1, tag & 0x1fU};
  if (tag >= 0xe0) return {Kind::Signed, 1, tag | ~uint64_t{0xff}};
  uint64_t number = 0;
  for (int i = 1; i < size; ++i) number = number << 8 | at[i];
  if (tag >= 0xdc) return {tag >= 0xde ? Kind::Map : Kind::List, size, number};
  if (tag >= 0xd9) return {Kind::String, size, number};
  if (tag >= 0xd4 || tag < 0xc4 || tag == 0xca) return {Kind::Other, size, 0};
  if (tag >= 0xd0) {
    const int unused = 72 - 8 * size;
    return {Kind::Signed, size, static_cast<uint64_t>(static_cast<int64_t>(number << unused) >> unused)};
  }
  if (tag >= 0xcb) return {tag == 0xcb ? Kind::Double : Kind::Unsigned, size, number};
  return {Kind::Opaque, size, number + (tag >= 0xc7 ? 1 : 0)};  // An extension has a type byte.
}

// Passes over `pending` values, and stops early at a token that runs past `end` or a container that is too long.
const uint8_t* Reader::scan(const uint8_t* at, const uint8_t* end, uint64_t& pending) {
  uint64_t values = pending;
  for (; values > 0 && at < end && kHeaderSizes[*at] <= end - at; --values) {
    const Header header = headerAt(at);
    const uint64_t size =
        header.size + (header.kind == Kind::String || header.kind == Kind::Opaque ? header.number : 0);
    if (size > static_cast<uint64_t>(end - at)) break;
    if (header.kind >= Kind::List) {
      if (header.number > limits::kTableRows) break;
      values += header.number * (header.kind == Kind::Map ? 2 : 1);
    }
    at += size;
  }
  pending = values;
  return at;
}

Reader::Reader(const Document& document, uint64_t offset) : document_(document) {
  if (document.streamed() == nullptr) {
    begin_ = reinterpret_cast<const uint8_t*>(document.bytes().data());
    end_ = begin_ + document.size();
  }
  seek(offset);
}

void Reader::seek(uint64_t offset) {
  offset = std::min(offset, document_.size());
  if (offset < base_ || offset - base_ > static_cast<uint64_t>(end_ - begin_)) {
    base_ = offset;
    end_ = begin_;
  }
  at_ = begin_ + (offset - base_);
}

// Brings at least `size` bytes into the window, if the document has them. The window starts small, for a reader that
// wants one record, and grows to a size that still stays in the processor's cache.
void Reader::refill(size_t size) {
  const uint64_t start = offset();
  if (document_.streamed() == nullptr || start + left() >= document_.size()) return;
  limits::check(size, limits::kValueBytes, "bytes in one value");
  size_t have = left();
  const size_t wanted = std::max(size + size / 2, std::clamp<size_t>(capacity_ * 4, 1 << 14, 1 << 16));
  std::unique_ptr<uint8_t[]> old;
  if (wanted > capacity_) old = std::exchange(window_, std::make_unique_for_overwrite<uint8_t[]>(capacity_ = wanted));
  if (have != 0) std::memmove(window_.get(), at_, have);
  have += document_.streamed()->read(start + have, reinterpret_cast<char*>(window_.get()) + have, capacity_ - have);
  base_ = start;
  begin_ = at_ = window_.get();
  end_ = begin_ + have;
}

void Reader::require(size_t size) {
  if (size <= document_.size() - std::min(offset(), document_.size())) refill(size);
  if (left() >= size) return;
  if (document_.size() == 0) throw Error("empty-file", "the file is empty");
  throw Error("truncated-file", "the file ends in the middle of a value",
              "it may have been cut short while being copied");
}

void Reader::checkLength(const Header& header) {
  if (header.kind < Kind::List || header.number <= limits::kTableRows) return;
  if (header.number > document_.size()) require(SIZE_MAX);
  limits::check(header.number, limits::kTableRows, "entries in a list or map");
}

Reader::Header Reader::peek() {
  blame(offset());
  need(1);
  need(kHeaderSizes[*at_]);
  return headerAt(at_);
}

bool Reader::atMap() { return peek().kind == Kind::Map; }
bool Reader::atList() { return peek().kind == Kind::List; }

bool Reader::atNamedValues() {
  const uint64_t start = offset();
  const bool named = atMap() && (beginMap() == 0 || peek().kind == Kind::String);
  seek(start);
  blame(start);
  return named;
}

uint64_t Reader::header(Kind kind, std::string_view wanted) {
  const Header next = peek();
  if (next.kind != kind) {
    const std::string found = next.kind == Kind::Map ? "a map" : next.kind == Kind::List ? "a list" : value().text();
    throw Error("bad-value", cat("expected ", wanted, ", found ", found.substr(0, 60)));
  }
  checkLength(next);
  if (kind == Kind::String && next.number <= document_.size())
    limits::check(next.number, limits::kValueBytes, "bytes in one value");
  at_ += next.size;
  return next.number;
}

int64_t Reader::wideInteger() {
  const Header next = peek();
  if (next.kind != Kind::Signed && (next.kind != Kind::Unsigned || next.number >> 63 != 0)) return value().asInt();
  at_ += next.size;
  return static_cast<int64_t>(next.number);
}

double Reader::number() {
  const Header next = peek();
  if (next.kind != Kind::Double) return value().asDouble();
  at_ += next.size;
  return std::bit_cast<double>(next.number);
}

std::string_view Reader::raw() {
  blame(offset());
  size_t size = 0;
  for (uint64_t pending = 1; size = scan(at_ + size, end_, pending) - at_, pending > 0;) {
    if (size < left() && kHeaderSizes[at_[size]] <= left() - size) checkLength(headerAt(at_ + size));
    require(left() + 1);
  }
  return {reinterpret_cast<const char*>(std::exchange(at_, at_ + size)), size};
}

void Reader::skip() {
  for (uint64_t pending = 1; at_ = scan(at_, end_, pending), pending > 0;) {
    const Header next = peek();
    checkLength(next);
    if (next.kind != Kind::String && next.kind != Kind::Opaque) continue;
    const uint64_t end = offset() + next.size + next.number;
    if (end > document_.size()) require(SIZE_MAX);
    seek(end);
    --pending;
  }
}

bool Reader::findKey(std::string_view name) {
  const uint64_t start = offset();
  for (uint32_t size = beginMap(); size > 0; --size) {
    if (key() == name) return true;
    skip();
  }
  blame(start);
  return false;
}

}  // namespace predjit::frontend
