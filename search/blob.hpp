// A blob is a header and its arrays in one block of memory, linked by offsets. It holds no address, so it can be
// copied into another blob, written to a file and used straight from a mapping.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "ir/limits.hpp"

namespace predjit::search {

/// An offset from the header that holds it. 0 stands for none.
template <class T>
struct Ref {
  uint32_t offset = 0;
  explicit operator bool() const { return offset != 0; }
};

/// What is stored must have no padding, so that equal blobs have equal bytes.
struct BlobHeader {
  template <class T>
  [[nodiscard]] const T* at(Ref<T> ref) const {
    return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + ref.offset);
  }
};

class Blob {
 public:
  static constexpr size_t kAlignment = 64;

  [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(lines_)); }
  template <class Header>
  [[nodiscard]] const Header& header() const {
    return *reinterpret_cast<const Header*>(lines_.data());
  }

 private:
  template <class Header>
  friend class BlobWriter;
  struct alignas(kAlignment) Line {
    std::byte bytes[kAlignment];
  };
  std::vector<Line> lines_;
};

template <class Header>
class BlobWriter {
 public:
  static_assert(std::is_empty_v<Header> || std::has_unique_object_representations_v<Header>);
  Header header{};

  template <class T>
  Ref<T> add(const std::vector<T>& array, size_t alignment = alignof(T)) {
    return {append(std::as_bytes(std::span(array)), alignment)};
  }
  template <class Inner>
  Ref<Inner> add(const Blob& inner) {
    return {append(inner.bytes(), Blob::kAlignment)};
  }

  Blob finish() && {
    append({}, Blob::kAlignment);
    if constexpr (!std::is_empty_v<Header>)
      std::memcpy(static_cast<void*>(blob_.lines_.data()), &header, sizeof header);
    blob_.lines_.shrink_to_fit();
    return std::move(blob_);
  }

 private:
  uint32_t append(std::span<const std::byte> bytes, size_t alignment) {
    const size_t offset = (size_ + alignment - 1) / alignment * alignment;
    size_ = offset + bytes.size();
    limits::check(size_, UINT32_MAX, "bytes in one file's search tables");
    blob_.lines_.resize((size_ + Blob::kAlignment - 1) / Blob::kAlignment);
    if (!bytes.empty())
      std::memcpy(reinterpret_cast<std::byte*>(blob_.lines_.data()) + offset, bytes.data(), bytes.size());
    return offset;
  }

  Blob blob_;
  size_t size_ = std::is_empty_v<Header> ? 0 : sizeof(Header);
};

}  // namespace predjit::search
