// A module as plain data, for programs that would rather not parse the text form.
#include <cmath>

#include "ir/arithmetic.hpp"
#include "ir/text/expr_printer.hpp"
#include "ir/text/text.hpp"

namespace predjit::ir {
namespace {

Value realValue(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value < 0 ? "-inf" : "inf";
}

template <class Range, class Convert>
Value listOf(const Range& range, Convert convert) {
  Value::List list;
  list.reserve(std::size(range));
  for (const auto& each : range) list.push_back(convert(each));
  return list;
}

Value fieldValue(const Field& field, Space space) {
  Value::Map map{{"name", field.name},
                 {"space", space == Space::Subject ? "subject" : "context"},
                 {"type", text::nameOf(field.storage)}};
  if (const EnumType* type = text::enumOf(field)) {
    Value::Map values;
    for (const Enumerator& each : type->values) values.emplace_back(each.name, each.value);
    map.emplace_back("enum", type->name);
    map.emplace_back("values", std::move(values));
  }
  return map;
}

class Exporter {
 public:
  explicit Exporter(const Module& module) : module_(module), pool_(*module.pool) {}

  Value run() && {
    Value exprs = listOf(reachable(module_), [&](ExprId id) { return expr(id); });
    Value::Map map{{"version", text::kVersion}};
    map.emplace_back("fields", std::move(fields_));
    map.emplace_back("expressions", std::move(exprs));
    map.emplace_back("definitions", listOf(module_.definitions, [&](const Definition& each) {
                       return Value::Map{{"name", each.name}, {"body", ref(each.body)}};
                     }));
    map.emplace_back("solutions", listOf(module_.solutions, [&](const SolutionDef& each) { return solution(each); }));
    map.emplace_back("children", listOf(module_.children, std::identity()));
    map.emplace_back("nodes", listOf(module_.nodes, [&](const Node& each) { return node(each); }));
    return map;
  }

 private:
  [[nodiscard]] Value ref(ExprId id) const { return *positions_.find(id); }
  [[nodiscard]] Value refs(std::span<const ExprId> ids) const {
    return listOf(ids, [&](ExprId id) { return ref(id); });
  }

  Value expr(ExprId id) {
    const ExprNode& node = pool_[id];
    positions_.set(id, count_++);
    Value::Map map{{"op", nameOf(node.op)}, {"type", nameOf(node.type)}};
    if (node.op == Op::Const) {
      map.emplace_back("value", toValue(node.type, node.payload));
    } else if (const Field* field = pool_.fieldOf(id)) {
      map.emplace_back("field", fields_.size());
      fields_.push_back(fieldValue(*field, node.location().space));
    } else {
      if (node.op == Op::Named) map.emplace_back("label", node.label().state());
      map.emplace_back("operands", refs(node.operands()));
    }
    return map;
  }

  [[nodiscard]] Value solution(const SolutionDef& each) const {
    Value::Map map{{"index", each.index}, {"accepts", ref(each.accepts)}};
    if (each.workspace) map.emplace_back("workspace", ref(*each.workspace));
    return map;
  }

  [[nodiscard]] Value row(const Row& row) const {
    const auto [kind, id] = row.target;
    Value target = id;
    if (kind == Target::Kind::Solution) target = module_.solutions[id].index;
    if (kind == Target::Kind::Child) target = module_.children[id];
    return Value::Map{{"when", ref(row.when)}, {std::string(text::nameOf(kind)), target}};
  }

  [[nodiscard]] Value node(const Node& node) const {
    Value::Map map{{"search", nameOf(node.search)}, {"label", node.label}, {"guard", ref(node.guard)}};
    map.emplace_back("rows", listOf(node.rows, [&](const Row& each) { return row(each); }));
    if (!node.table) return map;
    const TableData& table = *node.table;
    Value::List entries;
    const size_t width = table.width();
    for (size_t i = 0; i < table.rows.size(); ++i) {
      Value::Map entry{{"key", listOf(std::span(table.keys).subspan(i * width, width), std::identity())},
                       {"row", table.rows[i]}};
      if (!table.speeds.empty()) entry.emplace_back("speed", realValue(table.speeds[i]));
      entries.emplace_back(std::move(entry));
    }
    map.emplace_back("keys", refs(node.keys));
    map.emplace_back("table", std::move(entries));
    map.emplace_back("model", listOf(table.model, realValue));
    return map;
  }

  const Module& module_;
  const Pool& pool_;
  IdMap<uint32_t> positions_;
  uint32_t count_ = 0;
  Value::List fields_;
};

}  // namespace

Value toValue(Type type, Bits bits) {
  if (type == Type::Bool) return bits != 0;
  return withValue(type, bits, [](auto value) {
    return std::is_floating_point_v<decltype(value)> ? realValue(static_cast<double>(value)) : Value(value);
  });
}

Value toValue(const Module& module) { return Exporter(module).run(); }

}  // namespace predjit::ir
