// Opening libraries: their layouts, their dialects, and what is said of faulty ones.
#include <gtest/gtest.h>

#include "frontend/format/document.hpp"
#include "ir/strings.hpp"
#include "predjit/selector.hpp"
#include "tests/support/paths.hpp"

namespace predjit {
namespace {

std::string solution(int index, const std::string& predicate = "{type: TruePred}",
                     const std::string& hardware = "{type: TruePred}") {
  return cat("{index: ", index, ", name: k", index, ", hardwarePredicate: ", hardware,
             ", problemPredicate: ", predicate, '}');
}
std::string single(int index) { return cat("{type: Single, index: ", index, '}'); }
std::string placeholder(const std::string& name) { return cat("{type: Placeholder, value: '", name, "'}"); }
std::string row(const std::string& predicate, const std::string& library) {
  return cat("{predicate: ", predicate, ", library: ", library, '}');
}
std::string onM(int m, const std::string& library) {
  return row(cat("{type: SizeEqual, index: 0, value: ", m, '}'), library);
}
std::string processor(const std::string& name, const char* type = "Processor") {
  return cat("{type: AMDGPU, value: {type: ", type, ", value: ", name, "}}");
}
std::string file(const std::string& solutions, const std::string& library) {
  return cat("solutions: [", solutions, "]\nlibrary: ", library, '\n');
}
std::string packed(const std::string& yaml) {
  return frontend::toMsgpack(frontend::Document("", frontend::Syntax::Yaml, yaml).value());
}

class Libraries : public testing::Test {
 protected:
  static int32_t best(const std::string& path, uint64_t m = 1, const std::string& arch = "gfx942") {
    return best(Selector(path, {arch, 64}, {.engine = Engine::Interpreter}), m);
  }
  static int32_t best(const Selector& selector, uint64_t m) {
    return selector
        .best(packedProblem(Transpose::N, Transpose::N, m, 8, 8, DataType::Float, DataType::Float, DataType::Float))
        .index;
  }

  // The message, without the scratch folder.
  std::string failure(const std::function<void()>& action) const {
    try {
      action();
    } catch (const Error& error) {
      const std::string message = error.what(), folder = scratch.path() / "";
      return message.starts_with(folder) ? message.substr(folder.size()) : message;
    }
    return "no error";
  }
  std::string failure(const std::string& name, const std::string& contents) const {
    return failure([&] { best(scratch.write(name, contents)); });
  }

