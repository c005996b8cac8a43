#include "tests/limits/cases.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "frontend/format/reader.hpp"
#include "ir/strings.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {

Maker holding(std::string contents) {
  return [contents = std::move(contents)](const std::filesystem::path& path) { std::ofstream(path) << contents; };
}

Maker sparse(std::string start, uint64_t size) {
  return [write = holding(std::move(start)), size](const std::filesystem::path& path) {
    write(path);
    std::filesystem::resize_file(path, size);
  };
}

void expectRefused(std::initializer_list<Use> uses, const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    const Scratch scratch;
    scratch.write("ok.yaml", library());
    scratch.write("tree.json", R"({"type": "TruePred"})");
    scratch.write("input.jsonl", "");
    each.make(scratch.path() / each.file);
    for (const Use& use : uses) {
      // The time limit is only there so that a hang fails.
      std::vector<std::string> command{"env", "-C", scratch.path(), "timeout", "300", predjitPath()};
      std::istringstream words(use);
      for (std::string word; words >> word;) command.push_back(word == "FILE" ? each.file : word);
      const Outcome outcome = run(command);
      SCOPED_TRACE(cat(each.file, " in: ", use));
      EXPECT_EQ(outcome.status, 2);
      for (const char* part : {each.file, each.place, each.cause}) EXPECT_THAT(outcome.err, testing::HasSubstr(part));
      EXPECT_LT(outcome.err.size(), 16384U);
      EXPECT_EQ(outcome.err, validUtf8(outcome.err));
    }
  }
}

std::string repeated(std::string_view part, size_t count) {
  std::string all(part);
  while (all.size() < part.size() * count) all.append(all, 0, part.size() * count - all.size());
  return all;
}

std::string numbered(size_t count, const std::function<std::string(size_t)>& part) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += part(i);
  return all;
}

std::string library(const std::string& predicate, const std::string& root) {
  return cat(R"({"solutions": [{"index": 1, "hardwarePredicate": {"type": "TruePred"},)",
             "\n\"problemPredicate\": ", predicate, "}],\n\"library\": ", root, "}\n");
}

std::string packed(const std::string& yaml) {
  return frontend::toMsgpack(frontend::decode(frontend::toMsgpack(frontend::Syntax::Yaml, yaml)));
}

}  // namespace predjit::test
