#include "tests/api/support.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local uint64_t allocations = 0;

void* counted(void* memory) {
  ++allocations;
  return memory;
}

void* orThrow(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

// The array forms call these.
void* operator new(size_t size, const std::nothrow_t& /*unused*/) noexcept {
  return counted(std::malloc(size + (size == 0 ? 1 : 0)));
}
void* operator new(size_t size) { return orThrow(operator new(size, std::nothrow)); }
void* operator new(size_t size, std::align_val_t alignment) {
  const auto step = static_cast<size_t>(alignment);
  return orThrow(counted(std::aligned_alloc(step, (size / step + 1) * step)));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }

uint64_t predjit::test::allocationsIn(const std::function<void()>& work) {
  const uint64_t before = allocations;
  work();
  return allocations - before;
}
