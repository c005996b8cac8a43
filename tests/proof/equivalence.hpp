// Proves with Z3 that the simplifier's output equals its input for every value of every field.
//
// A pass replaces one node at a time, so it is enough to prove each distinct replacement: equals for equals keep the
// whole equal. That is taken on trust, and so is that an And is a set of tests. The rest is Z3's.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ir/passes/passes.hpp"

namespace z3 {
class context;
}

namespace predjit::test {

class Equivalence {
 public:
  enum class Outcome : uint8_t { Proved, Refuted, Undecided };

  explicit Equivalence(std::shared_ptr<ir::Pool> pool);
  Equivalence(const Equivalence&) = delete;
  Equivalence& operator=(const Equivalence&) = delete;
  ~Equivalence();

  /// Whether they have the same value. Any two NaNs count as the same.
  Outcome compare(ir::ExprId a, ir::ExprId b);

  /// Each runs the real thing on `module`, whose pool must be this one, and proves every step.
  void provePass(const ir::Pass& pass, ir::Module& module, const ir::Bindings& bindings = {});
  void proveSimplify(ir::Module& module);

  struct Tally {
    std::map<std::string_view, uint64_t> steps;  ///< The distinct replacements of each pass.
    uint64_t lemmas = 0;                         ///< The distinct questions to Z3.
    std::vector<std::string> refuted, undecided;

    void add(const Tally& other);
    [[nodiscard]] uint64_t stepCount() const;
  };
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  /// What Z3 is not told. A proof that needs less holds all the more, but a counterexample is real only with `Nothing`.
  enum class Hidden : uint8_t { SharedTerms, Arithmetic, Nothing };

  void proveChange(const ir::Pass& pass, const ir::Module& before, const ir::Module& after,
                   const ir::Bindings& bindings);
  void proveStep(const ir::Pass& pass, ir::ExprId before, ir::ExprId after);
  bool provedByParts(ir::ExprId a, ir::ExprId b);
  bool provedOverIntegers(ir::ExprId a, ir::ExprId b);
  Outcome lemma(ir::ExprId a, ir::ExprId b, const std::vector<ir::ExprId>& given);
  Outcome ask(ir::ExprId a, ir::ExprId b, const std::vector<ir::ExprId>& given, Hidden hidden);

  std::shared_ptr<ir::Pool> pool_;
  std::unique_ptr<z3::context> context_;
  std::map<std::pair<ir::ExprId, ir::ExprId>, Outcome> steps_;
  std::map<std::vector<ir::ExprId>, Outcome> lemmas_;
  Tally tally_;
};

}  // namespace predjit::test
