// Holds the compiled plans of one library.
#pragma once

#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "runtime/native/plan.hpp"

namespace predjit::runtime {

/// A pick reads a few lines from each of several plans, so its time goes into cache and TLB misses. Plans therefore
/// lie together, in huge pages once there are many; each has its functions' addresses just before its data; and equal
/// ones, which devices often fold to, are one.
class PlanMemory {
 public:
  /// The result lives as long as this does.
  const Plan& add(const search::Blob& blob, std::shared_ptr<const Code> code);

 private:
  struct Held {
    const Plan* plan;
    size_t size;
    std::shared_ptr<const Code> code;
  };
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::byte* allocate(size_t size);

  std::unordered_multimap<size_t, Held> plans_;  // By the hash of their data.
  std::vector<std::unique_ptr<void, Free>> blocks_;
  std::span<std::byte> unused_;
  size_t total_ = 0;
};

}  // namespace predjit::runtime
