// Reads the statements of a module.
#include "ir/footprint.hpp"
#include "ir/limits.hpp"
#include "ir/text/declarations.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace predjit::ir {
namespace text {
namespace {

void readVersion(Lexer& lexer) {
  if (!lexer.take("version")) return;
  const Token token = lexer.peek();
  const uint64_t version = lexer.unsignedInteger();
  if (version == 0 || version > kVersion) {
    lexer.fail(token, "unknown-version",
               cat("this is version ", version, " of the text IR, and this predjit reads version ", kVersion),
               "use a later predjit, or write the file again with this one");
  }
}

class ModuleParser {
 public:
  ModuleParser(Lexer& lexer, const Declarations& declarations)
      : lexer_(lexer),
        declarations_(declarations),
        module_{declarations.makePool()},
        exprs_(lexer, *module_.pool, declarations.scopeIn(*module_.pool)) {}

  Module run() && {
    Token last = lexer_.peek();
    while (!lexer_.at(Token::Kind::End)) {
      last = lexer_.peek();
      lexer_.located(last, [&] {
        statement();
        checkFootprint(module_.pool->footprint());
      });
    }
    lexer_.located(last, [&] { verify(module_); });
    return std::move(module_);
  }

 private:
  void statement() {
    if (lexer_.take("let")) return exprs_.let();
    if (lexer_.take("solution")) return solution();
    if (lexer_.take("child")) return child();
    if (lexer_.take("node")) return node();
    if (lexer_.at("pred") || lexer_.at("prop")) return definition();
    if (!Declarations::startsWith(lexer_.peek().text)) {
      lexer_.unexpected("pred, prop, enum, field, context, let, solution, child or node");
    }
    declarations_.skip(lexer_);
  }

  void definition() {
    Lexer head = lexer_;
    declarations_.skip(lexer_);
    const bool isPredicate = head.next().text == "pred";
    head.expect("@");
    lexer_.expect("=");
    const ExprId body = isPredicate ? exprs_.expression(Type::Bool, "a pred") : exprs_.expression();
    module_.definitions.push_back({head.name("a name"), body});
  }

  void solution() {
    const Token token = lexer_.peek();
    const uint64_t index = lexer_.unsignedInteger();
    if (index > INT32_MAX) lexer_.fail(token, "bad-number", "a solution's index must be below 2^31");
    SolutionDef solution{static_cast<int32_t>(index)};
    if (!module_.solutions.empty() && solution.index <= module_.solutions.back().index) {
      lexer_.fail(token, "invalid-ir",
                  cat("solution ", index, " comes after solution ", module_.solutions.back().index),
                  "list solutions by rising index");
    }
    if (lexer_.take("=")) solution.accepts = exprs_.expression(Type::Bool, "a solution's predicate");
    if (lexer_.take("workspace")) solution.workspace = exprs_.expression(Type::U64, "a workspace");
    limits::check(module_.solutions.size() + 1, limits::kFileItems, "solutions in a file");
    module_.solutions.push_back(solution);
  }

  void child() {
    const Token token = lexer_.peek();
    limits::check(module_.children.size() + 1, limits::kFileChildren, "children of a file");
    module_.children.push_back(lexer_.name("the name of a child"));
    if (!children_.emplace(module_.children.back(), children_.size()).second) {
      lexer_.fail(token, "duplicate-name", "this child is already declared");
    }
  }

  // Nodes and rows are known by their positions, which the text spells out for the reader.
  void position(std::string_view what, size_t expected) {
    const Token token = lexer_.peek();
    if (lexer_.unsignedInteger() == expected) return;
    lexer_.fail(token, "invalid-ir", cat("expected ", what, ' ', expected, " here"),
                cat(what, "s are numbered from 0, in order"));
  }

