// Writes expressions so that the parser makes exactly the same nodes of them.
#pragma once

#include <functional>

#include "ir/rewrite.hpp"
#include "ir/text/syntax.hpp"

namespace predjit::ir::text {

/// The shortest text that reads back as these very bits.
void appendReal(std::string& out, double value);

class ExprPrinter {
 public:
  /// Whether the parser will know a field of that name. By default it knows all of the pool's.
  using Knows = std::function<bool(Space, std::string_view)>;

  ExprPrinter(const Pool& pool, std::string& out, Knows knows = nullptr);

  /// Nodes that are in `lets` are written as their names there, except `id` itself if `defining`.
  void write(ExprId id, const IdMap<std::string>* lets = nullptr, bool defining = false);

 private:
  void operand(ExprId id, Level least = Level::Or);
  void conjunct(ExprId id);
  void body(ExprId id);
  void load(ExprId id);
  void label(const Tree& tree);
  void call(const ExprNode& node);
  void membership(const ExprNode& node);
  void typed(ExprId id, Level least = Level::Or);
  void beside(ExprId id, ExprId other, Level least = Level::Or);
  void literal(Type type, Bits bits, const EnumType* names = nullptr);
  [[nodiscard]] Level levelOf(const ExprNode& node) const;
  [[nodiscard]] bool isNumber(ExprId id) const { return pool_[id].op == Op::Const && pool_[id].type != Type::Bool; }

  struct Written {
    size_t start, size;
  };

  const Pool& pool_;
  std::string& out_;
  Knows knows_;
  const IdMap<std::string>* lets_ = nullptr;
  IdMap<Written> conjuncts_;  // Where each already stands in `out_`. A library repeats most of them many times.
};

}  // namespace predjit::ir::text
