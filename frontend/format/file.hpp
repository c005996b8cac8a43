// An open file, and the stamp by which a later change to it is noticed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include "ir/limits.hpp"

namespace predjit::frontend {

struct FileStamp {
  uint64_t inode = 0, size = 0;
  int64_t modified = 0;  ///< In nanoseconds.
  bool operator==(const FileStamp&) const = default;
};

/// Nothing if there is no such file.
std::optional<FileStamp> stampOf(const std::string& path);

/// The path of an input that a user names, for whom `-` is standard input.
inline std::string inputPath(const std::string& name) { return name == "-" ? "/dev/stdin" : name; }

/// Every failure is an Error that names the file.
class File {
 public:
  /// What opening a named pipe does if nobody is writing to it: wait, as `cat` would, or find it empty.
  enum class Pipe : uint8_t { Wait, NoWait };

  explicit File(std::string path, Pipe pipe = Pipe::Wait);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
  /// Not a pipe, a device or a folder.
  [[nodiscard]] bool isPlain() const { return plain_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Fills `into` from `offset`, and returns how much there was. Not for pipes.
  size_t read(uint64_t offset, char* into, size_t size) const;
  /// The whole file or pipe. A pipe, whose buffer grows by copying, may not pass the default limit.
  [[nodiscard]] std::string readAll(uint64_t limit = limits::kMemoryFileBytes) const;

 private:
  [[noreturn]] void fail(int cause) const;

  std::string path_;
  int descriptor_;
  FileStamp stamp_;
  bool plain_ = false;
};

}  // namespace predjit::frontend
