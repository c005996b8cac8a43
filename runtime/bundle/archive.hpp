// The container of a bundle: a header and checksummed sections. docs/bundles.md describes the format.
#pragma once

#include <bit>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "frontend/format/file.hpp"
#include "predjit/error.hpp"

namespace predjit::runtime::bundle {

static_assert(std::endian::native == std::endian::little, "a bundle's numbers are stored as they lie in memory");

inline constexpr uint32_t kFormatVersion = 1;

/// Whoever refers to a section holds its checksum, so parts of two bundles can never be taken for one.
struct Section {
  uint64_t offset = 0;
  uint32_t size = 0;
  uint32_t inflatedSize = 0;  ///< 0 unless it is a zlib stream.
  uint64_t checksum = 0;
};

/// Every version keeps the magic, the version and the last checksum where they are.
struct Header {
  char magic[8] = {'\x89', 'P', 'J', 'B', '\r', '\n', '\x1a', '\n'};
  uint32_t version = kFormatVersion, reserved = 0;
  uint64_t fileSize = 0;
  Section directory{};
  uint64_t bodyChecksum = 0;  ///< Of all that follows the header.
  uint64_t checksum = 0;      ///< Of the fields above.
};
static_assert(sizeof(Section) == 24 && sizeof(Header) == 64);

[[noreturn]] void refuseAsDamaged(const std::string& cause);

/// An array is stored as a string of its bytes.
template <class T>
std::string packed(const std::vector<T>& array) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)};
}

template <class T>
std::vector<T> unpacked(std::string_view bytes) {
  if (bytes.size() % sizeof(T) != 0) refuseAsDamaged("an array ends within an element");
  std::vector<T> array(bytes.size() / sizeof(T));
  if (!bytes.empty()) std::memcpy(static_cast<void*>(array.data()), bytes.data(), bytes.size());
  return array;
}

class ArchiveWriter {
 public:
  /// Equal contents are stored once.
  Section add(std::string_view bytes);
  Section addCompressed(std::string_view bytes);
  /// The whole file.
  std::string finish(std::string_view directory) &&;

 private:
  std::string bytes_ = std::string(sizeof(Header), '\0');
  std::multimap<uint64_t, Section> byChecksum_;
};

/// Sections are copied out of the file and not mapped, so that nothing done to the file can reach what has been
/// checked.
class ArchiveReader {
 public:
  /// Throws unless the header is sound and the file has the size that it states.
  explicit ArchiveReader(const std::string& path);

  [[nodiscard]] const Header& header() const { return header_; }

  /// Checked, and inflated if need be.
  [[nodiscard]] std::string read(const Section& section) const;
  /// Checked, and as it is stored. `allocate` is called once the size is known to lie within the file.
  template <class Allocate>
  void readInto(const Section& section, Allocate allocate) const {
    requireWithin(section);
    readChecked(section, allocate(section.size));
  }
  void verify() const;

 private:
  void requireWithin(const Section& section) const;
  void readChecked(const Section& section, char* into) const;
  void readExactly(uint64_t offset, char* into, size_t size) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  frontend::File file_;
  Header header_;
};

}  // namespace predjit::runtime::bundle
