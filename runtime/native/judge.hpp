// Tells a search which rows of a table pass, from the table's native code.
#pragma once

#include "runtime/native/walk.hpp"

namespace predjit::runtime {

/// Which classes of a table pass: one at a time by its test, or all at once by its sieve.
class Classes {
 public:
  Classes(const Walk& walk, const TablePlan& table, const void* subject)
      : walk_(walk), table_(table), subject_(subject) {}

  [[nodiscard]] bool sieved() const { return sieved_; }
  [[nodiscard]] bool survived(uint32_t id) const { return (live_[id / 32] >> id % 32 & 1) != 0; }
  [[nodiscard]] bool test(uint32_t id, const void* subject) const { return walk_.test(table_, id, subject); }
  [[nodiscard]] bool passes(uint32_t id) const { return sieved_ ? survived(id) : test(id, subject_); }

  uint32_t liveGroups() {
    if (!sieved_) table_.sieve != kNoFunction ? sieve() : testEach();
    return groups_;
  }

 private:
  [[gnu::noinline]] void testEach() {
    if (table_.fewClasses == 0) return;
    groups_ = 0;
    for (uint32_t id = 0; id < table_.fewClasses; ++id) groups_ |= uint32_t{test(id, subject_)} << id;
    live_[0] = groups_;
    sieved_ = true;
  }

  [[gnu::noinline]] void sieve() {
    uint64_t failed[kMaxLeafWords];
    walk_.functions[table_.sieve](subject_, walk_.context, table_.at(table_.columns), failed);
    const auto* sets = reinterpret_cast<const ClassBlock*>(table_.at(table_.survivors));
    ClassBlock any{};
    for (uint32_t block = 0; block < table_.classBlocks; ++block) {
      ClassBlock live = *sets++;
      for (uint32_t word = 0; word < table_.leafWords; ++word, sets += 64) {
        for (uint64_t bits = failed[word] & table_.at(table_.leaves)[word]; bits != 0; bits &= bits - 1)
          live &= sets[__builtin_ctzll(bits)];
      }
      std::memcpy(live_ + block * (kClassesInBlock / 32), &live, sizeof live);
      any |= live;
    }
    groups_ = any[0] | any[1] | any[2] | any[3] | any[4] | any[5] | any[6] | any[7];
    sieved_ = true;
  }

  const Walk& walk_;
  const TablePlan& table_;
  const void* subject_;
  bool sieved_ = false;
  uint32_t groups_ = ~0U;
  uint32_t live_[kMaxClasses / 32];
};

/// Most searches end on the first row that they ask, so the sieve waits until some rows have failed.
class TableJudge final : public search::Judge {
 public:
  TableJudge(const Walk& walk, const TablePlan& table, const Request& request)
      : walk_(walk), table_(table), request_(request), classes_(walk, table, request.subject) {}

  [[gnu::always_inline]] Solution ask(uint32_t row, uint32_t /*entry*/) override {
    const Member member = table_.at(table_.members)[row];
    if (member.index < 0 || !request_.group.empty()) [[unlikely]] {
      return askUnusual(member);
    }
    if (classes_.passes(member.classId)) return {member.index, walk_.file};
    if (++failures_ == kFailuresBeforeSieve) classes_.liveGroups();
    return {};
  }

  uint32_t liveGroups() override { return classes_.liveGroups(); }

  std::optional<uint32_t> orderByHost(const search::Index& index, std::span<uint32_t> order) override {
    return walk_.dispatcher.host().order(walk_.file, index, request_, order);
  }

 private:
  static constexpr uint32_t kFailuresBeforeSieve = 12;

  [[gnu::noinline]] Solution askUnusual(Member member) {
    Solution found;
    if (member.index < 0) {
      return classes_.passes(member.classId) && rankSubLibrary(walk_, member, request_.forBest(), {&found, 1}) != 0
                 ? found
                 : Solution{};
    }
    const ir::Module& module = walk_.dispatcher.store().load(walk_.file).module;
    const uint64_t workspace = workspaceFor(*module.pool, *module.find(member.index), request_.group, walk_.context);
    const auto passes = [&](const Problem& problem) { return classes_.test(member.classId, &problem); };
    return everyMemberPasses(request_.group, workspace, passes) ? Solution{member.index, walk_.file} : found;
  }

  const Walk& walk_;
  const TablePlan& table_;
  const Request& request_;
  uint32_t failures_ = 0;
  Classes classes_;
};

}  // namespace predjit::runtime
