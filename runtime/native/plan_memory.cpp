#include "runtime/native/plan_memory.hpp"

#include <sys/mman.h>

namespace predjit::runtime {
namespace {

constexpr size_t kHugePage = 2 << 20;
constexpr size_t kWorthHugePages = 128 << 10;

constexpr size_t roundedUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

std::byte* PlanMemory::allocate(size_t size) {
  total_ += size;
  if (size > unused_.size()) {
    const size_t unit = total_ < kWorthHugePages ? search::Blob::kAlignment : kHugePage, length = roundedUp(size, unit);
    void* block = blocks_.emplace_back(std::aligned_alloc(unit, length)).get();
    if (block == nullptr) throw std::bad_alloc();
    if (unit == kHugePage) madvise(block, length, MADV_HUGEPAGE);  // Only a hint.
    unused_ = {static_cast<std::byte*>(block), length};
  }
  return std::exchange(unused_, unused_.subspan(size)).data();
}

const Plan& PlanMemory::add(const search::Blob& blob, std::shared_ptr<const Code> code) {
  const std::span<const std::byte> data = blob.bytes();
  const size_t hash = std::hash<std::string_view>()({reinterpret_cast<const char*>(data.data()), data.size()});
  for (auto [same, end] = plans_.equal_range(hash); same != end; ++same) {
    const Held& held = same->second;
    if (held.code == code && held.size == data.size() && std::memcmp(held.plan->data, data.data(), data.size()) == 0)
      return *held.plan;
  }

  const std::vector<jit::Entry>& functions = code->functions();
  const size_t head = roundedUp(sizeof(Plan) + functions.size() * sizeof(jit::Entry), search::Blob::kAlignment);
  std::byte* start = allocate(head + data.size());
  auto* entries = reinterpret_cast<jit::Entry*>(start + sizeof(Plan));
  std::ranges::copy(functions, entries);
  std::ranges::copy(data, start + head);
  const Plan* plan = new (start) Plan{reinterpret_cast<const PlanData*>(start + head), entries};
  plans_.emplace(hash, Held{plan, data.size(), std::move(code)});
  return *plan;
}

}  // namespace predjit::runtime
