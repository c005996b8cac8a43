// Answers a query from a plan.
#pragma once

#include "runtime/native/plan.hpp"
#include "runtime/request.hpp"

namespace predjit::runtime {

class Dispatcher;

/// As `walkRank` for one solution, and for a request without a group.
Solution walkPick(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request);
uint32_t walkRank(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request,
                  std::span<Solution> out);
void walkList(Dispatcher& dispatcher, const Plan& plan, uint32_t file, const Request& request, Listing& listing);

}  // namespace predjit::runtime
