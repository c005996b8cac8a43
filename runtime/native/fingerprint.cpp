// Writes out everything in a program that affects its code, with expressions numbered by first use.
#include "ir/rewrite.hpp"
#include "runtime/native/code.hpp"

namespace predjit::runtime {
namespace {

class Fingerprint {
 public:
  explicit Fingerprint(const ir::Pool& pool) : pool_(pool) { put(pool.schema(ir::Space::Subject).size()); }
  std::string take() { return std::move(bytes_); }

  template <class First, class Second, class... Rest>
  void put(const First& first, const Second& second, const Rest&... rest) {
    put(first);
    put(second, rest...);
  }
  template <class T>
  void put(const std::vector<T>& all) {
    put(all.size());
    for (const T& each : all) put(each);
  }
  void put(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }
  void put(ir::ExprId id) {
    if (const uint32_t* number = numbers_.find(id)) return put(*number);
    const ir::ExprNode& node = pool_[id];
    put(0, static_cast<uint64_t>(node.op), static_cast<uint64_t>(node.type),
        node.op == ir::Op::Named ? 0 : node.payload, node.count);
    for (const ir::ExprId operand : node.operands()) put(operand);
    numbers_.set(id, ++count_);
  }
  void put(const jit::Single& body) { put(body.expr); }
  void put(const jit::Test& body) { put(body.windows, body.rest); }
  void put(const jit::Test::Window& window) {
    put(static_cast<uint64_t>(window.form), window.subject, window.constants);
  }
  void put(const jit::Several& body) { put(body.exprs); }
  void put(const jit::Batch& body) { put(body.expr); }
  void put(const jit::Router& body) { put(body.words, body.lookups, body.tests); }
  void put(const jit::Router::Lookup& lookup) { put(lookup.value, lookup.last, lookup.offset); }
  void put(const jit::Router::Test& test) { put(test.expr, test.others); }
  void put(const jit::Sieve& body) { put(body.words, body.families); }
  void put(const jit::Sieve::Family& family) { put(family.expr, family.count, family.firstBit); }

 private:
  const ir::Pool& pool_;
  ir::IdMap<uint32_t> numbers_;
  uint32_t count_ = 0;
  std::string bytes_;
};

}  // namespace

std::string fingerprintOf(const jit::Program& program) {
  Fingerprint fingerprint(*program.pool);
  for (const jit::Function& function : program.functions) {
    std::visit([&](const auto& body) { fingerprint.put(function.body.index(), body); }, function.body);
  }
  return fingerprint.take();
}

}  // namespace predjit::runtime
