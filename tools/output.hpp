// Results go to stdout, and everything else to stderr.
#pragma once

#include <string_view>

#include "ir/counted.hpp"
#include "predjit/options.hpp"

namespace predjit::tools {

/// Both throw an Error if stdout cannot be written, as on a full disk. A closed pipe ends the process quietly.
void print(std::string_view text);
void flushOutput();

/// One line on stderr, after whatever has been printed. It never throws: the next `print` or flush does.
void note(std::string_view line);
/// `12.5%`.
std::string percent(uint64_t part, uint64_t whole);

/// Tells the user if native code was asked for and the interpreter answered.
void noteFallback(const Options& options, const Status& status);

}  // namespace predjit::tools
