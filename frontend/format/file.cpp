#include "frontend/format/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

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

File::File(std::string path, Pipe pipe)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | (pipe == Pipe::NoWait ? O_NONBLOCK : 0))) {
  if (descriptor_ < 0) fail(errno);
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) {
    const int cause = errno;
    ::close(descriptor_);
    fail(cause);
  }
  stamp_ = stampFrom(status);
  plain_ = S_ISREG(status.st_mode);
  if (!plain_ && pipe == Pipe::NoWait) ::fcntl(descriptor_, F_SETFL, 0);  // A writer that is there may be slow.
}

File::~File() { ::close(descriptor_); }

void File::fail(int cause) const {
  throw Error("unreadable-file", "cannot read it: " + std::generic_category().message(cause), "", {.file = path_});
}

size_t File::read(uint64_t offset, char* into, size_t size) const {
  const ssize_t got = TEMP_FAILURE_RETRY(::pread(descriptor_, into, size, static_cast<off_t>(offset)));
  if (got < 0) fail(errno);
  return got;
}

std::string File::readAll(uint64_t limit) const try {
  if (!plain_) limit = std::min(limit, limits::kMemoryFileBytes);
  std::string all;
  for (size_t wanted = stamp_.size + 1;; wanted = 1 << 16) {
    const size_t have = all.size();
    limits::check(std::max<uint64_t>(have, stamp_.size), limit, "bytes in a file that is read whole");
    all.resize(have + wanted);
    const ssize_t got = TEMP_FAILURE_RETRY(::read(descriptor_, &all[have], wanted));
    if (got < 0) fail(errno);
    all.resize(have + got);
    if (got == 0 || (stamp_.size != 0 && all.size() == stamp_.size)) return all;
  }
} catch (const Error& error) {
  throw error.at({.file = path_});
}

}  // namespace predjit::frontend
