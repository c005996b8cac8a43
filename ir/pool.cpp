#include "ir/pool.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "ir/footprint.hpp"
#include "ir/limits.hpp"

namespace predjit::ir {
namespace {

uint32_t hashOf(Op op, Type type, Bits payload, std::span<const ExprId> operands) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  uint64_t hash = (payload ^ (payload >> 29)) * kOdd + (static_cast<uint64_t>(op) << 8 | static_cast<uint64_t>(type));
  for (const ExprId operand : operands) hash = (std::rotl(hash, 23) ^ indexOf(operand)) * kOdd;
  return (hash ^ (hash >> 32)) * kOdd >> 32;
}

}  // namespace

Pool::Pool(std::shared_ptr<const Schema> subject, std::shared_ptr<const Schema> context)
    : subject_(std::move(subject)), context_(context ? std::move(context) : std::make_shared<Schema>()) {
  limits::check(std::max(subject_->fields().size(), context_->fields().size()), UINT16_MAX, "fields in a struct");
  grow();
  intern(Op::Const, Type::Bool, 0, {});
  intern(Op::Const, Type::Bool, 1, {});
}

void Pool::grow() {
  limits::check(size_ + 1, limits::kExprNodes, "distinct expression nodes");
  capacity_ = std::max(capacity_ * 2, 256U);
  auto array = std::make_unique_for_overwrite<ExprNode[]>(capacity_);
  std::copy_n(nodes(), size_, array.get());
  slots_.assign(size_t{capacity_} * 2, 0);
  for (uint32_t id = 0; id < size_; ++id) {
    size_t slot = array[id].hash;
    while (slots_[slot &= slots_.size() - 1] != 0) ++slot;
    slots_[slot] = id + 1;
  }
  arrays_.push_back(std::move(array));
  nodes_.store(arrays_.back().get(), std::memory_order_release);
}

void Pool::makeRoom(uint64_t bytes) {
  limits::check(extraBytes_ + bytes, limits::kPoolFootprint, "bytes of memory for expressions");
  extraBytes_ += bytes;
}

ExprId Pool::intern(Op op, Type type, Bits payload, std::span<const ExprId> operands) {
  if (size_ == capacity_) grow();
  ExprNode* nodes = arrays_.back().get();
  const uint32_t hash = hashOf(op, type, payload, operands);
  size_t slot = hash;
  for (; slots_[slot &= slots_.size() - 1] != 0; ++slot) {
    const ExprNode& node = nodes[slots_[slot] - 1];
    if (node.hash == hash && node.op == op && node.type == type && node.payload == payload &&
        std::ranges::equal(node.operands(), operands)) {
      return ExprId{slots_[slot] - 1};
    }
  }

  uint16_t depth = 0;
  uint64_t weight = 1;
  for (const ExprId operand : operands) {
    depth = std::max(depth, nodes[indexOf(operand)].depth);
    weight += nodes[indexOf(operand)].weight;
  }
  if (op == Op::Lookup) weight -= operands.size() - 1;  // Its table is data: it costs one load.
  limits::check(++depth, limits::kExprDepth, "levels in an expression");
  limits::check(weight, limits::kExprWeight, "operations in an expression");

  ExprId* stored = nullptr;
  if (!operands.empty()) {
    makeRoom(operands.size_bytes());
    stored = static_cast<ExprId*>(operands_.allocate(operands.size_bytes(), alignof(ExprId)));
    std::ranges::copy(operands, stored);
  }
  nodes[size_] = {op,      type,  depth, static_cast<uint32_t>(weight), hash, static_cast<uint32_t>(operands.size()),
                  payload, stored};
  slots_[slot] = ++size_;
  return ExprId{size_ - 1};
}

ExprId Pool::constant(Type type, Bits bits) {
  return type == Type::Bool ? boolean(bits != 0) : intern(Op::Const, type, bits, {});
}

ExprId Pool::load(Location location) {
  return intern(Op::Load, typeOf(location.storage), std::bit_cast<Bits>(location), {});
}

ExprId Pool::field(std::string_view name) {
  const Space space =
      subject_->find(name) == nullptr && context_->find(name) != nullptr ? Space::Context : Space::Subject;
  return load(locationOf(space, schema(space).at(name)));
}

ExprId Pool::named(const Tree& label, ExprId body) {
  const std::string key = cat(label.type(), ' ', label.index().text(), ' ', label.value().text());
  auto found = labels_.find(key);
  if (found == labels_.end()) {
    makeRoom(sizeof *found + key.size() + footprintOf(label.index()) + footprintOf(label.value()));
    found = labels_.emplace(key, label).first;
  }
  const Tree* stored = &found->second;
  return intern(Op::Named, (*this)[body].type, std::bit_cast<Bits>(stored), {&body, 1});
}

ExprId Pool::cast(Type type, ExprId operand) { return intern(Op::Cast, type, 0, {&operand, 1}); }

ExprId Pool::make(Op op, std::span<const ExprId> operands) {
  boost::container::small_vector<Type, 64> types;
  for (const ExprId operand : operands) types.push_back((*this)[operand].type);
  const Type type = resultType(op, {types.data(), types.size()});
  if (op == Op::Lookup &&
      !std::ranges::all_of(operands.subspan(1), [&](ExprId id) { return constantOf(id).has_value(); })) {
    throw Error("type-mismatch", "the entries of a lookup must be constants");
  }
  return intern(op, type, 0, operands);
}

ExprId Pool::junction(Op op, std::span<const ExprId> operands) {
  if (operands.empty()) return boolean(op == Op::And);
  return operands.size() == 1 ? operands[0] : make(op, operands);
}

ExprId Pool::rebuild(const ExprNode& node, std::span<const ExprId> operands) {
  return node.op == Op::Named ? named(node.label(), operands[0]) : intern(node.op, node.type, node.payload, operands);
}

Location Pool::locationOf(Space space, const Field& field) const {
  return {space, field.storage, static_cast<uint16_t>(&field - schema(space).fields().data()), field.offset};
}

std::optional<Bits> Pool::constantOf(ExprId id) const {
  const ExprNode& node = (*this)[id];
  return node.op == Op::Const ? std::optional(node.payload) : std::nullopt;
}

const Field* Pool::fieldOf(ExprId id) const {
  const ExprNode& node = (*this)[id];
  if (node.op != Op::Load || node.location().space == Space::Record) return nullptr;
  return &schema(node.location().space).fields()[node.location().field];
}

std::vector<ExprId> Pool::conjuncts(ExprId id) const {
  const ExprNode& node = (*this)[id];
  if (node.op == Op::And) return {node.first, node.first + node.count};
  return id == kTrue ? std::vector<ExprId>{} : std::vector{id};
}

}  // namespace predjit::ir
