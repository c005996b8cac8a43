// Turns each form of a Source into an expression of the subject's pool.
#include <algorithm>

#include "frontend/format/reader.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "ir/arithmetic.hpp"
#include "ir/limits.hpp"
#include "ir/lower.hpp"
#include "ir/rewrite.hpp"
#include "ir/text/text.hpp"
#include "runtime/context.hpp"
#include "runtime/subject/state.hpp"

namespace predjit {
namespace {

using frontend::Document;

// Moves `reader`, which is at `value`, to `wanted` if that lies within it, and otherwise past it.
bool seekTo(frontend::Reader& reader, const Value& value, const Value* wanted) {
  if (&value == wanted) return true;
  if (value.isList()) {
    reader.beginList();
    return std::ranges::any_of(value.asList(), [&](const Value& each) { return seekTo(reader, each, wanted); });
  }
  if (value.isMap()) {
    reader.beginMap();
    return std::ranges::any_of(value.asMap(), [&](const auto& entry) {
      reader.skip();
      return seekTo(reader, entry.second, wanted);
    });
  }
  reader.skip();
  return false;
}

class SourceLowering {
 public:
  SourceLowering(const AnySubject& subject, std::optional<Type> wanted)
      : subject_(subject), state_(subject.state()), pool_(*state_.pool), wanted_(wanted) {
    limits::check(state_.openTrees, limits::kNodeDepth, "defined types within one another");
    ++state_.openTrees;
  }
  SourceLowering(const SourceLowering&) = delete;
  SourceLowering& operator=(const SourceLowering&) = delete;
  ~SourceLowering() { --state_.openTrees; }

  Expr operator()(const std::string& text) const {
    // No expression starts so.
    const size_t start = text.find_first_not_of(" \t\r\n");
    if (start != std::string::npos && text[start] == '{') return (*this)(TreeText{text});
    const std::string name = "<expression>";
    const ir::ExprId id = ir::parseExpr(pool_, text, name);
    try {
      return finish(id);
    } catch (const Error& error) {
      throw error.at({.file = name, .line = 1, .column = 1, .sourceLine = text.substr(0, text.find_first_of("\r\n"))});
    }
  }

  Expr operator()(const Expr& expr) const {
    const ir::Pool* from = expr.pool();
    if (from == nullptr || from == &pool_) return finish(expr.in(pool_));
    for (const ir::Space space : {ir::Space::Subject, ir::Space::Context}) {
      if (from->schema(space) != pool_.schema(space))
        throw Error("type-mismatch", "the expression reads the fields of another struct");
    }
    return finish(ir::Rewriter(*from, pool_, [](ir::ExprId id) { return id; })(expr.in(*expr.pool())));
  }

  Expr operator()(const Value& tree) const {
    try {
      return lower(Document("<tree>", frontend::Syntax::Msgpack, frontend::toMsgpack(tree)));
    } catch (const Error& error) {
      // The caller never saw these bytes.
      throw Error(error.code(), error.message(), error.help(), {.file = "<tree>", .path = error.place().path});
    }
  }

  Expr operator()(const TreeText& tree) const {
    limits::check(tree.text.size(), limits::kMemoryFileBytes, "bytes in a tree");
    const auto syntax = tree.name.ends_with(".json") ? frontend::Syntax::Json : frontend::Syntax::Yaml;
    return lower(Document(tree.name, syntax, tree.text));
  }

  Expr operator()(const TreeFile& file) const { return lower(Document::open(file.path)); }

 private:
  [[nodiscard]] Expr lower(const Document& document) const {
    const Value tree = document.value();
    const Value* blamed = &tree;
    try {
      if (state_.terms && tree.find("sizeMapping") != nullptr) return finish(lowerLooseTree(*state_.terms, tree));
      return finish(ir::lowerLogic(pool_, tree, [&](const Value& node) { return lowerNode(node); }, &blamed));
    } catch (const Error& error) {
      frontend::Reader reader(document);
      throw error.at(document.placeOf(seekTo(reader, tree, blamed) ? reader.offset() : 0));
    }
  }

  [[nodiscard]] ir::ExprId lowerNode(const Value& node) const {
    const std::string& type = node.at("type").asString();
    if (const auto row = state_.types.find(type); row != state_.types.end()) {
      return ir::lowerLeaf(pool_, node, [&](const Operands& in) { return row->second(subject_, in); });
    }
    if (state_.terms) {
      try {
        using namespace frontend;
        return lowerTree(*state_.terms, node, kOnProblem | kOnHardware | kTableKey | kTreeFeature);
      } catch (const Error& error) {
        if (error.code() != "unknown-predicate" || !error.help().empty() || type == "AMDGPU") throw;
      }
    }
    std::vector<std::string_view> names;
    names.reserve(state_.types.size());
    for (const auto& row : state_.types) names.push_back(row.first);
    ir::refuseType(wanted_.value_or(Type::Bool) == Type::Bool ? "predicate" : "property", type, names);
  }

