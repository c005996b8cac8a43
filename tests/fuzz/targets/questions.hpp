// What to ask of any library: problems on and beside its own constants and keys, and at the ends of every range.
#pragma once

#include "frontend/gemm/context.hpp"
#include "ir/module.hpp"
#include "predjit/selector.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace predjit::fuzz {

/// Where the search for problems starts. Generated libraries mostly accept it.
Problem typicalProblem();
Device typicalDevice();

struct Question {
  std::vector<Problem> group;  ///< Only grouped queries read more than the first.
  Query query;
  uint32_t room;

  [[nodiscard]] std::string text() const;
};

/// The solutions, each with its file and whether it accepts the problem; or else the code of the Error.
std::string answerOf(const Selector& selector, const Question& question);

class Questions : private Random {
 public:
  /// Reads every file of the library that can be read.
  Questions(const Library& library, uint64_t seed);

  [[nodiscard]] const Device& device() const { return device_; }
  /// With some switches set, and mostly with a ranker and a filter.
  [[nodiscard]] Options options(Engine engine) const;
  /// The kinds of query that the library has.
  [[nodiscard]] std::span<const Query> queries() const { return queries_; }

  Question next(Query query);
  /// Later problems may then start from this one.
  void answered(const Question& question) { starts_.push_back(question.group[0]); }

 private:
  struct Table {
    const ir::Pool* pool;
    const ir::Node* node;
  };

  struct Comparison {
    const ir::Pool* pool;
    ir::ExprId id;
    const Field* field;  // One of those that it reads.
  };

  void study(const ir::Module& module);
  uint64_t near(uint64_t number);
  void change(Problem& problem);
  void moveToEntry(Problem& problem);
  void moveToEdge(Problem& problem);

  Device device_ = typicalDevice();
  Options options_{.overrides = ""};
  std::vector<Query> queries_{Query::Best, Query::Top, Query::All, Query::AllOfType};
  std::vector<Problem> starts_{typicalProblem()};
  std::vector<const Field*> fields_;                         // That the library reads.
  std::vector<std::pair<const Field*, ir::Bits>> compared_;  // Fields, with the constants that they meet.
  std::vector<uint64_t> numbers_{0, 1};
  std::vector<Table> tables_;
  std::vector<Comparison> comparisons_;
  frontend::Context context_{};
};

}  // namespace predjit::fuzz
