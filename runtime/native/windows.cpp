#include "runtime/native/windows.hpp"

#include <array>
#include <cstring>
#include <set>

#include "ir/arithmetic.hpp"

namespace predjit::runtime {
namespace {

constexpr uint32_t kWindow = jit::Test::kWindowBytes;
constexpr uint32_t kByteConstants = 3 * kWindow, kWordConstants = 2 * jit::Test::kWords * sizeof(uint16_t);

// A window for fewer fields than this costs more than their tests.
constexpr size_t kFieldsForWindow = 3;

std::optional<ir::Location> subjectField(const ir::Pool& pool, ir::ExprId id) {
  if (pool[id].op != ir::Op::Load || pool[id].location().space != ir::Space::Subject) return std::nullopt;
  const ir::Location at = pool[id].location();
  return at.offset % sizeOf(at.storage) == 0 ? std::optional(at) : std::nullopt;
}

}  // namespace

Windows::Windows(const ir::Pool& pool, std::vector<std::vector<ir::ExprId>>& classes) : pool_(pool), byteTests_(pool) {
  choose(classes);
  for (std::vector<ir::ExprId>& leaves : classes) {
    std::vector<uint8_t>& constants = constants_.emplace_back(recordBytes_ + sharedBytes_);
    std::vector<bool> taken(constants.size());
    std::erase_if(leaves, [&](ir::ExprId leaf) {
      const std::optional<Claim>& claim = claimOf(leaf);
      const auto start = claim ? starts_.find(claim->place) : starts_.end();
      if (start == starts_.end() || std::ranges::any_of(claim->bytes, [&](const auto& byte) -> bool {
            return taken[start->second + byte.first];
          }))
        return false;
      for (const auto& [position, value] : claim->bytes) {
        taken[start->second + position] = true;
        constants[start->second + position] = value;
      }
      return true;
    });
  }
}

void Windows::choose(const std::vector<std::vector<ir::ExprId>>& classes) {
  std::map<Place, std::set<uint32_t>> fields;
  for (const std::vector<ir::ExprId>& leaves : classes) {
    for (const ir::ExprId leaf : leaves) {
      if (claims_.find(leaf) != nullptr) continue;
      if (const std::optional<Claim>& claim = claimOf(leaf)) fields[claim->place].insert(claim->bytes[0].first);
    }
  }
  for (const auto& [place, used] : fields) {
    const auto [form, subject] = place;
    // Once there is one window, a further one costs little, and makes more tables alike.
    const size_t needed = form == Form::Bytes || windows_.empty() ? kFieldsForWindow : 1;
    if (used.size() < needed || subject + kWindow > pool_.schema(ir::Space::Subject).size()) continue;
    // Bytes come first, and their offset starts the record.
    if (form == Form::Bytes) recordBytes_ = sizeof(uint32_t);
    uint32_t& end = form == Form::Bytes ? sharedBytes_ : recordBytes_;
    windows_.push_back({form, subject, end});
    end += form == Form::Bytes ? kByteConstants : kWordConstants;
  }
  for (const auto& [form, subject, constants] : windows_)
    starts_[{form, subject}] = constants + (form == Form::Bytes ? recordBytes_ : 0);
}

const std::optional<Windows::Claim>& Windows::claimOf(ir::ExprId leaf) {
  if (claims_.find(leaf) == nullptr) {
    std::optional<Claim> claim = claimOnByte(leaf);
    claims_.set(leaf, claim ? std::move(claim) : claimOnWord(leaf));
  }
  return *claims_.find(leaf);
}

std::optional<Windows::Claim> Windows::claimOnByte(ir::ExprId leaf) {
  const std::optional<jit::ByteTest> test = byteTests_(leaf);
  const std::optional<jit::ByteRange> range = test ? test->asRange() : std::nullopt;
  if (!test || !range) return std::nullopt;
  const uint32_t at = test->offset % kWindow;
  return Claim{{Form::Bytes, test->offset - at},
               {{at, range->mask}, {kWindow + at, range->low}, {2 * kWindow + at, range->span}}};
}

std::optional<Windows::Claim> Windows::claimOnWord(ir::ExprId leaf) const {
  // Takes `id` apart as `left op constant`, and goes on to `left`.
  const auto split = [&](ir::ExprId& id, ir::Op op) {
    const std::optional<ir::Bits> constant = pool_[id].op == op ? pool_.constantOf(pool_[id][1]) : std::nullopt;
    if (constant) id = pool_[id][0];
    return constant;
  };
  Form form = Form::Sizes;
  std::array<std::optional<ir::Bits>, 2> constants;
  ir::ExprId field = leaf;
  if (const std::optional<ir::Bits> least = split(field, ir::Op::Ge)) {
    constants[1] = least;
  } else if (const std::optional<ir::Bits> below = split(field, ir::Op::Gt)) {
    constants[1] = std::max(*below, *below + 1);
  } else if (pool_[leaf].op == ir::Op::Eq) {
    if (split(field, ir::Op::Eq) == 0U) constants[0] = split(field, ir::Op::BitAnd);
  } else if (split(field, ir::Op::Lt) == jit::Test::kSpanLimit) {
    form = Form::Spans;
    ir::Bits factor = 1, addend = 0;
    for (ir::ExprId before = leaf; std::exchange(before, field) != field;) {
      addend += factor * split(field, ir::Op::Add).value_or(0);
      factor *= split(field, ir::Op::Mul).value_or(1);
    }
    constants = {factor, addend};
  }
  const std::optional<ir::Location> at = subjectField(pool_, field);
  if (!at || at->storage != Storage::U64 || (!constants[0] && !constants[1]) ||
      std::ranges::max(constants) > UINT16_MAX)
    return std::nullopt;
  Claim claim{{form, at->offset - at->offset % kWindow}};
  for (uint32_t i = 0; i < 2; ++i) {
    const uint32_t position = (i * jit::Test::kWords + at->offset % kWindow / 8) * sizeof(uint16_t);
    if (const std::optional<ir::Bits> value = constants[i])
      claim.bytes.insert(claim.bytes.end(), {{position, *value & 255}, {position + 1, *value >> 8}});
  }
  return claim;
}

void Windows::write(std::vector<std::byte>& records, size_t stride) const {
  if (windows_.empty()) return;
  std::map<std::vector<uint8_t>, size_t> offsets;
  records.resize((records.size() + kWindow - 1) / kWindow * kWindow);
  for (size_t id = 0; id < constants_.size(); ++id) {
    std::memcpy(&records[id * stride], constants_[id].data(), recordBytes_);
    if (sharedBytes_ == 0) continue;
    const auto [shared, isNew] =
        offsets.try_emplace({constants_[id].begin() + recordBytes_, constants_[id].end()}, records.size());
    const std::span<const std::byte> bytes = std::as_bytes(std::span(shared->first));
    if (isNew) records.insert(records.end(), bytes.begin(), bytes.end());
    ir::storeField(&records[id * stride], Storage::U32, 0, shared->second - id * stride);
  }
}

}  // namespace predjit::runtime
