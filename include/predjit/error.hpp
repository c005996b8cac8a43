// The one exception that predjit throws for bad input.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "predjit/export.h"

namespace predjit {

/// Where in the input a fault lies. Text has a line and column; msgpack has a byte offset.
struct Place {
  std::string file{};
  uint64_t line = 0;    ///< From 1; 0 if unknown.
  uint64_t column = 0;  ///< From 1; 0 if unknown.
  std::string sourceLine{};
  std::string path{};  ///< Such as `solutions[412].problemPredicate.value[3]`.
  std::optional<uint64_t> byte{};
};

class PREDJIT_API Error : public std::exception {
 public:
  /// `code` is a stable name such as "unknown-predicate". `help` says what to do about it.
  Error(std::string code, std::string message, std::string help = {}, Place place = {});

  /// This error at `place`, unless it already names a file.
  [[nodiscard]] Error at(Place place) const;

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] const std::string& message() const { return message_; }
  [[nodiscard]] const std::string& help() const { return help_; }
  [[nodiscard]] const Place& place() const { return place_; }

  /// The whole diagnostic, as the command prints it.
  [[nodiscard]] const char* what() const noexcept override { return rendered_.c_str(); }

 private:
  std::string code_, message_, help_;
  Place place_;
  std::string rendered_;
};

}  // namespace predjit
