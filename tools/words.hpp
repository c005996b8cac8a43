// Lists of words as text, and back.
#pragma once

#include <algorithm>
#include <functional>

#include "ir/strings.hpp"

namespace predjit::tools {

template <class Range, class Project = std::identity>
void appendJoined(std::string& out, const Range& values, std::string_view separator, Project project = {}) {
  for (bool first = true; const auto& value : values) {
    if (!first) out += separator;
    append(out, std::invoke(project, value));
    first = false;
  }
}

template <class Range, class Project = std::identity>
std::string joined(const Range& values, std::string_view separator, Project project = {}) {
  std::string text;
  appendJoined(text, values, separator, project);
  return text;
}

/// One more than there are separators, so some may be empty.
inline std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
  }
  return parts;
}

/// As few lines of at most `width` as the items fit in.
inline std::vector<std::string> wrapped(const std::vector<std::string>& items, std::string_view separator,
                                        size_t width) {
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (lines.empty() || lines.back().size() + separator.size() + item.size() > width) {
      lines.push_back(item);
    } else {
      lines.back() += cat(separator, item);
    }
  }
  return lines;
}

}  // namespace predjit::tools
