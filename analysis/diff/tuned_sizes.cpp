#include "analysis/diff/tuned_sizes.hpp"

#include <algorithm>
#include <set>

#include "analysis/answer.hpp"
#include "analysis/reads.hpp"
#include "frontend/gemm/defaults.hpp"
#include "frontend/workload/describe.hpp"
#include "ir/arithmetic.hpp"
#include "ir/evaluate.hpp"
#include "predjit/blas.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/trace.hpp"

namespace predjit::analysis {
namespace {

using frontend::ProblemBuilder;
using ir::ExprId;
using ir::Op;
using Sizes = std::array<uint64_t, 4>;

// For a size that is no key of its table.
constexpr Sizes kUsualSizes = {1024, 1024, 1024, 1};

const std::array<const Field*, 4>& sizeFields() {
  static const std::array kFields = {&ProblemBuilder::field("m"), &ProblemBuilder::field("n"),
                                     &ProblemBuilder::field("k"), &ProblemBuilder::field("batch")};
  return kFields;
}

Problem withSizes(ProblemBuilder kind, const Sizes& sizes) {
  for (size_t i = 0; i < sizes.size(); ++i) kind.setBits(*sizeFields()[i], sizes[i]);
  return kind.finish();
}

// With sizes that differ, so that a packed leading dimension is told from a fixed one.
std::string keyOf(const ProblemBuilder& kind) {
  std::string key;
  appendProblem(key, withSizes(kind, {3, 5, 7, 1}));
  return key;
}

// Gives a problem the values that a condition asks for outright. What it only bounds is left as it is.
class Demands {
 public:
  Demands(const ir::Pool& pool, const frontend::Context& context) : pool_(pool), evaluator_(pool, nullptr, &context) {}

  /// False if the device or the options rule it out.
  bool meet(ExprId id, ProblemBuilder& problem, bool wanted = true) {
    if (isSettled(id)) return evaluator_.holds(id) == wanted;
    const ir::ExprNode& node = pool_[id];
    switch (node.op) {
      case Op::Named: return meet(node[0], problem, wanted);
      case Op::Not: return meet(node[0], problem, !wanted);
      case Op::Load: problem.setBits(*pool_.fieldOf(id), wanted ? 1 : 0); return true;
      case Op::Eq:
      case Op::Ne: return meetEquality(node, problem, wanted == (node.op == Op::Eq));
      case Op::And:
        return !wanted || std::ranges::all_of(node.operands(), [&](ExprId each) { return meet(each, problem); });
      case Op::Or: return !wanted || meetOneOf(node, problem);
      // A solution's row: its problem type, which alone has the compute type, and then its predicates.
      case Op::Select: return !wanted || !isSettled(node[0]) || (meet(node[1], problem), meet(node[2], problem));
      default: return true;
    }
  }

  /// The field that a table's key reads, or null if it computes something.
  [[nodiscard]] const Field* fieldOf(ExprId key) const {
    while (pool_[key].op == Op::Named || pool_[key].op == Op::Cast) key = pool_[key][0];
    return isSettled(key) ? nullptr : pool_.fieldOf(key);
  }

 private:
  [[nodiscard]] bool isSettled(ExprId id) const {
    return readsOnly(pool_, id, [](const Field&) { return false; });
  }

  bool meetEquality(const ir::ExprNode& node, ProblemBuilder& problem, bool equal) {
    const std::optional<ir::Bits> value = pool_.constantOf(node[1]);
    if (!value) return true;
    if (pool_[node[0]].type == Type::Bool) return meet(node[0], problem, equal == (*value != 0));
    const Field* field = pool_.fieldOf(node[0]);
    if (field == nullptr) return true;
    if (equal) problem.setBits(*field, *value);
    // Not N is T, unless C was asked for.
    if (!equal && *value == 0 && field->name.starts_with("trans_") &&
        ir::loadField(&problem.given(), field->storage, field->offset) == 0) {
      problem.setBits(*field, static_cast<uint64_t>(Transpose::T));
    }
    return true;
  }

  bool meetOneOf(const ir::ExprNode& node, ProblemBuilder& problem) {
    std::vector<ExprId> open;
    for (const ExprId each : node.operands()) {
      if (!isSettled(each)) {
        open.push_back(each);
      } else if (evaluator_.holds(each)) {
        return true;
      }
    }
    return open.size() > 1 || meet(open[0], problem);
  }

  const ir::Pool& pool_;
  ir::Evaluator evaluator_;
};

}  // namespace

class TunedSizes::Walk {
 public:
  Walk(TunedSizes& owner, const Selector& selector)
      : owner_(owner), dispatcher_(selector.dispatcher()), lite_(selector.library().isTensileLite()) {
    ProblemBuilder usual;
    for (const char* name : {"trans_a", "trans_b"}) usual.set(name, "N");
    for (const char* name : {"a_type", "b_type", "c_type", "d_type"}) usual.set(name, "Float");
    usual.set("compute_type", "None");
    // As hipBLASLt's heuristic asks, and as most callers of rocBLAS do.
    usual.set("beta", lite_ ? 1 : 0);
    usual.set("c_equals_d", true);
    usual.set("workspace_size",
              owner.workspace_.value_or(lite_ ? frontend::kHipblasltWorkspace
                                              : rocblasDefaultWorkspace(selector.device().arch.c_str())));
    reach(0, dispatcher_.store().load(0).module.root(), usual);
  }

  void run(const Progress& progress) {
    for (size_t i = 0; i < reached_.size(); ++i) {
      if (progress) progress(0, 0);
      visit(Reached(reached_[i]));
    }
  }

 private:
  struct Reached {
    uint32_t file, node;
    ProblemBuilder problem;  // With what the path to the node demands.
  };

