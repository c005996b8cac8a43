// Reads expressions into a pool. It simplifies nothing, except that an operation on bare numbers is a bare number.
#pragma once

#include <unordered_map>

#include "ir/text/lexer.hpp"
#include "ir/text/syntax.hpp"

namespace predjit::ir::text {

/// The fields that text may name, for the subject and for the context.
using Scope = std::array<std::unordered_map<std::string, Location>, 2>;

class ExprParser {
 public:
  ExprParser(Lexer& lexer, Pool& pool, Scope scope) : lexer_(lexer), pool_(pool), scope_(std::move(scope)) {}

  /// `what` is for the message if the expression is not of type `wanted`.
  ExprId expression(std::optional<Type> wanted = std::nullopt, std::string_view what = {});
  /// What follows the word `let`.
  void let();

 private:
  /// A name that is no field waits for the operand beside it, whose enum may have it.
  struct Operand {
    Token start;
    std::optional<Expr> value;
  };

  void descend();
  Operand infix(Level least);
  Operand primary();
  Operand name();
  Expr junction(Op op, const Operand& first);
  Expr membership(const Operand& subject);
  Expr number();
  Expr call(const Token& function);
  Expr labelled();
  Expr letValue();
  Value labelValue(uint32_t depth);
  Expr combine(Op op, const Token& place, std::span<const Operand> operands);
  Expr resolved(const Operand& operand, const Operand* beside = nullptr);
  [[nodiscard]] std::optional<Op> infixAhead() const;
  Expr node(ExprId id) { return {pool_, id}; }

  Lexer& lexer_;
  Pool& pool_;
  Scope scope_;
  std::unordered_map<std::string_view, Expr> lets_;
  // By source text. A library repeats a few hundred tests some 100,000 times, and each is parsed only once.
  std::unordered_map<std::string_view, ExprId> conjuncts_;
  uint32_t depth_ = 0;
  uint32_t openOperands_ = 0, labelElements_ = 0;  // Of the calls and the labels that are being read.
};

}  // namespace predjit::ir::text
