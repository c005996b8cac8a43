// Keeps rows in order, and serves them as a library of one file.
#include "predjit/rows.hpp"

#include <algorithm>

#include "ir/passes/rules.hpp"
#include "ir/text/text.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/subject/state.hpp"

namespace predjit {
namespace {

using Kind = ir::Target::Kind;
using Row = AnyRows::Row;

// Only labelled nodes, and logic over them, have a serialized form.
std::optional<Tree> treeOf(const ir::Pool& pool, ir::ExprId id) {
  const ir::ExprNode& node = pool[id];
  if (node.op == ir::Op::Named) return node.label();
  if (node.op != ir::Op::Not && !isJunction(node.op)) return std::nullopt;
  Value::List operands;
  for (const ir::ExprId operand : node.operands()) {
    const std::optional<Tree> tree = treeOf(pool, operand);
    if (!tree) return std::nullopt;
    operands.push_back(tree->state());
  }
  if (node.op == ir::Op::Not) return Tree("Not", {}, operands.front());
  return Tree(node.op == ir::Op::And ? "And" : "Or", {}, std::move(operands));
}

Query checked(Query query) {
  if (query > Query::All) throw Error("bad-argument", "rows answer only the queries Best, Top and All");
  return query;
}

// TENSILE_SOLUTION_INDEX names a kernel of a library, and the solutions of rows are the caller's own numbers.
frontend::Context unforced(frontend::Context context) {
  context.option.solution_index = -1;
  return context;
}

class ModuleBuilder {
 public:
  static ir::Module build(const AnyRows& rows) {
    ModuleBuilder builder;
    ir::Module& module = builder.module_;
    module.pool = rows.subject().state().pool;
    builder.addNode(rows);
    for (const auto& [index, paths] : builder.paths_) {
      module.solutions.push_back({index, module.pool->junction(ir::Op::Or, paths)});
    }
    for (ir::Node& node : module.nodes) {
      for (ir::Row& row : node.rows) {
        if (row.target.kind != Kind::Solution) continue;
        row.target.id = module.find(static_cast<int32_t>(row.target.id)) - module.solutions.data();
      }
    }
    return rows.subject().state().detach(std::move(module));
  }

 private:
  // Rows name their solutions by index until all are known.
  uint32_t addNode(const AnyRows& rows) {
    ir::Node node{.label = "Rows"};
    for (const Row& row : rows.rows()) {
      limits::check(++rowCount_, limits::kNodePaths, "paths through a selector's rows");
      path_.push_back(row.when);
      if (row.nested) {
        node.rows.push_back({row.when, {Kind::Node, addNode(*row.nested)}});
      } else {
        node.rows.push_back({row.when, {Kind::Solution, static_cast<uint32_t>(row.solution)}});
        paths_[row.solution].push_back(module_.pool->junction(ir::Op::And, path_));
      }
      path_.pop_back();
    }
    module_.nodes.push_back(std::move(node));
    return module_.root();
  }

  ir::Module module_;
  std::vector<ir::ExprId> path_;
  std::map<int32_t, std::vector<ir::ExprId>> paths_;  // A solution accepts whatever can reach it.
  uint64_t rowCount_ = 0;
};

}  // namespace

Row AnyRows::rowFor(const Source& when) const {
  ir::Pool& pool = *subject_.state().pool;
  ir::ExprId id = subject_.lower(when, Type::Bool).in(pool);
  const bool emptyAnd = pool[id].op == ir::Op::And && pool[id].count == 0;
  if (id == ir::kTrue || emptyAnd) id = pool.named(Tree("TruePred"), ir::kTrue);
  const ir::ExprId key = ir::Rewriter(pool, [&](ir::ExprId each) { return ir::orderOperands(pool, each); })(id);
  return {id, key, treeOf(pool, id), -1, nullptr};
}

void AnyRows::add(const Source& when, int32_t solution) {
  if (solution < 0) throw Error("bad-argument", cat("a solution's index must be 0 or more, found ", solution));
  Row row = rowFor(when);
  row.solution = solution;
  insert(std::move(row));
}

void AnyRows::add(const Source& when, const AnyRows& nested) {
  limits::check(nested.depth_ + 1, limits::kNodeDepth, "levels of rows");
  Row row = rowFor(when);
  auto copy = std::make_shared<AnyRows>(subject_);
  if (&nested.subject_.state() == &subject_.state()) {
    *copy = nested;
  } else {
    copy->merge(nested);
  }
  row.nested = std::move(copy);
  insert(std::move(row));
}

void AnyRows::merge(const AnyRows& other) {
  AnyRows merged = *this;  // An error leaves these rows as they were, and `other` may be they.
  for (const Row& row : other.rows_) {
    const Expr when(*other.subject_.state().pool, row.when);
    row.nested ? merged.add(when, *row.nested) : merged.add(when, row.solution);
  }
  *this = std::move(merged);
}

void AnyRows::insert(Row row) {
  if (row.nested) depth_ = std::max(depth_, row.nested->depth_ + 1);
  const auto same = std::ranges::find_if(
      rows_, [&](const Row& other) { return other.key == row.key && other.solution == row.solution; });
  if (same == rows_.end()) {
    const auto place =
        std::upper_bound(rows_.begin(), rows_.end(), row, [](const Row& a, const Row& b) { return a.tree < b.tree; });
    rows_.insert(place, std::move(row));
  } else if (row.nested) {
    auto merged = std::make_shared<AnyRows>(*same->nested);
    merged->merge(*row.nested);
    same->nested = std::move(merged);
  }
}

std::string AnyRows::text() const { return ir::print(ModuleBuilder::build(*this)); }

AnyRowSelector::AnyRowSelector(const AnyRows& rows, const Options& options)
    : subjectSize_(rows.subject().state().size),
      dispatcher_(std::make_shared<runtime::Dispatcher>(runtime::storeOf(ModuleBuilder::build(rows)),
                                                        unforced(rows.subject().state().context), options)) {}

Solution AnyRowSelector::pick(const void* subject) const {
  Solution found;
  return dispatcher_->rank(0, {subject, Query::Best}, {&found, 1}) != 0 ? found : Solution{};
}

void AnyRowSelector::pickMany(const void* subjects, std::span<Solution> out) const {
  for (size_t i = 0; i < out.size(); ++i) out[i] = pick(static_cast<const char*>(subjects) + i * subjectSize_);
}

size_t AnyRowSelector::top(const void* subject, std::span<Solution> out) const {
  return query(Query::Top, subject, out);
}
size_t AnyRowSelector::all(const void* subject, std::span<Solution> out) const {
  return query(Query::All, subject, out);
}

size_t AnyRowSelector::query(Query query, const void* subject, std::span<Solution> out) const {
  if (checked(query) == Query::All) {
    runtime::Listing listing(out);
    dispatcher_->list(0, {subject, query}, listing);
    return listing.result();
  }
  const size_t wanted = std::min<size_t>(out.size(), query == Query::Best ? 1 : INT32_MAX);
  return wanted == 0 ? 0 : dispatcher_->rank(0, {subject, query}, out.first(wanted));
}

void AnyRowSelector::warmUp(Query query) const { dispatcher_->warmUp(checked(query)); }

Status AnyRowSelector::status() const { return dispatcher_->status(); }

}  // namespace predjit
