#include "frontend/format/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int cause) {
  throw Error("write-failed", "cannot write it: " + std::generic_category().message(cause), "", {.file = path});
}

fs::path targetOf(const std::string& path) {
  struct stat status{};
  // Renaming would put a plain file in the place of a device such as /dev/null.
  if (::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw Error("write-failed", "cannot replace it, as it is not a plain file", "", {.file = path});
  std::error_code failure;
  fs::path target = fs::absolute(path, failure);
  if (!failure) target = fs::weakly_canonical(target, failure);
  if (failure || ::access(target.parent_path().c_str(), W_OK | X_OK) != 0)
    fail(path, failure ? failure.value() : errno);
  return target;
}

bool writeAll(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, contents.data(), contents.size()));
    if (written < 0) return false;
    contents.remove_prefix(written);
  }
  return ::fsync(descriptor) == 0;
}

// Calls `create` on new names beside `target` until one is not taken. Returns that, or nothing with errno set.
template <class Create>
fs::path stageBeside(const fs::path& target, const Create& create) {
  static std::atomic<uint32_t> attempts = 0;
  for (;;) {
    fs::path name = target.parent_path() / cat(".predjit-", ::getpid(), '-', attempts++, ".tmp");
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

bool fillLike(int descriptor, const fs::path& target, std::string_view contents) {
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(descriptor, old.st_mode & 0777);
  return writeAll(descriptor, contents);
}

// The file gets a name only when it is whole, so a kill leaves nothing behind. Returns nothing where that cannot be
// done: on a file system such as NFS, or without /proc.
fs::path stageUnnamed(const std::string& path, const fs::path& target, std::string_view contents) {
  const int descriptor = ::open(target.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor < 0) return {};
  const int cause = fillLike(descriptor, target, contents) ? 0 : errno;
  const auto link = [self = cat("/proc/self/fd/", descriptor)](const char* name) {
    return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  };
  fs::path staged = cause == 0 ? stageBeside(target, link) : fs::path();
  ::close(descriptor);
  if (cause != 0) fail(path, cause);
  return staged;
}

[[noreturn]] void abandon(const std::string& path, const fs::path& staged, int cause) {
  ::unlink(staged.c_str());
  fail(path, cause);
}

// Not by mkstemp, whose files only their owner can read.
fs::path stageNamed(const std::string& path, const fs::path& target, std::string_view contents) {
  int descriptor = -1;
  fs::path staged = stageBeside(target, [&](const char* name) {
    descriptor = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor >= 0;
  });
  if (staged.empty()) fail(path, errno);
  int cause = fillLike(descriptor, target, contents) ? 0 : errno;
  if (::close(descriptor) != 0 && cause == 0) cause = errno;
  if (cause != 0) abandon(path, staged, cause);
  return staged;
}

}  // namespace

void requireReplaceable(const std::string& path) { targetOf(path); }

void replaceFile(const std::string& path, std::string_view contents) {
  const fs::path target = targetOf(path);
  fs::path staged = stageUnnamed(path, target, contents);
  if (staged.empty()) staged = stageNamed(path, target, contents);
  if (::rename(staged.c_str(), target.c_str()) != 0) abandon(path, staged, errno);
}

}  // namespace predjit::frontend
