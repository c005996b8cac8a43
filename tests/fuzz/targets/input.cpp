#include "tests/fuzz/targets/input.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "frontend/format/transcode.hpp"
#include "ir/strings.hpp"
#include "tests/support/layouts.hpp"

namespace predjit::fuzz {
namespace {

constexpr std::string_view kMarker = "\n==> ";
constexpr size_t kLongestName = 100;

// Takes what comes before `end` out of `rest`, and `end` with it.
std::string_view takeUntil(std::string_view& rest, std::string_view end) {
  const std::string_view taken = rest.substr(0, rest.find(end));
  rest.remove_prefix(std::min(taken.size() + end.size(), rest.size()));
  return taken;
}

}  // namespace

Input Input::of(std::string_view bytes) {
  Input input;
  std::string_view heading = takeUntil(bytes, kMarker);
  const std::string_view seed = takeUntil(heading, " ");
  std::from_chars(seed.data(), seed.data() + seed.size(), input.seed);
  input.profile = heading;
  while (!bytes.empty()) {
    std::string_view part = takeUntil(bytes, kMarker);
    // Whatever the fuzzer makes of a name, it stays that of a file in the scratch folder.
    std::string name(takeUntil(part, "\n").substr(0, kLongestName));
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
    input.parts.push_back({std::move(name), std::string(part)});
  }
  return input;
}

std::string Input::bytes() const {
  std::string bytes = cat(seed, profile.empty() ? "" : " ", profile);
  for (const auto& [name, contents] : parts) bytes += cat(kMarker, name, '\n', contents);
  return bytes;
}

std::string Input::writeTo(const test::Scratch& scratch) const {
  for (const auto& [name, contents] : parts)
    scratch.write(name, name.ends_with(".zlib") && !contents.starts_with('x') ? test::compressed(contents) : contents);
  return scratch.path() / (parts.empty() ? "" : parts[0].name);
}

std::string packedLibrary(const Value& library) {
  std::string bytes = frontend::toMsgpack(library);
  for (const char* name : {"table_bin", "solutions_blob"}) {
    const std::string key = frontend::toMsgpack(name);
    for (size_t at = 0; (at = bytes.find(key, at)) != std::string::npos && (at += key.size()) < bytes.size();) {
      const auto tag = static_cast<uint8_t>(bytes[at]);
      if (tag >= 0xd9 && tag <= 0xdb) bytes[at] = static_cast<char>(tag - 0xd9 + 0xc4);
      if (tag >= 0xa0 && tag <= 0xbf) bytes.replace(at, 1, {'\xc4', static_cast<char>(tag - 0xa0)});
    }
  }
  return bytes;
}

std::vector<std::string> contentsOf(std::string_view folder) {
  const std::filesystem::directory_iterator files(test::sourceDir() / folder);
  std::vector<std::string> contents;
  for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(files), end(files)))
    contents.push_back(test::readFile(path));
  return contents;
}

}  // namespace predjit::fuzz
