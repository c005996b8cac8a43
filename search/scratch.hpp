// Working memory for one search.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace predjit::search {

/// It is on the stack unless a table is very large. Then it is a buffer that the thread keeps, so that only the first
/// such query allocates. Searches may nest, as a host's ranker or filter can make queries of its own.
class Scratch {
 public:
  /// `bytes` must cover all that is taken.
  explicit Scratch(size_t bytes) {
    if (bytes <= sizeof local_) return;
    borrowed_ = std::exchange(spare(), {});
    if (borrowed_.size() < bytes) borrowed_.resize(bytes);
    next_ = borrowed_.data();
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (!borrowed_.empty()) spare() = std::move(borrowed_);
  }

  /// Unset elements. Take wider types before narrower ones.
  template <class T>
  T* take(size_t count) {
    return reinterpret_cast<T*>(std::exchange(next_, next_ + count * sizeof(T)));
  }

 private:
  static std::vector<std::byte>& spare() {
    thread_local std::vector<std::byte> buffer;
    return buffer;
  }

  alignas(64) std::byte local_[24 << 10];
  std::byte* next_ = local_;
  std::vector<std::byte> borrowed_;
};

}  // namespace predjit::search