  void node() {
    limits::check(module_.nodes.size() + 1, limits::kFileItems, "library nodes in a file");
    position("node", module_.nodes.size());
    const std::optional<Search> search = searchNamed(lexer_.peek().text);
    if (!search) lexer_.unexpected("a kind of search, such as in_order or equality");
    lexer_.next();
    Node node{*search};
    if (lexer_.at(Token::Kind::String)) node.label = lexer_.name("a label");
    lexer_.expect("{");
    if (lexer_.take("guard")) node.guard = exprs_.expression(Type::Bool, "a guard");
    for (bool more = lexer_.take("keys"); more; more = lexer_.take(",")) {
      limits::check(node.keys.size() + 1, limits::kTableKeys, "keys in a table");
      node.keys.push_back(exprs_.expression());
    }
    while (lexer_.at(Token::Kind::Number) || lexer_.at("when")) {
      if (!lexer_.at("when")) {
        position("row", node.rows.size());
        lexer_.expect(":");
      }
      lexer_.expect("when");
      const ExprId when = exprs_.expression(Type::Bool, "a row's condition");
      lexer_.expect("->");
      node.rows.push_back({when, target()});
      checkFootprint(module_.pool->footprint());
    }
    if (lexer_.take("table")) node.table = table(node.rows.size());
    if (!lexer_.take("}")) lexer_.unexpected("'}'", "a node has, in this order: guard, keys, rows, table, model");
    verifyTable(node, module_.nodes.size());
    module_.nodes.push_back(std::move(node));
  }

  Target target() {
    if (!lexer_.at("solution") && !lexer_.at("node") && !lexer_.at("child"))
      lexer_.unexpected("solution, node or child");
    const std::string_view kind = lexer_.next().text;
    const Token token = lexer_.peek();
    if (kind == "child") {
      const auto found = children_.find(lexer_.name("the name of a child"));
      if (found != children_.end()) return {Target::Kind::Child, found->second};
    } else if (const uint64_t number = lexer_.unsignedInteger(); kind == "node") {
      if (number < module_.nodes.size()) return {Target::Kind::Node, static_cast<uint32_t>(number)};
    } else if (const SolutionDef* found = number <= INT32_MAX ? module_.find(static_cast<int32_t>(number)) : nullptr) {
      return {Target::Kind::Solution, static_cast<uint32_t>(found - module_.solutions.data())};
    }
    lexer_.fail(token, "invalid-ir", cat(kind, ' ', token.text, " is not defined before this node"));
  }

  template <class Number>
  void addNumber(std::vector<Number>& numbers, Number number) {
    limits::check(++tableNumbers_, limits::kTableNumbers, "numbers in a file's tables");
    numbers.push_back(number);
  }

  std::shared_ptr<const TableData> table(size_t rowCount) {
    auto table = std::make_shared<TableData>();
    lexer_.expect("{");
    for (size_t width = 0; !lexer_.take("}");) {
      const Token start = lexer_.peek();
      const size_t before = table->keys.size();
      lexer_.expect("[");
      lexer_.list("]", [&] { addNumber(table->keys, lexer_.signedInteger()); });
      lexer_.expect("->");
      const Token token = lexer_.peek();
      const uint64_t row = lexer_.unsignedInteger();
      if (row >= rowCount) lexer_.fail(token, "invalid-ir", cat("this node has no row ", row));
      if (table->rows.empty()) width = table->keys.size();
      addNumber(table->rows, static_cast<uint32_t>(row));
      if (table->keys.size() != before + width) {
        lexer_.fail(start, "invalid-ir",
                    cat("this entry has ", table->keys.size() - before, " keys, and the first has ", width));
      }
      if (lexer_.take("speed")) table->speeds.push_back(lexer_.real());
    }
    if (lexer_.take("model")) {
      lexer_.expect("[");
      lexer_.list("]", [&] { addNumber(table->model, lexer_.real()); });
    }
    return table;
  }

  Lexer& lexer_;
  const Declarations& declarations_;
  Module module_;
  ExprParser exprs_;
  std::unordered_map<std::string, uint32_t> children_;
  uint64_t tableNumbers_ = 0;
};

}  // namespace
}  // namespace text

Module parseModule(std::string_view text, const std::string& fileName, std::shared_ptr<const Schema> subject,
                   std::shared_ptr<const Schema> context) {
  text::Lexer lexer(text, fileName);
  text::readVersion(lexer);
  const text::Declarations declarations(lexer, std::move(subject), std::move(context));
  return text::ModuleParser(lexer, declarations).run();
}

}  // namespace predjit::ir
