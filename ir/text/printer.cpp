// Writes a module: its declarations, the expressions that it shares, then definitions, solutions and nodes.
#include <algorithm>
#include <set>

#include "ir/strings.hpp"
#include "ir/text/expr_printer.hpp"
#include "ir/text/text.hpp"

namespace predjit::ir {
namespace text {
namespace {

constexpr uint64_t kSmallDefinition = 200;  // Up to this many nodes, a definition is written out in full.
constexpr uint64_t kSmallShared = 7;        // Up to this many, repeating an expression reads better than naming it.
constexpr size_t kModelPerLine = 8;

class ModulePrinter {
 public:
  explicit ModulePrinter(const Module& module)
      : module_(module),
        pool_(*module.pool),
        used_(reachable(module)),
        exprs_(pool_, out_, [this](Space space, std::string_view name) { return fields_.contains({space, name}); }) {}

  std::string run() && {
    out_ = cat("version ", kVersion, '\n');
    std::vector<ExprId> roots = rootsOf(module_);
    roots.erase(roots.begin(), roots.begin() + std::ssize(module_.definitions));

    section([&] { enums(); });
    section([&] { fields(roots); });
    section([&] { lets(std::move(roots)); });
    section([&] { std::ranges::for_each(module_.definitions, [&](const Definition& each) { definition(each); }); });
    section([&] { std::ranges::for_each(module_.solutions, [&](const SolutionDef& each) { solution(each); }); });
    section([&] {
      for (const std::string& child : module_.children) out_ += cat("child ", quoted(child), '\n');
    });
    for (size_t id = 0; id < module_.nodes.size(); ++id) section([&] { node(id); });
    return std::move(out_);
  }

 private:
  struct DeclaredEnum {
    const Field* field;
    std::string name;
  };

  template <class Write>
  void section(Write write) {
    out_ += '\n';
    const size_t start = out_.size();
    write();
    if (out_.size() == start) out_.pop_back();
  }

  void expr(std::string_view before, ExprId id) {
    out_ += before;
    exprs_.write(id, &lets_);
  }

  [[nodiscard]] const DeclaredEnum* declared(const Field& field) const {
    const auto found = std::ranges::find_if(enums_, [&](const DeclaredEnum& each) {
      return each.field->storage == field.storage && each.field->enumType == field.enumType;
    });
    return found != enums_.end() ? &*found : nullptr;
  }

  void enums() {
    std::set<std::string> taken;
    for (const ExprId id : used_) {
      const Field* field = pool_.fieldOf(id);
      if (field == nullptr) continue;
      fields_.emplace(pool_[id].location().space, field->name);
      if (enumOf(*field) == nullptr || declared(*field) != nullptr) continue;
      std::string name = field->enumType.name;
      for (int copy = 2; !taken.insert(name).second; ++copy) name = cat(field->enumType.name, '.', copy);
      enums_.push_back({field, spelled(name)});
      out_ += cat("enum ", enums_.back().name, ": ", nameOf(field->storage), " {");
      const char* separator = "";
      uint64_t implied = 0;
      for (const Enumerator& each : field->enumType.values) {
        out_ += cat(std::exchange(separator, ", "), spelled(each.name));
        if (static_cast<uint64_t>(each.value) != implied) out_ += cat(" = ", each.value);
        implied = static_cast<uint64_t>(each.value) + 1;
      }
      out_ += "}\n";
    }
  }

  // Calls `visit` with whether each field under `roots` is the context's, and its `name: type`.
  template <class Visit>
  void forEachField(std::span<const ExprId> roots, Visit visit) const {
    for (const ExprId id : reachable(pool_, roots)) {
      const Field* field = pool_.fieldOf(id);
      if (field == nullptr) continue;
      const DeclaredEnum* type = declared(*field);
      visit(pool_[id].location().space == Space::Context,
            cat(spelled(field->name), ": ", type != nullptr ? type->name : nameOf(field->storage)));
    }
  }

  void fields(std::span<const ExprId> roots) {
    std::string context;
    forEachField(roots, [&](bool isContext, const std::string& field) {
      (isContext ? context : out_) += cat(isContext ? "context " : "field ", field, '\n');
    });
    out_ += context;
  }

  // The nodes of `id` written out, with the sizes of its operands known, up to a bound that cannot overflow.
  [[nodiscard]] uint64_t sizeOf(ExprId id, const IdMap<uint64_t>& sizes) const {
    uint64_t size = 1;
    for (const ExprId operand : pool_[id].operands()) size += *sizes.find(operand);
    return std::min(size, kSmallDefinition + 1);
  }

