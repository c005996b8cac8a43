// A serialized document in any of the formats, seen as msgpack bytes.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "frontend/format/file.hpp"
#include "frontend/format/transcode.hpp"

namespace predjit::frontend {

class Document {
 public:
  /// The format follows from the name: .dat, .json, and YAML for any other; then .zlib if it is compressed.
  /// A plain .dat file is streamed, and the others are held in memory.
  static Document open(const std::string& path);
  /// `name` is for messages.
  Document(std::string name, Syntax syntax, std::string contents);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the file as it was opened.
  [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
  [[nodiscard]] uint64_t size() const { return file_ ? stamp_.size : bytes_.size(); }

  /// Null if the bytes are in memory.
  [[nodiscard]] const File* streamed() const { return file_.get(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  /// Where the value that starts at `offset` is, in the user's terms. It reads the document again, so that reading
  /// a sound one need not keep track.
  [[nodiscard]] Place placeOf(uint64_t offset) const;

  /// The whole document.
  [[nodiscard]] Value value() const;

 private:
  explicit Document(std::unique_ptr<File> file);

  std::string name_;
  Syntax syntax_ = Syntax::Msgpack;
  FileStamp stamp_;
  std::unique_ptr<File> file_;
  std::string text_, bytes_;
};

/// Calls `take` with each line of a JSON Lines text. An Error from either is given the file and line.
void forEachJsonLine(const std::string& name, std::string_view text, const std::function<void(const Value&)>& take);

}  // namespace predjit::frontend
