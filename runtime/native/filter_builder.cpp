// Builds the two ways to learn which rows of a table pass: a test of one class, and a sieve of them all.
#include <map>
#include <numeric>

#include "ir/passes/rules.hpp"
#include "runtime/native/builders.hpp"
#include "runtime/native/columns.hpp"
#include "runtime/native/windows.hpp"

namespace predjit::runtime {
namespace {

using ir::Bits;
using ir::ExprId;

// With fewer classes than this, testing each is as quick as the sieve.
constexpr size_t kClassesForSieve = 10;

class FilterBuilder {
 public:
  FilterBuilder(ir::Pool& pool, search::BlobWriter<TablePlan>& table, jit::Program& program)
      : pool_(pool), shapes_(pool), table_(table), program_(program) {}

  // Classes are sorted by their leaves, cheapest first, and then dealt out so that neighbours share a group.
  std::vector<uint32_t> classify(std::span<const ExprId> conditions) {
    std::vector<std::vector<uint32_t>> found;
    std::vector<uint32_t> classOfRow;
    ir::IdMap<uint32_t> seen;
    for (const ExprId condition : conditions) {
      if (seen.find(condition) == nullptr) {
        seen.set(condition, found.size());
        found.emplace_back();
        for (const ExprId leaf : shapes_.leavesOf(condition)) found.back().push_back(leafNumber(leaf));
      }
      classOfRow.push_back(*seen.find(condition));
    }
    std::vector<uint32_t> order(found.size()), ids(found.size());
    std::iota(order.begin(), order.end(), 0);
    const auto costOf = [&](uint32_t leaf) { return std::pair(pool_[leaves_[leaf].shape].weight, leaf); };
    std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) {
      return std::ranges::lexicographical_compare(found[a], found[b], {}, costOf, costOf);
    });
    const size_t words = (found.size() + 31) / 32;
    for (size_t rank = 0; rank < order.size(); ++rank) {
      const uint32_t id = ids[order[rank]] = rank % words * 32 + rank / words;
      classes_.resize(std::max<size_t>(classes_.size(), id + 1));
      classes_[id] = std::move(found[order[rank]]);
    }
    for (uint32_t& id : classOfRow) id = ids[id];
    return classOfRow;
  }

  // What no window takes has a slot for each shape, and more for a shape that some class has several of.
  void addTest(ExprId guard) {
    std::vector<std::vector<ExprId>> rests(classes_.size());
    const std::vector<ExprId> shared = shapes_.leavesOf(guard);
    for (const ExprId leaf : shared) leafNumber(leaf);
    for (size_t id = 0; id < classes_.size(); ++id) {
      if (!classes_[id]) continue;
      rests[id] = shared;
      for (const uint32_t leaf : *classes_[id]) rests[id].push_back(leaves_[leaf].expr);
    }
    const Windows windows(pool_, rests);

    std::map<std::pair<uint32_t, uint32_t>, std::vector<const Shaped*>> slots;  // By family and occurrence.
    for (size_t id = 0; id < classes_.size(); ++id) {
      for (const ExprId each : rests[id]) {
        const Shaped& leaf = leaves_[leafNumber(each)];
        for (uint32_t occurrence = 0;; ++occurrence) {
          std::vector<const Shaped*>& slot = slots[{*familyNumbers_.find(leaf.shape), occurrence}];
          slot.resize(classes_.size());
          if (slot[id] != nullptr) continue;
          slot[id] = &leaf;
          break;
        }
      }
    }
    Columns record(pool_, 1, windows.recordBytes());
    std::vector<ExprId> tests;
    tests.reserve(slots.size());
    for (auto& [key, leaves] : slots) tests.push_back(slotTest(leaves, record));
    std::ranges::stable_sort(tests, {}, [&](ExprId test) { return pool_[test].weight; });

    std::vector<std::byte> data(size_t{record.end()} * classes_.size());
    record.write(data, record.end());
    windows.write(data, record.end());
    table_.header.test = addFunction(program_, "test", jit::Test{windows.list(), pool_.junction(ir::Op::And, tests)});
    table_.header.recordSize = record.end();
    table_.header.records = table_.add(data, jit::Test::kWindowBytes);
  }

  void addSieve() {
    if (classes_.size() < kClassesForSieve) {
      table_.header.fewClasses = classes_.size();
    } else if (classes_.size() <= kMaxClasses) {
      addLeaves();
    }
  }

 private:
  void addLeaves() {
    jit::Sieve sieve;
    std::vector<std::byte> data;
    std::vector<uint32_t> bitOfLeaf(leaves_.size());
    uint32_t bits = 0;
    for (const std::vector<uint32_t>& family : families_) {
      if (family.size() > 2) addFamily(family, bits, bitOfLeaf, sieve, data);
    }
    for (const std::vector<uint32_t>& family : families_) {
      for (size_t i = 0; family.size() <= 2 && i < family.size(); ++i)
        addFamily({&family[i], 1}, bits, bitOfLeaf, sieve, data);
    }
    sieve.words = (bits + 63) / 64;
    if (sieve.words > kMaxLeafWords) return;
    table_.header.leafWords = sieve.words;
    table_.header.columns = table_.add(data, sizeof(ClassBlock));
    table_.header.sieve = addFunction(program_, "sieve", std::move(sieve));
    addSurvivors(bitOfLeaf);
  }

