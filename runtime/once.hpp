// Containers that threads fill on first use and read without a lock.
#pragma once

#include <atomic>
#include <memory>

namespace predjit::runtime {

/// Owns an object that is set once.
template <class T>
class Once {
 public:
  Once() = default;
  Once(const Once&) = delete;
  Once& operator=(const Once&) = delete;
  ~Once() { delete get(); }

  [[nodiscard]] T* get() const { return object_.load(std::memory_order_acquire); }

  /// The object, which `make` returns if there is none yet. Threads that race may each call it, and one result is kept.
  template <class Make>
  T& getOr(Make make) const {
    if (T* object = get()) [[likely]] {
      return *object;
    }
    std::unique_ptr<T> made(new T(make()));
    T* earlier = nullptr;
    return object_.compare_exchange_strong(earlier, made.get(), std::memory_order_acq_rel) ? *made.release() : *earlier;
  }

 private:
  mutable std::atomic<T*> object_ = nullptr;
};

/// An array that extends itself as far as it is indexed, and whose elements never move. The first `size` are the
/// fastest.
template <class T>
class Growing {
 public:
  explicit Growing(size_t size) : size_(size), items_(std::make_unique<T[]>(size)) {}

  T& operator[](size_t i) const { return i < size_ ? items_[i] : beyond(i - size_); }

 private:
  [[gnu::noinline]] T& beyond(size_t i) const {
    return rest_.getOr([&] { return Growing(size_ * 2 + 16); })[i];
  }

  size_t size_;
  std::unique_ptr<T[]> items_;
  Once<Growing> rest_;
};

}  // namespace predjit::runtime
