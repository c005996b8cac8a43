// Lowers the predicates of a library's files into its one pool. A library repeats a few thousand distinct leaves
// millions of times, so each is recognized by its bytes, and decoded and lowered only once.
#pragma once

#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "frontend/tensile/predicate_table.hpp"

namespace predjit::frontend {

/// Remembers what was made of each distinct value.
template <class Made>
class ByteCache {
 public:
  struct Entry {
    Made made;
    std::string_view bytes{};
    Entry* next = nullptr;  ///< What was read after this the last time.
  };

  /// Reads the next value, and calls `make` with it unless it has come before. `guess` is tried first, which spares
  /// finding the value's end; afterwards it is what was read.
  template <class Make>
  Entry& read(Reader& reader, Entry*& guess, Make make) {
    if (guess != nullptr && reader.consume(guess->bytes)) return *guess;
    const std::string_view bytes = reader.raw();
    auto found = entries_.find(bytes);
    if (found == entries_.end()) {
      Entry entry{make(decode(bytes))};
      entry.bytes = {
          static_cast<const char*>(std::memcpy(storage_.allocate(bytes.size(), 1), bytes.data(), bytes.size())),
          bytes.size()};
      found = entries_.emplace(entry.bytes, std::move(entry)).first;
    }
    return *(guess = &found->second);
  }

  template <class Make>
  Entry& read(Reader& reader, Make make) {
    return read(reader, last_, make);
  }

 private:
  std::pmr::monotonic_buffer_resource storage_;
  std::pmr::unordered_map<std::string_view, Entry> entries_{&storage_};
  Entry* last_ = nullptr;
};

class Lowering {
 public:
  /// With `inferred`, reading a predicate that only later releases write throws. `pool` is a new one if it is null.
  explicit Lowering(Profile profile, bool inferred = false, std::shared_ptr<ir::Pool> pool = nullptr);

  [[nodiscard]] const std::shared_ptr<ir::Pool>& pool() const { return pool_; }
  [[nodiscard]] const Terms& terms() const { return terms_; }

  /// Each file has its own limit on what it may add, so that one cannot use up the room of the others.
  void beginFile();

  struct Predicate {
    ir::ExprId expr = ir::kTrue;
    std::string_view rootType = "And";  ///< Some of upstream's rules look at a row's outermost predicate.
  };
  /// `subjects` is kOnProblem or kOnHardware.
  Predicate readPredicate(Reader& reader, Subjects subjects);

  /// A task predicate means nothing until its solution's constants are known, which may come later in the record.
  const Value& readTask(Reader& reader);
  ir::ExprId lowerTask(const Value& tree, const Kernel& kernel);

  struct ProblemType {
    Value fields;
    ir::ExprId matches;  ///< Whether a problem is of this GEMM type.
    bool grouped;
  };
  const ProblemType& readProblemType(Reader& reader);

  ir::ExprId groupWorkspace(const Kernel& kernel);

  /// The processors that predicates have named so far.
  [[nodiscard]] const std::set<std::string>& architectures() const { return architectures_; }

 private:
  void refuseLater(const Value& fields, std::string_view key = {}) const;
  void noteArchitectures(const Value& tree);
  void checkFootprint(uint64_t keptBytes = 0);

  struct Leaves {
    ByteCache<Predicate> cache;
    ByteCache<Predicate>::Entry *whole = nullptr, *first = nullptr;
  };

  std::shared_ptr<ir::Pool> pool_;
  Terms terms_;
  bool inferred_;
  Leaves problemLeaves_, hardwareLeaves_;
  ByteCache<Value> tasks_;
  ByteCache<ProblemType> problemTypes_;
  std::map<std::pair<const Value*, Kernel>, ir::ExprId> byKernel_;  // A null tree stands for the group workspace.
  std::set<std::string, std::less<>> typeNames_;
  std::set<std::string> architectures_;
  std::vector<ir::ExprId> operands_;
  uint64_t poolBytesBefore_ = 0, keptBytes_ = 0;  // Of the file being read: the pool before it, and its cached values.
};

}  // namespace predjit::frontend