  [[nodiscard]] Expr finish(ir::ExprId id) const {
    if (state_.terms && !state_.hasDevice) refuseDeviceFields(id);
    const Expr expr(pool_, id);
    const Type found = expr.type(), wanted = wanted_.value_or(found);
    const auto refuse = [&](const std::string& help) {
      throw Error("type-mismatch", cat("wanted a result of type ", ir::nameOf(wanted), ", found ", ir::nameOf(found)),
                  help);
    };
    if (wanted == Type::Bool && found != Type::Bool) refuse("compare it with something, as in x != 0");
    if (wanted != Type::Bool && found == Type::Bool) refuse("write select(x, 1, 0)");
    if (ir::isInteger(wanted) && ir::isFloat(found)) refuse(cat("write ", ir::nameOf(wanted), "(x) to round it"));
    return cast(wanted, expr);
  }

  // A device of zeros would give answers that look right and are not.
  void refuseDeviceFields(ir::ExprId root) const {
    for (const ir::ExprId id : ir::reachable(pool_, {&root, 1})) {
      if (const Field* field = pool_.fieldOf(id); field != nullptr && field->name.starts_with("device.")) {
        throw Error("bad-device", cat("it reads ", field->name, ", and the subject has no device"),
                    "give a device when you make the subject");
      }
    }
  }

  const AnySubject& subject_;
  AnySubject::State& state_;
  ir::Pool& pool_;
  std::optional<Type> wanted_;
};

std::shared_ptr<AnySubject::State> stateOver(std::shared_ptr<const Schema> subject,
                                             std::shared_ptr<const Schema> context) {
  auto pool = std::make_shared<ir::Pool>(std::move(subject), std::move(context));
  auto state = std::make_shared<AnySubject::State>(AnySubject::State{std::move(pool)});
  state->types["TruePred"] = [](const AnySubject&, const Operands&) { return true; };
  state->types["FalsePred"] = [](const AnySubject&, const Operands&) { return false; };
  return state;
}

}  // namespace

ir::Module AnySubject::State::detach(ir::Module module) const {
  const Schema& whole = pool->schema(ir::Space::Subject);
  if (size == whole.size()) return ir::detached(module);
  // Fields are only appended, so those that are kept keep their positions.
  auto prefix = std::make_shared<Schema>(size);
  for (const Field& field : whole.fields()) {
    if (field.offset < size) prefix->add(field);
  }
  module.pool = std::make_shared<ir::Pool>(std::move(prefix), frontend::contextSchema());
  ir::Rewriter withDefaults(*pool, [&](ir::ExprId id) {
    const ir::ExprNode& node = (*pool)[id];
    if (node.op != ir::Op::Load || node.location().space != ir::Space::Subject || node.location().offset < size)
      return id;
    const Problem defaults;
    return pool->constant(node.type, ir::loadField(&defaults, node.location().storage, node.location().offset));
  });
  ir::Rewriter transfer(*pool, *module.pool, [](ir::ExprId id) { return id; });
  ir::forEachRoot(module, [&](ir::ExprId& id) { id = transfer(withDefaults(id)); });
  return module;
}

AnySubject::AnySubject(Schema schema) : state_(stateOver(std::make_shared<const Schema>(std::move(schema)), nullptr)) {}

AnySubject AnySubject::gemm(std::string_view profile, const std::optional<Device>& device, const Options& options) {
  const frontend::Profile rules = frontend::profileNamed(profile);
  std::shared_ptr<State> state = stateOver(frontend::sharedProblemSchema(), frontend::contextSchema());
  state->terms = std::make_unique<frontend::Terms>(*state->pool, rules);
  state->hasDevice = device.has_value();
  if (device) {
    state->context = runtime::looseContextFor(rules, runtime::checkedDevice(*device), options);
  } else {
    state->context.option = runtime::optionContextFor(rules, options);
  }
  return AnySubject(std::move(state));
}

const Schema& AnySubject::schema() const { return state_->pool->schema(ir::Space::Subject); }

Expr AnySubject::operator[](std::string_view name) const { return {*state_->pool, state_->pool->field(name)}; }

Expr AnySubject::fieldAt(size_t offset, Storage storage) const {
  for (const Field& field : schema().fields()) {
    if (field.offset == offset && field.storage == storage) return (*this)[field.name];
  }
  throw Error("unknown-field", cat("no field of that type lies at offset ", offset));
}

void AnySubject::define(AnyTypeDef type) {
  auto [name, row] = std::move(type);
  if (name.empty() || !row) throw Error("bad-argument", "a predicate type needs a name and a function");
  const bool logic = name == "And" || name == "Or" || name == "Not";
  if (logic || !state_->types.try_emplace(name, std::move(row)).second) {
    throw Error("duplicate-predicate", cat("a type named '", name, "' is defined already"));
  }
}

Expr AnySubject::lower(const Source& source, std::optional<Type> wanted) const {
  return std::visit(SourceLowering(*this, wanted), source.form());
}

}  // namespace predjit
