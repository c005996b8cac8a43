#include "runtime/bundle/archive.hpp"

#include <zlib.h>

#include "ir/limits.hpp"
#include "predjit/bundle.hpp"
#include "runtime/bundle/hash.hpp"

namespace predjit::runtime::bundle {
namespace {

constexpr const char* kRemedy = "copy it again, or make it again with predjit compile";
// The rest of the magic is there to be changed by a copy in text mode, which must then count as damage.
constexpr size_t kTellingBytes = 4;

uint64_t checksumOf(const Header& header) {
  return bundle::checksumOf({reinterpret_cast<const char*>(&header), offsetof(Header, checksum)});
}

bool startsAsBundle(const frontend::File& file) {
  char start[kTellingBytes];
  const size_t got = file.read(0, start, sizeof start);
  return got != 0 && std::memcmp(start, Header().magic, got) == 0;
}

}  // namespace

void refuseAsDamaged(const std::string& cause) {
  throw Error("damaged-bundle", "the bundle is damaged: " + cause, kRemedy);
}

Section ArchiveWriter::add(std::string_view bytes) {
  limits::check(bytes.size(), limits::kFileBytes, "bytes in one part of a bundle");
  const Section section{bytes_.size(), static_cast<uint32_t>(bytes.size()), 0, bundle::checksumOf(bytes)};
  for (auto [same, end] = byChecksum_.equal_range(section.checksum); same != end; ++same) {
    if (std::string_view(bytes_).substr(same->second.offset, same->second.size) == bytes) return same->second;
  }
  bytes_ += bytes;
  return byChecksum_.emplace(section.checksum, section)->second;
}

Section ArchiveWriter::addCompressed(std::string_view bytes) {
  if (bytes.empty()) return add(bytes);
  limits::check(bytes.size(), limits::kMemoryFileBytes, "bytes in one compressed part of a bundle");
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
               bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  Section section = add({stream.data(), size});
  section.inflatedSize = bytes.size();
  return section;
}

std::string ArchiveWriter::finish(std::string_view directory) && {
  Header header{.directory = add(directory)};
  header.fileSize = bytes_.size();
  header.bodyChecksum = bundle::checksumOf(std::string_view(bytes_).substr(sizeof header));
  header.checksum = checksumOf(header);
  std::memcpy(bytes_.data(), &header, sizeof header);
  return std::move(bytes_);
}

ArchiveReader::ArchiveReader(const std::string& path) : file_(path) {
  const uint64_t size = file_.stamp().size;
  const auto truncated = [&](const std::string& whole) {
    return Error("truncated-bundle", cat("the bundle is truncated: it has ", size, " of ", whole), kRemedy,
                 {.file = path});
  };
  if (!startsAsBundle(file_))
    throw Error("not-a-bundle", "this is not a bundle", "predjit compile makes one", {.file = path});
  if (size < sizeof header_) throw truncated(cat("its header's ", sizeof header_, " bytes"));
  readExactly(0, reinterpret_cast<char*>(&header_), sizeof header_);
  if (header_.checksum != checksumOf(header_)) refuse("its header has the wrong checksum");
  if (header_.version > kFormatVersion) {
    throw Error("newer-bundle",
                cat("the bundle has format ", header_.version, ", and this predjit reads up to ", kFormatVersion),
                "upgrade predjit, or compile the library with this one", {.file = path});
  }
  if (size < header_.fileSize) throw truncated(cat("its ", header_.fileSize, " bytes"));
  if (size > header_.fileSize) refuse(cat("it has ", size, " bytes, and should have ", header_.fileSize));
}

void ArchiveReader::refuse(const std::string& cause) const try {
  if (const auto now = frontend::stampOf(file_.path());
      now && now->inode == file_.stamp().inode && now != file_.stamp())
    throw Error("library-changed", "the bundle has changed since it was opened", "open it again");
  refuseAsDamaged(cause);
} catch (const Error& error) {
  throw error.at({.file = file_.path()});
}

void ArchiveReader::requireWithin(const Section& section) const {
  if (section.offset > header_.fileSize || section.size > header_.fileSize - section.offset)
    refuse("a part lies past its end");
  if (section.size > limits::kFileBytes || section.inflatedSize > limits::kMemoryFileBytes)
    refuse("a part is larger than any that predjit writes");
}

void ArchiveReader::readExactly(uint64_t offset, char* into, size_t size) const {
  for (size_t done = 0; done < size;) {
    const size_t got = file_.read(offset + done, into + done, size - done);
    if (got == 0) refuse("it ends early");
    done += got;
  }
}

void ArchiveReader::readChecked(const Section& section, char* into) const {
  readExactly(section.offset, into, section.size);
  if (bundle::checksumOf({into, section.size}) != section.checksum)
    refuse(cat("the ", section.size, " bytes from byte ", section.offset, " have the wrong checksum"));
}

std::string ArchiveReader::read(const Section& section) const {
  std::string stored;
  readInto(section, [&](size_t size) { return stored.assign(size, '\0').data(); });
  if (section.inflatedSize == 0) return stored;
  std::string bytes(section.inflatedSize, '\0');
  uLongf size = bytes.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                reinterpret_cast<const Bytef*>(stored.data()), stored.size());
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK || size != bytes.size()) refuse(cat("the part at byte ", section.offset, " does not inflate"));
  return bytes;
}

void ArchiveReader::verify() const {
  if (bundle::checksumOf(file_, sizeof header_) != header_.bodyChecksum) refuse("its contents have the wrong checksum");
}

}  // namespace predjit::runtime::bundle

bool predjit::isBundle(const std::string& path) {
  // A pipe has no size, and must be left for its reader to open.
  const std::optional<frontend::FileStamp> stamp = frontend::stampOf(path);
  try {
    return stamp && stamp->size != 0 && runtime::bundle::startsAsBundle(frontend::File(path));
  } catch (const Error&) {
    return false;  // A folder, or a file whose reader will say what is wrong with it.
  }
}
