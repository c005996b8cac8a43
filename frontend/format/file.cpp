#include "frontend/format/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "ir/limits.hpp"

namespace predjit::frontend {
namespace {

FileStamp stampFrom(const struct stat& status) {
  return {status.st_ino, static_cast<uint64_t>(status.st_size),
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

}  // namespace

std::optional<FileStamp> stampOf(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(stampFrom(status)) : std::nullopt;
}

File::File(std::string path) : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (descriptor_ < 0 || ::fstat(descriptor_, &status) != 0) fail();
  stamp_ = stampFrom(status);
}

File::~File() { ::close(descriptor_); }

void File::fail() const {
  throw Error("unreadable-file", "cannot read it: " + std::generic_category().message(errno), "", {.file = path_});
}

size_t File::read(uint64_t offset, char* into, size_t size) const {
  const ssize_t got = TEMP_FAILURE_RETRY(::pread(descriptor_, into, size, static_cast<off_t>(offset)));
  if (got < 0) fail();
  return got;
}

std::string File::readAll() const try {
  std::string all;
  for (size_t wanted = stamp_.size + 1;; wanted = 1 << 16) {
    const size_t have = all.size();
    limits::check(std::max<uint64_t>(have, stamp_.size), limits::kMemoryFileBytes,
                  "bytes in a file that is read whole");
    all.resize(have + wanted);
    const ssize_t got = TEMP_FAILURE_RETRY(::read(descriptor_, &all[have], wanted));
    if (got < 0) fail();
    all.resize(have + got);
    if (got == 0 || (stamp_.size != 0 && all.size() == stamp_.size)) return all;
  }
} catch (const Error& error) {
  throw error.at({.file = path_});
}

}  // namespace predjit::frontend
