// XXH3, which finds damage and change but not forgery.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "frontend/format/file.hpp"

namespace predjit::runtime::bundle {

uint64_t checksumOf(std::string_view bytes);
/// Of the file from `offset` to its end.
uint64_t checksumOf(const frontend::File& file, uint64_t offset);

/// 128 bits, as 32 hexadecimal digits.
std::string digestOf(std::string_view bytes);
std::string digestOf(const frontend::File& file);

}  // namespace predjit::runtime::bundle
