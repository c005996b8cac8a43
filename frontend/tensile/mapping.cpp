#include "frontend/tensile/mapping.hpp"

#include "frontend/format/document.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::frontend {

Mapping::Mapping(const std::string& folder, const std::string& arch, const std::string& suffix) {
  for (const std::string& middle : {arch + '_', std::string()}) {
    for (const char* compression : {".zlib", ""}) {
      const std::string path = cat(folder, "TensileLiteLibrary_lazy_", middle, "Mapping", suffix, compression);
      if (!stampOf(path)) continue;
      try {
        const Value entries = Document::open(path).value();
        for (const auto& [key, child] : entries.asMap()) {
          int64_t first = 0;
          if (std::from_chars(key.data(), key.data() + key.size(), first).ec == std::errc())
            byFirstIndex_[first] = child.asString();
        }
        return;
      } catch (const Error&) {
        byFirstIndex_.clear();
      }
    }
  }
}

const std::string* Mapping::childOf(int32_t index) const {
  const auto after = byFirstIndex_.upper_bound(index);
  return after != byFirstIndex_.begin() ? &std::prev(after)->second : nullptr;
}

}  // namespace predjit::frontend
