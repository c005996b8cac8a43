// A progress bar on stderr, for a run that turns out to be long.
#pragma once

#include <chrono>
#include <cstdint>

namespace predjit::tools {

/// It shows only on a terminal and, unless `allow` is called, only if stdout goes elsewhere.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void allow();
  /// `totalBytes` is 0 if it is unknown.
  void update(uint64_t problems, uint64_t bytes, uint64_t totalBytes) {
    if (enabled_ && problems % 16 == 0) show(problems, "problems", bytes, totalBytes);
  }
  /// For slow steps, as it reads the clock each time.
  void show(uint64_t count, const char* things, uint64_t done, uint64_t total);
  void clear();

 private:
  bool enabled_ = false, drawn_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace predjit::tools
