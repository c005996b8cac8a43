// The findings that a project has accepted, so that only new ones fail its builds.
#pragma once

#include <map>
#include <set>

#include "analysis/check/finding.hpp"

namespace predjit::analysis {

class Baseline {
 public:
  /// The file that accepts everything in `report`: JSON Lines, a version and then each case, sorted.
  static std::string textOf(const CheckReport& report);
  /// Reads such a file, or the output of `check --format jsonl`. Throws an Error with the place of the first fault.
  static Baseline read(const std::string& path);

  struct Outcome {
    uint64_t accepted = 0;
    uint64_t gone = 0;  ///< Cases in the baseline that the report does not have.
  };
  /// Removes the cases that it lists, unless they have grown graver or spread to another device.
  Outcome apply(CheckReport& report) const;

 private:
  struct Accepted {
    Severity severity = Severity::Note;
    std::set<std::string> devices;
    bool everywhere = false;  // Some case of this id lists no devices.
  };
  using Key = std::tuple<std::string, std::string, std::string>;  // Library, code and case.

  void add(const Value& finding, const Value& each);

  std::map<Key, Accepted> accepted_;
};

}  // namespace predjit::analysis
