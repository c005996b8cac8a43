// Runs each pass on golden/<pass>.pir. The `// CHECK:` lines there are the whole output, less its declarations.
// `// BIND: field value` fixes a field of the context.
#include <gtest/gtest.h>

#include <sstream>

#include "ir/passes/passes.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"
#include "tests/support/paths.hpp"

namespace predjit::ir {
namespace {

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

Bindings bindingsIn(const std::string& text, const Schema& context) {
  Bindings bindings(context.fields().size());
  for (const std::string& line : linesOf(text)) {
    std::string comment, word, name;
    Bits value = 0;
    if (std::istringstream(line) >> comment >> word >> name >> value && word == "BIND:") {
      bindings[&context.at(name) - context.fields().data()] = value;
    }
  }
  return bindings;
}

template <class Run>
void checkGolden(std::string_view name, Run run) {
  const std::string path = test::sourceDir() / cat("tests/ir/golden/", name, ".pir");
  const std::string text = test::readFile(path);
  Module module = parseModule(text, path);
  const std::string before = print(module);
  run(module, bindingsIn(text, module.pool->schema(Space::Context)));
  verify(module);
  EXPECT_NE(print(module), before) << path << " has no case in which the pass fires";

  constexpr std::string_view kCheck = "// CHECK: ";
  std::string wanted, found;
  for (const std::string& line : linesOf(text)) {
    if (line.starts_with(kCheck)) wanted += line.substr(kCheck.size()) + '\n';
  }
  for (const std::string& line : linesOf(print(module))) {
    const std::string word = line.substr(0, line.find(' '));
    if (!line.empty() && word != "version" && word != "enum" && word != "field" && word != "context")
      found += line + '\n';
  }
  EXPECT_EQ(found, wanted) << path;
}

TEST(Golden, EveryPass) {
  for (const Pass& pass : allPasses()) {
    checkGolden(pass.name, [&](Module& module, const Bindings& bindings) { runPass(pass, module, bindings); });
  }
}

TEST(Golden, WholePipeline) {
  checkGolden("simplify", [](Module& module, const Bindings& bindings) { simplify(module, {.bindings = bindings}); });
}

}  // namespace
}  // namespace predjit::ir
