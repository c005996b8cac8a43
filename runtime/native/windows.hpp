// Turns the commonest leaves of a table's classes into the windows of a jit::Test, which check many fields at once.
// Their constants are all data, so tables that differ only in those share one function.
#pragma once

#include <map>

#include "jit/byte_test.hpp"
#include "jit/program.hpp"

namespace predjit::runtime {

class Windows {
 public:
  /// `classes` are the leaves of each class, as Shapes::leavesOf gives them. Removes those that a window takes.
  Windows(const ir::Pool& pool, std::vector<std::vector<ir::ExprId>>& classes);

  [[nodiscard]] const std::vector<jit::Test::Window>& list() const { return windows_; }
  /// The bytes that they need at the start of each record.
  [[nodiscard]] uint32_t recordBytes() const { return recordBytes_; }
  /// Fills in those bytes, and appends to `records` what they point to.
  void write(std::vector<std::byte>& records, size_t stride) const;

 private:
  using Form = jit::Test::Form;
  using Place = std::pair<Form, uint32_t>;  // With the window's offset in the subject.
  /// What a leaf asks of one window: some bytes of its constants, by their position.
  struct Claim {
    Place place;
    std::vector<std::pair<uint32_t, uint8_t>> bytes{};
  };

  const std::optional<Claim>& claimOf(ir::ExprId leaf);
  std::optional<Claim> claimOnByte(ir::ExprId leaf);
  [[nodiscard]] std::optional<Claim> claimOnWord(ir::ExprId leaf) const;
  void choose(const std::vector<std::vector<ir::ExprId>>& classes);

  const ir::Pool& pool_;
  jit::ByteTests byteTests_;
  ir::IdMap<std::optional<Claim>> claims_;
  std::vector<jit::Test::Window> windows_;
  std::map<Place, uint32_t> starts_;  // In a class's constants, which are its record's bytes and then the shared ones.
  uint32_t recordBytes_ = 0, sharedBytes_ = 0;
  std::vector<std::vector<uint8_t>> constants_;
};

}  // namespace predjit::runtime