  uint32_t leafNumber(ExprId leaf) {
    if (const uint32_t* known = leafNumbers_.find(leaf)) return *known;
    const ExprId shape = leaves_.emplace_back(shapes_.split(leaf)).shape;
    if (familyNumbers_.find(shape) == nullptr) {
      familyNumbers_.set(shape, families_.size());
      families_.emplace_back();
    }
    families_[*familyNumbers_.find(shape)].push_back(leaves_.size() - 1);
    leafNumbers_.set(leaf, leaves_.size() - 1);
    return leaves_.size() - 1;
  }

  // A class without this leaf gets zeros if they make it true, as in m >= 0. Otherwise a flag turns the slot off.
  ExprId slotTest(std::vector<const Shaped*>& leaves, Columns& record) {
    const Shaped* any = *std::ranges::find_if(leaves, [](const Shaped* leaf) { return leaf != nullptr; });
    Columns::Values absent(leaves.size());
    for (size_t id = 0; id < leaves.size(); ++id) {
      if (classes_[id]) absent[id] = leaves[id] == nullptr ? 1 : 0;
      if (leaves[id] == nullptr) leaves[id] = any;
    }
    const ExprId withZeros =
        shapes_.merge(leaves, [&](Type type, const std::vector<Bits>& /*values*/) { return pool_.constant(type, 0); });
    const bool zerosPass = ir::Rewriter(pool_, [&](ExprId id) {
                             return applyIdentities(pool_, foldConstants(pool_, id));
                           })(withZeros) == ir::kTrue;
    const ExprId test = shapes_.merge(leaves, [&](Type type, const std::vector<Bits>& values) {
      Columns::Values column(values.size());
      for (size_t id = 0; id < values.size(); ++id) {
        if (absent[id] == 0U) column[id] = values[id];
        if (absent[id] == 1U && zerosPass) column[id] = 0;
      }
      return record.add(type, column);
    });
    if (zerosPass || std::ranges::find(absent, Bits{1}) == absent.end()) return test;
    return pool_.make(ir::Op::Or, {record.add(Type::Bool, absent), test});
  }

  void addFamily(std::span<const uint32_t> family, uint32_t& bits, std::vector<uint32_t>& bitOfLeaf, jit::Sieve& sieve,
                 std::vector<std::byte>& data) {
    constexpr uint32_t kPadding = jit::Sieve::kPadding;
    const auto count = static_cast<uint32_t>(family.size());
    const uint32_t padded = count == 1 ? 1 : (count + kPadding - 1) / kPadding * kPadding;
    std::vector<const Shaped*> leaves;
    for (const uint32_t leaf : family) {
      bitOfLeaf[leaf] = bits + leaves.size();
      leaves.push_back(&leaves_[leaf]);
    }
    Columns arrays(pool_, padded, data.size());
    const ExprId test = shapes_.merge(leaves, [&](Type type, const std::vector<Bits>& values) {
      return arrays.add(type, {values.begin(), values.end()});
    });
    data.resize(arrays.end());
    arrays.write(data, 0);
    sieve.families.push_back({test, count, bits});
    bits += padded;
  }

  void addSurvivors(const std::vector<uint32_t>& bitOfLeaf) {
    constexpr size_t kWords = kClassesInBlock / 32;
    const size_t blocks = (classes_.size() + kClassesInBlock - 1) / kClassesInBlock,
                 sets = 1 + table_.header.leafWords * size_t{64};
    std::vector<uint32_t> survivors(blocks * sets * kWords, ~0U);
    for (size_t id = 0; id < blocks * kClassesInBlock; ++id) {
      const auto remove = [&](size_t set) {
        survivors[(id / kClassesInBlock * sets + set) * kWords + id / 32 % kWords] &= ~(1U << id % 32);
      };
      if (id >= classes_.size() || !classes_[id]) {
        remove(0);
        continue;
      }
      for (const uint32_t leaf : *classes_[id]) remove(1 + bitOfLeaf[leaf]);
    }
    std::vector<uint64_t> used(table_.header.leafWords);
    for (const uint32_t bit : bitOfLeaf) used[bit / 64] |= uint64_t{1} << bit % 64;
    table_.header.classBlocks = blocks;
    table_.header.leaves = table_.add(used);
    table_.header.survivors = table_.add(survivors, sizeof(ClassBlock));
  }

  ir::Pool& pool_;
  Shapes shapes_;
  search::BlobWriter<TablePlan>& table_;
  jit::Program& program_;
  std::vector<Shaped> leaves_;
  std::vector<std::vector<uint32_t>> families_;  // The leaves of each shape.
  ir::IdMap<uint32_t> leafNumbers_, familyNumbers_;
  std::vector<std::optional<std::vector<uint32_t>>> classes_;  // Each one's leaves. Dealing them out leaves gaps.
};

}  // namespace

std::vector<uint32_t> buildFilter(ir::Pool& pool, std::span<const ExprId> conditions, ExprId guard, bool wantsSieve,
                                  search::BlobWriter<TablePlan>& table, jit::Program& program) {
  FilterBuilder builder(pool, table, program);
  std::vector<uint32_t> classOfRow = builder.classify(conditions);
  builder.addTest(guard);
  if (wantsSieve) builder.addSieve();
  return classOfRow;
}

}  // namespace predjit::runtime
