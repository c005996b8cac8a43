// The indexed layout, `format_version: 2`: the solution records lie in one binary value, and a list says where.
#pragma once

#include <optional>
#include <vector>

#include "frontend/format/reader.hpp"

namespace predjit::frontend {

struct RecordSlice {
  int32_t index;
  uint64_t offset, size;  ///< In the document.
};

/// The slices by rising index, or nothing if the document has the eager layout. It moves the reader, and throws for a
/// later layout or a faulty list.
std::optional<std::vector<RecordSlice>> readRecordIndex(Reader& reader);

}  // namespace predjit::frontend
