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

}  // namespace

void requireReplaceable(const std::string& path) { targetOf(path); }

void replaceFile(const std::string& path, std::string_view contents) {
  static std::atomic<uint32_t> attempts = 0;
  const fs::path target = targetOf(path);
  fs::path staged;
  int descriptor = -1;
  // Not mkstemp, whose files only their owner can read.
  while (descriptor < 0) {
    staged = target.parent_path() / cat(".predjit-", ::getpid(), '-', attempts++, ".tmp");
    descriptor = ::open(staged.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno != EEXIST) fail(path, errno);
  }
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(descriptor, old.st_mode & 0777);

  int cause = writeAll(descriptor, contents) ? 0 : errno;
  if (::close(descriptor) != 0 && cause == 0) cause = errno;
  if (cause == 0 && ::rename(staged.c_str(), target.c_str()) != 0) cause = errno;
  if (cause == 0) return;
  ::unlink(staged.c_str());
  fail(path, cause);
}

}  // namespace predjit::frontend
