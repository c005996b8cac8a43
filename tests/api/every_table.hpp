// A small library that has every kind of table and ranker of one profile.
#pragma once

#include <cstdint>
#include <string>

namespace predjit::test {

struct EveryTable {
  std::string yaml;
  uint64_t tables = 0;  ///< A problem reaches the one whose number, from 0, is its `inc_d`.
};

/// `profile` is "tensile", "tensilelite", "tensilelite7" or "tensilelite10.2".
EveryTable everyTableOf(const std::string& profile);

}  // namespace predjit::test
