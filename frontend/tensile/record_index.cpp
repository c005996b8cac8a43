#include "frontend/tensile/record_index.hpp"

#include <algorithm>

#include "ir/limits.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {
namespace {

constexpr int64_t kIndexedLayout = 2;

void seekKey(Reader& reader, std::string_view key) {
  reader.seek(0);
  if (!reader.findKey(key)) throw Error("missing-key", cat("a file of format_version 2 needs the key '", key, "'"));
}

}  // namespace

std::optional<std::vector<RecordSlice>> readRecordIndex(Reader& reader) {
  reader.seek(0);
  const int64_t version = reader.findKey("format_version") ? reader.integer() : 0;
  if (version < kIndexedLayout) return std::nullopt;
  if (version > kIndexedLayout) {
    throw Error("unknown-format", cat("format_version is ", version, ", and predjit reads versions up to 2"));
  }

  seekKey(reader, "solutions_blob");
  const uint64_t blobSize = reader.beginBinary(), blob = reader.offset();
  if (blobSize > reader.document().size() - blob) throw Error("truncated-file", "the file ends within solutions_blob");

  seekKey(reader, "solutions_index");
  const uint64_t list = reader.offset();
  const uint32_t numbers = reader.beginList();
  if (numbers % 3 != 0) {
    throw Error("bad-value",
                cat("expected an index, an offset and a length for each solution, found ", numbers, " numbers"));
  }
  limits::check(numbers / 3, limits::kFileItems, "solutions in a file");
  const auto upTo = [&](uint64_t most, std::string_view what) -> uint64_t {
    const int64_t number = reader.integer();
    if (number >= 0 && static_cast<uint64_t>(number) <= most) return number;
    throw Error("bad-value", cat("expected ", what, " from 0 to ", most, ", found ", number));
  };
  std::vector<RecordSlice> slices;
  for (uint32_t i = 0; i < numbers; i += 3) {
    const auto index = static_cast<int32_t>(upTo(INT32_MAX, "an index"));
    const uint64_t offset = upTo(blobSize, "an offset in solutions_blob");
    slices.push_back({index, blob + offset, upTo(blobSize - offset, "a length within solutions_blob")});
  }
  std::ranges::sort(slices, {}, &RecordSlice::index);
  reader.blame(list);
  if (const auto twice = std::ranges::adjacent_find(slices, {}, &RecordSlice::index); twice != slices.end())
    throw Error("duplicate-index", cat("two solutions have the index ", twice->index));
  return slices;
}

}  // namespace predjit::frontend
