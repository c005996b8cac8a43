// The text form of the IR, which docs/ir.md describes, and two views for other programs.
#pragma once

#include <string>
#include <string_view>

#include "ir/module.hpp"

namespace predjit::ir {

/// Parsing the result gives a module of the same structure, which prints the same.
std::string print(const Module& module);
/// One expression on one line, with nothing shared. `parseExpr` reads it back.
std::string print(const Pool& pool, ExprId id);

/// The module reads `subject` and `context` if they have every field that the text declares, with the same type.
/// Otherwise it gets schemas of its own, so compare `pool->schema()` with yours before you run it on your struct.
/// The result is verified. Throws an Error with the place of the first fault.
Module parseModule(std::string_view text, const std::string& fileName, std::shared_ptr<const Schema> subject = nullptr,
                   std::shared_ptr<const Schema> context = nullptr);
/// An expression over the pool's fields. `name` stands for the file in messages.
ExprId parseExpr(Pool& pool, std::string_view text, const std::string& name);

/// The module as data. Expressions are positions in its list "expressions", where operands come before their users.
Value toValue(const Module& module);
/// JSON has no NaN or infinity, so those are strings, spelled as in the text form.
Value toValue(Type type, Bits bits);
/// A Graphviz picture: each definition as a tree, and the selector nodes with their bulk summarized. Rows are drawn as
/// they are when the fields named in `cleared` are false.
std::string toDot(const Module& module, std::vector<std::string> cleared = {});

}  // namespace predjit::ir
