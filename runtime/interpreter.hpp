// Answers a query from one file's unsimplified IR. It is the first tier, and the reference for native code.
#pragma once

#include "runtime/request.hpp"

namespace predjit::runtime {

class Dispatcher;

uint32_t interpretRank(Dispatcher& dispatcher, uint32_t file, const Request& request, std::span<Solution> out);
void interpretList(Dispatcher& dispatcher, uint32_t file, const Request& request, Listing& listing);

}  // namespace predjit::runtime
