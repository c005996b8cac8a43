// Owns expressions and hash-conses them: two expressions are equal exactly when their ids are.
#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/expr.hpp"
#include "predjit/tree.hpp"

namespace predjit::ir {

/// One thread at a time may add nodes. Meanwhile any thread may read the nodes whose ids it was handed, and a
/// reference to a node stays valid for the life of the pool.
class Pool {
 public:
  explicit Pool(std::shared_ptr<const Schema> subject, std::shared_ptr<const Schema> context = nullptr);
  /// An empty pool over the same schemas.
  [[nodiscard]] std::shared_ptr<Pool> sibling() const { return std::make_shared<Pool>(subject_, context_); }

  [[nodiscard]] const Schema& schema(Space space) const { return space == Space::Subject ? *subject_ : *context_; }
  [[nodiscard]] const ExprNode* nodes() const { return nodes_.load(std::memory_order_acquire); }
  [[nodiscard]] const ExprNode& operator[](ExprId id) const { return nodes()[indexOf(id)]; }
  /// Only for the thread that adds nodes.
  [[nodiscard]] uint32_t size() const { return size_; }
  /// Roughly its bytes of memory, where a node also stands in the older arrays. Only for the same thread.
  [[nodiscard]] uint64_t footprint() const { return uint64_t{size_} * 3 * sizeof(ExprNode) + extraBytes_; }

  ExprId constant(Type type, Bits bits);
  ExprId load(Location location);
  /// The field of that name, in the subject or else in the context. Throws if there is none.
  ExprId field(std::string_view name);
  ExprId named(const Tree& label, ExprId body);
  ExprId cast(Type type, ExprId operand);

  /// The node exactly as given, with nothing simplified. Throws an Error if the operands' types do not suit `op`.
  ExprId make(Op op, std::span<const ExprId> operands);
  ExprId make(Op op, std::initializer_list<ExprId> operands) { return make(op, {operands.begin(), operands.size()}); }
  /// An And or Or, but the identity for no operands and the operand itself for one.
  ExprId junction(Op op, std::span<const ExprId> operands);
  /// `node`, which may be another pool's, over other operands.
  ExprId rebuild(const ExprNode& node, std::span<const ExprId> operands);

  /// Where `field`, which must be one of that space's, lies.
  [[nodiscard]] Location locationOf(Space space, const Field& field) const;
  [[nodiscard]] std::optional<Bits> constantOf(ExprId id) const;
  /// The field that `id` loads, or null if it is not a load from the subject or context.
  [[nodiscard]] const Field* fieldOf(ExprId id) const;
  /// An And's operands, nothing for true, or else `id` alone.
  [[nodiscard]] std::vector<ExprId> conjuncts(ExprId id) const;

 private:
  ExprId intern(Op op, Type type, Bits payload, std::span<const ExprId> operands);
  void grow();
  void makeRoom(uint64_t bytes);

  std::shared_ptr<const Schema> subject_, context_;
  // Growing copies the nodes and keeps the old array, which a reader on another thread may still be using.
  std::vector<std::unique_ptr<ExprNode[]>> arrays_;
  std::atomic<ExprNode*> nodes_ = nullptr;
  uint32_t size_ = 0, capacity_ = 0;
  std::vector<uint32_t> slots_;  // Open addressing: id + 1, or 0 if free.
  std::pmr::monotonic_buffer_resource operands_;
  std::unordered_map<std::string, Tree> labels_;
  uint64_t extraBytes_ = 0;  // Of the operands and the labels.
};

/// The type of `op` over operands of these types. Throws an Error if they do not suit it. Not for Const, Load or Cast.
Type resultType(Op op, std::span<const Type> operands);

/// `op` over `operands` by the rules of predjit/expr.hpp: literals adapt, and an operation on literals is a literal.
Expr apply(Op op, std::vector<Expr> operands);

}  // namespace predjit::ir