  void lets(std::vector<ExprId> roots) {
    if (!module_.definitions.empty()) {
      for (const ExprId id : used_) fullSizes_.set(id, sizeOf(id, fullSizes_));
    }
    for (const Definition& each : module_.definitions) {
      if (!isSmall(each)) roots.push_back(each.body);
    }
    const std::vector<ExprId> order = reachable(pool_, roots);
    if (order.empty()) return;
    std::vector<uint8_t> uses(indexOf(std::ranges::max(order)) + 1);
    const auto use = [&](ExprId id) { uses[indexOf(id)] = uses[indexOf(id)] == 0 ? 1 : 2; };
    std::ranges::for_each(roots, use);
    for (const ExprId id : order) std::ranges::for_each(pool_[id].operands(), use);

    IdMap<uint64_t> sizes;
    uint32_t count = 0;
    for (const ExprId id : order) {
      const ExprNode& node = pool_[id];
      const uint64_t size = sizeOf(id, sizes);
      const bool named = uses[indexOf(id)] > 1 && (node.op == Op::Named || size > kSmallShared);
      sizes.set(id, named ? 1 : size);
      if (!named) continue;
      const bool titled = node.op == Op::Named && spelled(node.label().type()) == node.label().type();
      std::string name = cat('%',
                             titled                    ? node.label().type()
                             : node.type == Type::Bool ? "test"
                                                       : "value",
                             '.', count++);
      out_ += cat("let ", name, " = ");
      exprs_.write(id, &lets_, true);
      out_ += '\n';
      lets_.set(id, std::move(name));
    }
  }

  [[nodiscard]] bool isSmall(const Definition& each) const { return *fullSizes_.find(each.body) <= kSmallDefinition; }

  void definition(const Definition& each) {
    out_ += cat(pool_[each.body].type == Type::Bool ? "pred @" : "prop @", spelled(each.name), '(');
    const char* separator = "";
    forEachField({&each.body, 1}, [&](bool isContext, const std::string& field) {
      out_ += cat(std::exchange(separator, ", "), isContext ? "context " : "", field);
    });
    out_ += ") = ";
    exprs_.write(each.body, isSmall(each) ? nullptr : &lets_);
    out_ += '\n';
  }

  void solution(const SolutionDef& each) {
    out_ += cat("solution ", each.index);
    if (each.accepts != kTrue) expr(" = ", each.accepts);
    if (each.workspace) expr(" workspace ", *each.workspace);
    out_ += '\n';
  }

  void node(size_t id) {
    const Node& node = module_.nodes[id];
    out_ +=
        cat("node ", id, ' ', ir::nameOf(node.search), node.label.empty() ? "" : cat(' ', quoted(node.label)), " {");
    if (node.guard != kTrue) expr("\n  guard ", node.guard);
    for (size_t i = 0; i < node.keys.size(); ++i) expr(i == 0 ? "\n  keys " : ", ", node.keys[i]);
    for (size_t i = 0; i < node.rows.size(); ++i) {
      const auto& [when, target] = node.rows[i];
      out_ += "\n  ";
      if (node.table) out_ += cat(i, ": ");
      expr("when ", when);
      out_ += cat(" -> ", nameOf(target.kind), ' ');
      switch (target.kind) {
        case Target::Kind::Solution: append(out_, module_.solutions[target.id].index); break;
        case Target::Kind::Node: append(out_, target.id); break;
        case Target::Kind::Child: out_ += quoted(module_.children[target.id]); break;
      }
    }
    if (node.table) table(*node.table);
    out_ += "\n}\n";
  }

  void table(const TableData& table) {
    out_ += "\n  table {";
    const size_t width = table.width();
    for (size_t entry = 0; entry < table.rows.size(); ++entry) {
      out_ += "\n    [";
      for (size_t i = 0; i < width; ++i) {
        if (i != 0) out_ += ", ";
        append(out_, table.keys[entry * width + i]);
      }
      out_ += "] -> ";
      append(out_, table.rows[entry]);
      if (!table.speeds.empty()) appendReal(out_ += " speed ", table.speeds[entry]);
    }
    out_ += table.rows.empty() ? "}" : "\n  }";
    for (size_t i = 0; i < table.model.size(); ++i) {
      appendReal(out_ += i == 0 ? "\n  model [" : i % kModelPerLine == 0 ? ",\n    " : ", ", table.model[i]);
    }
    if (!table.model.empty()) out_ += ']';
  }

  const Module& module_;
  const Pool& pool_;
  std::vector<ExprId> used_;
  std::string out_;
  std::set<std::pair<Space, std::string_view>> fields_;
  std::vector<DeclaredEnum> enums_;
  IdMap<uint64_t> fullSizes_;
  IdMap<std::string> lets_;
  ExprPrinter exprs_;
};

}  // namespace
}  // namespace text

std::string print(const Module& module) { return text::ModulePrinter(module).run(); }

}  // namespace predjit::ir