  void reach(uint32_t file, uint32_t node, const ProblemBuilder& problem) {
    if (seen_.emplace(file, node, keyOf(problem)).second) reached_.push_back({file, node, problem});
  }

  void visit(const Reached& at) {
    const runtime::Loaded& loaded = dispatcher_.store().load(at.file);
    const ir::Node& node = loaded.module.nodes[at.node];
    Demands demands(*loaded.module.pool, dispatcher_.context(Query::Best));
    const bool keyed = node.table != nullptr && !node.table->keys.empty();
    std::vector<std::optional<uint32_t>> kinds(node.rows.size());
    for (size_t i = 0; i < node.rows.size(); ++i) {
      const ir::Target target = node.rows[i].target;
      ProblemBuilder problem = at.problem;
      if ((!keyed && target.kind == ir::Target::Kind::Solution) || !demands.meet(node.rows[i].when, problem)) continue;
      if (keyed) kinds[i] = owner_.kindOf(withComputeType(problem));
      if (target.kind == ir::Target::Kind::Node) reach(at.file, target.id, problem);
      if (target.kind != ir::Target::Kind::Child) continue;
      const uint32_t child = loaded.children[target.id];
      reach(child, dispatcher_.store().load(child).module.root(), problem);
    }
    if (keyed) addEntries(at.file, node, demands, kinds);
  }

  void addEntries(uint32_t file, const ir::Node& node, const Demands& demands,
                  const std::vector<std::optional<uint32_t>>& kinds) {
    const ir::TableData& table = *node.table;
    const size_t width = table.width();
    std::vector<const Field*> fields;
    for (size_t i = 0; i < std::min(width, node.keys.size()); ++i) fields.push_back(demands.fieldOf(node.keys[i]));

    std::unordered_map<uint32_t, uint32_t> reaching;
    for (size_t entry = 0; entry < table.rows.size(); ++entry) {
      if (!kinds[table.rows[entry]]) continue;
      Size size{*kinds[table.rows[entry]], kUsualSizes};
      std::optional<ProblemBuilder> strided;
      for (size_t i = 0; i < fields.size(); ++i) {
        const int64_t value = table.keys[entry * width + i];
        if (fields[i] == nullptr || value < 0) continue;  // A range has -1 for no bound.
        if (const auto* which = std::ranges::find(sizeFields(), fields[i]); which != sizeFields().end()) {
          size.sizes[which - sizeFields().begin()] = value;
        } else {
          (strided ? *strided : strided.emplace(owner_.kinds_[size.kind])).setBits(*fields[i], value);
        }
      }
      if (strided) size.kind = owner_.kindOf(*strided);
      const auto [kind, isNew] = reaching.try_emplace(size.kind, size.kind);
      if (isNew && lite_ && file != 0) kind->second = withEpilogueFor(file, size);
      owner_.sizes_.push_back({kind->second, size.sizes});
    }
  }

  // Tensile's solutions say only whether they accumulate in high precision.
  static ProblemBuilder withComputeType(ProblemBuilder problem) {
    const Problem& p = problem.given();
    if (p.compute_type != DataType::None) return problem;
    const DataType compute = p.high_precision_accumulate ? workload::usualComputeType(p.a_type) : p.a_type;
    problem.setBits(ProblemBuilder::field("compute_type"), static_cast<uint64_t>(compute));
    return problem;
  }

  // A child that takes a bias also takes a plain problem, but may stand behind one that answers those. So its sizes get
  // the plainest epilogue that leads to it.
  uint32_t withEpilogueFor(uint32_t file, const Size& size) {
    using Fields = std::vector<std::pair<std::string_view, Value>>;
    static const Fields kEpilogues[] = {
        {},
        {{"use_bias", 1}},
        {{"use_scale_ab", "Scalar"}},
        {{"use_scale_ab", "Vector"}},
        {{"activation_type", "Hipblaslt_all"}, {"activation_enum", "Relu"}},
        {{"use_scale_alpha_vec", 1}},
        {{"use_scale_cd", true}},
        {{"use_bias", 1}, {"use_scale_ab", "Scalar"}},
        {{"use_bias", 1}, {"use_scale_ab", "Vector"}},
        {{"use_bias", 1}, {"bias_type", "Float"}},
    };
    for (const Fields& epilogue : kEpilogues) {
      ProblemBuilder kind = owner_.kinds_[size.kind];
      for (const auto& [name, value] : epilogue) kind.set(name, value);
      const Problem problem = withSizes(kind, size.sizes);
      runtime::Trace trace;
      Solution pick;
      dispatcher_.rank(0, {&problem, Query::Best, 0, {}, &trace}, {&pick, 1});
      if (std::ranges::count(trace.steps, file, &runtime::Trace::Step::file) != 0) return owner_.kindOf(kind);
    }
    return size.kind;
  }

  TunedSizes& owner_;
  runtime::Dispatcher& dispatcher_;
  bool lite_;
  std::vector<Reached> reached_;
  std::set<std::tuple<uint32_t, uint32_t, std::string>> seen_;
};

uint32_t TunedSizes::kindOf(const ProblemBuilder& problem) {
  const auto [found, isNew] = kindsByKey_.try_emplace(keyOf(problem), kinds_.size());
  if (isNew) kinds_.push_back(problem);
  return found->second;
}

void TunedSizes::add(const Selector& selector, const Progress& progress) {
  Walk(*this, selector).run(progress);
  std::ranges::sort(sizes_);
  sizes_.erase(std::unique(sizes_.begin(), sizes_.end()), sizes_.end());
}

Problem TunedSizes::operator[](size_t i) const { return withSizes(kinds_[sizes_[i].kind], sizes_[i].sizes); }

}  // namespace predjit::analysis
