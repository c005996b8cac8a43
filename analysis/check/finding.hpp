// What a check of a library reports.
#pragma once

#include <cstdint>
#include <string_view>

namespace predjit::analysis {

/// Only an error fails a check.
enum class Severity : uint8_t { Error, Warning, Note };

std::string_view nameOf(Severity severity);

}  // namespace predjit::analysis
