// The mapping file, which says which child holds a solution index. The tree never needs it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace predjit::frontend {

class Mapping {
 public:
  /// Reads the one beside a master, given that master's folder with its slash, its architecture and its suffix. As it
  /// only spares reading every child, one that is missing or broken counts as empty.
  Mapping(const std::string& folder, const std::string& arch, const std::string& suffix);

  /// The name of the child that should hold `index`, or null.
  [[nodiscard]] const std::string* childOf(int32_t index) const;

 private:
  std::map<int64_t, std::string> byFirstIndex_;
};

}  // namespace predjit::frontend