  test::Scratch scratch;
};

TEST_F(Libraries, EveryFormatAndKeyOrderGivesTheSameAnswer) {
  const std::string yaml =
      "library: {rows: [{library: {index: 4, type: Single}, predicate: {value: [{type: TruePred}], type: And}}], type: "
      "Problem}\nsolutions: [" +
      solution(4) + "]\n";
  EXPECT_EQ(best(scratch.write("a.yaml", yaml)), 4);
  EXPECT_EQ(best(scratch.write("b.dat", packed(yaml))), 4);
  EXPECT_EQ(best(scratch.write("c.json", frontend::Document("", frontend::Syntax::Yaml, yaml).value().json())), 4);
}

TEST_F(Libraries, AnyProcessorThatTheLibraryNamesWorks) {
  for (const std::string arch : {"gfx1013", "gfx1032", "gfx10-3-generic"}) {
    const std::string source = row(processor("gfx900", "TargetProcessor"), single(2));
    const std::string path = scratch.write(
        "a.yaml", file(solution(1, "{type: SizeEqual, index: 0, value: 1}", processor(arch)) + ", " + solution(2),
                       "{type: Hardware, rows: [" + row(processor(arch), single(1)) + ", " + source + "]}"));
    EXPECT_EQ(best(path, 1, arch), 1);
    EXPECT_EQ(best(path, 1, arch + ":xnack-"), 1);
    EXPECT_EQ(best(path, 2, arch), 2);
    EXPECT_EQ(best(path, 1, "gfx906"), 2);
    EXPECT_EQ(best(path, 1, "gfx1034"), -1);
  }
}

TEST_F(Libraries, TheDialectComesFromThePredicatesWhereverTheyAre) {
  const std::string four = "{type: TypesEqual, value: [Float, Float, Float, Float]}",
                    five = "{type: TypesEqual, value: [Float, Float, Float, Float, Float]}";
  const auto profile = [&](const std::string& solutions) {
    return std::string(Library::open(scratch.write("hipblaslt.yaml", file(solutions, single(1)))).profile());
  };
  EXPECT_EQ(profile(solution(1, four)), "tensile");
  EXPECT_EQ(profile(solution(1, five)), "tensilelite");
  EXPECT_EQ(profile(solution(1) + ", " + solution(2, five)), "tensilelite");
  EXPECT_EQ(profile(solution(1, five + ", taskPredicate: {type: TruePred}")), "tensilelite7");
  EXPECT_EQ(profile(solution(1, four + ", taskPredicate: {type: TruePred}")), "tensile");
}

TEST_F(Libraries, AFolderOfSeveralMastersNeedsAnArchitecture) {
  scratch.write("TensileLibrary_lazy_gfx90a.dat", packed(file(solution(1), single(1))));
  scratch.write("TensileLibrary_lazy_gfx942.dat", packed(file(solution(2), single(2))));
  EXPECT_EQ(best(scratch.path(), 1, "gfx90a"), 1);
  EXPECT_EQ(best(scratch.path(), 1, "gfx942:sramecc+"), 2);
  EXPECT_NE(failure([&] { best(scratch.path(), 1, "gfx906"); }).find("is for gfx906"), std::string::npos);
  EXPECT_NE(failure([&] { Library::open(scratch.path()); }).find("--arch"), std::string::npos);
}

TEST_F(Libraries, ABrokenChildFailsOnlyTheQueriesThatNeedIt) {
  const std::string rows = onM(1, placeholder("good")) + ", " + onM(2, placeholder("absent")) + ", " +
                           onM(3, placeholder("cut")) + ", " + onM(4, placeholder("ping")) + ", " +
                           row("{type: TruePred}", single(9));
  const std::string master =
      scratch.write("master.dat", packed(file(solution(9), "{type: Problem, rows: [" + rows + "]}")));
  const std::string good = packed(file(solution(1), single(1)));
  scratch.write("good.dat", good);
  scratch.write("cut.dat", good.substr(0, good.size() - 3));
  scratch.write("ping.dat", packed(file("", placeholder("pong"))));
  scratch.write("pong.dat", packed(file("", placeholder("ping"))));
  const Selector selector(master, {"gfx942", 64}, {.engine = Engine::Interpreter});
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(failure([&] { best(selector, 2); }).starts_with("absent.dat: error[missing-child]"));
    EXPECT_TRUE(failure([&] { best(selector, 3); }).starts_with("cut.dat: error[truncated-file]"));
    EXPECT_TRUE(failure([&] { best(selector, 4); }).starts_with("master.dat: error[bad-placeholder]"));
    EXPECT_EQ(best(selector, 1), 1);
    EXPECT_EQ(best(selector, 5), 9);
  }
}

TEST_F(Libraries, AFileReplacedWhileOpenGivesOldAnswersOrAnError) {
  const std::string master = scratch.write(
      "master.yaml",
      file("", "{type: Problem, rows: [" + onM(1, placeholder("read")) + ", " + onM(2, placeholder("unread")) + "]}"));
  for (const char* child : {"read.yaml", "unread.yaml"}) scratch.write(child, file(solution(1), single(1)));
  const Selector selector(master, {"gfx942", 64}, {.engine = Engine::Interpreter});
  EXPECT_EQ(best(selector, 1), 1);
  for (const char* child : {"read.yaml", "unread.yaml"}) scratch.write(child, file(solution(22), single(22)));
  EXPECT_EQ(best(selector, 1), 1);
  EXPECT_TRUE(failure([&] { best(selector, 2); }).starts_with("unread.yaml: error[library-changed]"));
}

TEST_F(Libraries, AFaultInTextHasItsLineAndInMsgpackItsPathAndByte) {
  const std::string yaml =
      "solutions:\n- index: 1\n  hardwarePredicate: {type: TruePred}\n  problemPredicate:\n    type: And\n    value:\n"
      "    - {type: BetaOne}\n    - {type: BatchSizeMultipel, index: 0, value: 4}\nlibrary: {type: Single, index: 1}\n";
  EXPECT_EQ(failure("a.yaml", yaml),
            "a.yaml:8:7: error[unknown-predicate]: no predicate is named 'BatchSizeMultipel'\n"
            " 8 |     - {type: BatchSizeMultipel, index: 0, value: 4}\n   |       ^\n  at "
            "solutions[0].problemPredicate.value[1]\n  help: did you mean 'BatchSizeMultiple'?");
  const std::string bytes = packed(yaml);
  EXPECT_EQ(failure("a.dat", bytes),
            cat("a.dat: error[unknown-predicate]: no predicate is named 'BatchSizeMultipel'\n  at "
                "solutions[0].problemPredicate.value[1] (byte ",
                bytes.find("\x83\xa4type\xb1"), ")\n  help: did you mean 'BatchSizeMultiple'?"));
}

TEST_F(Libraries, EachKindOfFaultNamesItsCause) {
  const auto table = [](const std::string& distance, const std::string& entry,
                        const std::string& property = "FreeSizeA") {
    return file(solution(1), cat("{type: Matching, distance: ", distance, ", properties: [{type: ", property,
                                 ", index: 0}], table: [", entry, "]}"));
  };
  const auto accepting = [](const std::string& predicate) { return file(solution(1, predicate), single(1)); };
  const std::pair<std::string, const char*> faults[] = {
      {"", "error[empty-file]"},
      {"just some words", "error[not-a-library]"},
      {"library: {type: Single, index: -1}", "no key 'solutions'"},
      {"solutions: []", "no key 'library'"},
      {"solutions: 3", "expected a list, found 3"},
      {file("{index: 1}", single(1)), "needs the key 'problemPredicate'"},
      {file(solution(-2), single(1)), "found -2"},
      {file(solution(1), single(2)), "no solution in this file has the index 2"},
      {file(solution(1), "{type: Singel, index: 1}"), "did you mean 'Single'?"},
      {file(solution(1), "{type: Problem, rows: [{predicate: {type: TruePred}}]}"), "a row needs the keys"},
      {file("", placeholder("../outside")), "error[bad-placeholder]"},
      {file("", placeholder("a")), "names the file that holds it"},
      {accepting("{type: Free0SizeMultiple, index: 0, value: 0}"), "a value of at least 1, found 0"},
      {accepting("{type: SizeEqual, index: 4, value: 1}"), "index 4 is outside the problem"},
      {accepting("{type: SizeEqual, index: 0, value: -1}"), "found -1"},
      {accepting("{type: SizeEqual, index: 0}"), "SizeEqual: it needs a value"},
      {accepting("{type: F32XdlMathOp, value: Flaot}"), "did you mean 'Float'?"},
      {accepting("{type: CUCount, value: 4}"), "no predicate is named 'CUCount' here"},
      {table("Euclid", ""), "error[unknown-distance]"},
      {table("Euclidean", "", "FreeSizeC"), "error[unknown-property]"},
      {table("Euclidean", "{key: [1, 2], index: 1}"), "1 properties, but keys of 2 numbers"},
      {table("Euclidean", "{key: [1]}"), "an 'index' or a 'value'"},
      {table("Euclidean", "{key: [1], index: 1, speed: .nan}"), "NaN"},
      {table("GridBased", "{key: [1], index: 1}"), "at least three properties"},
  };
  for (const auto& [contents, cause] : faults) {
    const std::string message = failure("a.yaml", contents);
    EXPECT_TRUE(message.starts_with("a.yaml") && message.find(cause) != std::string::npos)
        << cause << " is not in: " << message;
  }
  EXPECT_TRUE(failure([&] { best(scratch.path() / "none.dat"); }).starts_with("none.dat: error[unreadable-file]"));
}

TEST_F(Libraries, EveryTruncationIsRefused) {
  const std::string whole = packed(file(solution(1, "{type: And, value: [{type: BetaZero}]}"),
                                        "{type: Problem, rows: [" + onM(1, single(1)) + "]}"));
  for (size_t size = 1; size < whole.size(); ++size) {
    EXPECT_TRUE(failure("a.dat", whole.substr(0, size)).starts_with("a.dat: error[truncated-file]")) << size;
  }
  EXPECT_EQ(best(scratch.write("a.dat", whole)), 1);
}

}  // namespace
}  // namespace predjit
