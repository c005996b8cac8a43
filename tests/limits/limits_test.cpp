// Files that are past a limit or broken, as a user of the command meets them. docs/limits.md states the limits.
#include "ir/limits.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "predjit/selector.hpp"
#include "tests/limits/cases.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

const Use kSelect = cat("select FILE", kProblem), kDump = "dump FILE", kEval = "eval FILE input.jsonl";
const Use kWorkload = "select ok.yaml FILE --arch gfx942 --cu-count 64";
const Use kOverrides = cat("select ok.yaml --overrides FILE", kProblem), kInputs = "eval tree.json FILE";

const std::string kPng = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe"s;
const std::string kElf = "\177ELF\2\1\1\0\0\0\0\0\0\0\0\0"s;
const std::string kGzip = "\x1f\x8b\x08\0\0\0\0\0\0\3\3\0"s;
const std::string kTruePred = R"({"type": "TruePred"})";

void makePipe(const fs::path& path) { ASSERT_EQ(mkfifo(path.c_str(), 0600), 0); }
void makeFolder(const fs::path& path) { fs::create_directory(path); }
void makeDanglingLink(const fs::path& path) { fs::create_symlink("nowhere", path); }

std::string wideHeader(char tag, uint32_t size) {
  return {tag, static_cast<char>(size >> 24), static_cast<char>(size >> 16), static_cast<char>(size >> 8),
          static_cast<char>(size)};
}
std::string listOf(uint32_t size) { return wideHeader('\xdd', size); }

// `yaml` as msgpack, with `bytes` in place of the string HOLE.
std::string spliced(const std::string& yaml, const std::string& bytes) {
  std::string all = packed(yaml);
  return all.replace(all.find("\xa4HOLE"), 5, bytes);
}

// A zlib stream of more than `size` zeros, cut short. It is one block with the fixed codes: a literal, then copies of
// 258 bytes at a distance of 1. Each takes 13 bits, so eight of them repeat.
std::string zlibBomb(uint64_t size) {
  return "\x78\x01\x63\x18"s + repeated("\x05\xa3\x60\x14\x8c\x82\x51\x30\x0a\x46\xc1\x28\x18", size / (8 * 258) + 2);
}

std::string aliasBomb(const std::string& first) {
  return cat("- &a0 ", first, '\n') +
         numbered(60, [](size_t i) { return cat("- &a", i + 1, " [*a", i, ", *a", i, "]\n"); });
}

std::string nested(std::string_view open, std::string_view core, std::string_view close, size_t depth) {
  return cat(repeated(open, depth), core, repeated(close, depth));
}
std::string placeholder(const std::string& name) { return cat("{type: Placeholder, value: '", name, "'}"); }
std::string leadingTo(const std::string& name) { return library(kTruePred, placeholder(name)); }
std::string rowsWithin(size_t depth) {
  return nested("{type: Problem, rows: [{predicate: {type: TruePred}, library: ", "{type: Single, index: 1}", "}]}",
                depth);
}

TEST(Limits, EverySubcommandRefusesABadLibrary) {
  const std::string whole = packed(library());
  expectRefused(
      {kSelect, kDump, "info FILE", "check FILE", "compile FILE -o out"},
      {
          {"huge.dat", sparse(whole, limits::kFileBytes + 1), "bytes in a file"},
          {"huge.yaml", sparse("", limits::kTextFileBytes + 1), "bytes in a file"},
          {"huge.json", sparse("", limits::kTextFileBytes + 1), "bytes in a file"},
          {"empty.dat", holding(""), "empty-file"},
          {"empty.dat.zlib", holding(""), "empty-file"},
          {"empty.yaml", holding(""), "empty-file"},
          {"empty.json", holding(""), "empty-file"},
          {"empty.pir", holding("\n"), "empty-file"},
          {"cut.dat", holding(whole.substr(0, 40)), "truncated-file", "at solutions[0]"},
          {"cut.dat.zlib", holding(zlibBomb(100)), "it ends early"},
          {"cut.json", holding(library().substr(0, 90)), "not valid JSON", ":2:"},
          {"cut.yaml", holding(library().substr(0, 90)), "not valid YAML"},
          {"png.dat", holding(kPng), "not-a-library", "byte 0"},
          {"elf.dat", holding(kElf), "not-a-library", "byte 0"},
          {"text.dat", holding(library()), "not-a-library", "byte 0"},
          {"gzip.dat.zlib", holding(kGzip), "not a whole zlib stream"},
          {"png.yaml", holding(kPng), "not valid YAML", ":1:1"},
          {"png.json", holding(kPng), "not valid JSON", ":1:1"},
          {"png.pir", holding(kPng), "error[syntax]", ":1:1"},
          {"pipe.dat", makePipe, "a pipe"},
          {"link.dat", makeDanglingLink, "No such file"},
          {"mistyped.dat", holding(packed(library("{type: SizeEqual, index: 0, value: four}"))), "found \"four\"",
           "at solutions[0].problemPredicate (byte"},
          {"zero.yaml", holding(library("{type: SizeMultiple, index: 0, value: 0}")), "found 0", ":2:21"},
          {"index.yaml", holding(library("{type: StrideAEqual, index: 3, value: 1}")), "outside the problem", ":2:21"},
          {"outside.yaml", holding(leadingTo("/etc/passwd")), "the master's own folder", ":3:"},
          {"self.yaml", holding(leadingTo("self")), "names the file that holds it", ":3:"},
          {"self.dat", holding(packed(leadingTo("self"))), "names the file that holds it", "at library (byte"},
      });
}

TEST(Limits, OfTheFormats) {
  const std::string solutions = "\x81\xa9solutions";
  expectRefused(
      {kSelect},
      {
          {"bomb.dat.zlib", holding(zlibBomb(limits::kMemoryFileBytes)), "bytes in an inflated file"},
          {"aliases.yaml", holding(aliasBomb("[xxxxxxxx]")), "bytes from YAML aliases"},
          {"scalar.yaml", holding(std::string(limits::kValueBytes * 9 / 8, 'x')), "bytes in one value"},
          {"string.json", holding('"' + std::string(limits::kValueBytes * 9 / 8, 'x')), "bytes in one value"},
          {"list.dat", holding(solutions + listOf(UINT32_MAX)), "truncated-file", "at solutions"},
          {"map.dat", holding(solutions + '\x91' + wideHeader('\xdf', UINT32_MAX)), "truncated-file"},
          {"string.dat", holding(solutions + wideHeader('\xdb', UINT32_MAX)), "truncated-file"},
          {"zeros.dat", sparse("\x81\xa1x" + listOf(1U << 29), 1U << 30), "entries in a list or map", "at x"},
          {"long.dat", sparse(solutions + wideHeader('\xdb', 1U << 29), 1U << 30), "bytes in one value"},
          {"keys.dat", holding(spliced(library("HOLE"), nested("\x81", "\xa1\"", "\x01", 100))), "a key cannot be"},
      });
}

TEST(Limits, OfALibrary) {
  const auto withValue = [](uint32_t size) {
    return holding(spliced(library("{type: TruePred, value: HOLE}"), listOf(size) + std::string(size, '\0')));
  };
  const std::string nots = nested(R"({"type": "Not", "value": )", kTruePred, "}", 10000);
  const std::string children = numbered(
      limits::kFileChildren + 1, [](size_t i) { return cat("{key: [1], value: ", placeholder(cat('c', i)), "},"); });
  const std::string table = "{type: Matching, distance: Equality, properties: [{type: FreeSizeA, index: 0}], table: ";
  const std::string nothing = packed("{key: [1], value: {type: Single, index: -1}}"),
                    entry = packed("{index: 1, key: [" + repeated("1,", 127) + "]}");
  const auto many = [](const std::string& part, uint32_t count) { return listOf(count) + repeated(part, count); };
  expectRefused(
      {kSelect},
      {
          {"nots.json", holding(library(nots)), "levels of nesting", ":2:"},
          {"nots.dat", holding(spliced(library("HOLE"), nested("\x82\xa4type\xa3Not\xa5value", "\xc0", "", 10000))),
           "levels of nesting", "at solutions[0]"},
          {"rows.yaml", holding(library(kTruePred, rowsWithin(limits::kNodeDepth))), "levels of library nodes", ":3:"},
          {"operand.dat", withValue(10000), "a predicate's operand", "problemPredicate"},
          {"value.dat", withValue(limits::kValueElements), "elements in one value"},
          {"solutions.dat", holding(spliced("solutions: HOLE", many(packed("{}"), limits::kFileItems + 1))),
           "solutions in a file"},
          {"nodes.dat", holding(spliced(library(kTruePred, table + "HOLE}"), many(nothing, limits::kFileItems + 1))),
           "library nodes in a file", "library.table["},
          {"key.yaml", holding(library(kTruePred, table + "[{index: 1, key: [" + repeated("1,", 128) + "]}]}")),
           "of 127 keys"},
          {"keys.yaml",
           holding(library(kTruePred,
                           "{type: Matching, properties: [" + repeated("{type: FreeSizeA, index: 0},", 128) + "]}")),
           "of 127 keys"},
          {"children.yaml", holding(library(kTruePred, table + '[' + children + "]}")), "children of a file"},
          {"numbers.dat",
           holding(spliced(library(kTruePred, table + "HOLE}"), many(entry, limits::kTableNumbers / 120))),
           "numbers in a file's tables", "library.table["},
          {"types.dat",
           holding(spliced("solutions: HOLE",
                           listOf(30) + numbered(30,
                                                 [&](size_t i) {
                                                   return spliced(cat("{index: 1, hardwarePredicate: ", kTruePred,
                                                                      ", problemPredicate: ", kTruePred,
                                                                      ", problemType: {x: HOLE, y: ", i, "}}"),
                                                                  many("\x01", 100000));
                                                 }))),
           "memory for a file's predicates", "problemType"},
      });
}

TEST(Limits, OfPlaceholdersWithinPlaceholders) {
  const auto chain = [](size_t files, const std::string& last) -> Maker {
    return [=](const fs::path& master) {
      const auto path = [&](size_t i) { return master.parent_path() / cat('f', i, ".yaml"); };
      for (size_t i = 0; i < files; ++i) holding(leadingTo(cat('f', i + 1)))(path(i));
      holding(last)(path(files));
    };
  };
  expectRefused({kSelect, kSelect + " --query all", "info FILE", "compile FILE -o out"},
                {{"f0.yaml", chain(limits::kChildDepth + 1, library()), "more than 8 files deep"},
                 {"f0.yaml", chain(2, leadingTo("f1")), "in a circle: 'f1' -> 'f2' -> 'f1'"}});

  const auto fanOut = [](const fs::path& master) {
    for (int i = 0; i < 5; ++i) {
      const std::string row = cat("{predicate: {type: TruePred}, library: ", placeholder(cat('f', i + 1)), "},");
      holding(library(kTruePred, "{type: Problem, rows: [" + repeated(row, 100) + "]}"))(master.parent_path() /
                                                                                         cat('f', i, ".yaml"));
    }
    holding(library("{type: FalsePred}"))(master.parent_path() / "f5.yaml");
  };
  expectRefused({kSelect}, {{"f0.yaml", fanOut, "placeholders that are in children"}});
  expectRefused({"check FILE"}, {{"f0.yaml", fanOut, "paths through a library"}});
}

TEST(Limits, OfPredicatesAndTextIr) {
  const auto defining = [](const std::string& body) { return holding("pred @p(m: u64) =\n" + body); };
  const std::string doubling = "field m: u64\nlet %x0 = m\n" + numbered(30, [](size_t i) {
                                 return cat("let %x", i + 1, " = %x", i, " + %x", i, '\n');
                               });
  expectRefused(
      {kEval},
      {
          {"huge.jsonl", sparse("", limits::kTextFileBytes + 1), "bytes in a file"},
          {"empty.jsonl", holding(""), "empty-file"},
          {"elf.dat", holding(kElf), "not a library, a predicate tree"},
          {"line.jsonl", holding(kTruePred + '\n' + std::string(limits::kLineBytes + 1, '[')), "bytes in a line",
           ":2:"},
          {"ands.jsonl", holding(nested(R"({"type":"And","value":[)", kTruePred, "]}", 10000)), "levels of nesting"},
          {"zero.json", holding(R"({"type": "SizeMultiple", "index": 0, "value": 0})"), "found 0", ":1:"},
          {"parentheses.pir", defining(std::string(100000, '(')), "levels in an expression", ":2:"},
          {"label.pir", defining("#A(" + std::string(100000, '[')), "levels of lists and maps", ":2:"},
          {"wide.pir", defining("#A([" + repeated("0,", 1U << 19)), "elements in a label", ":2:"},
          {"doubling.pir", holding(doubling), "operations in an expression"},
          {"fields.pir", holding(numbered(10000, [](size_t i) { return cat("field f", i, ": u8\n"); })),
           "fields in a struct"},
          {"enum.pir", holding("enum E: u16 {" + repeated("A,", 5000)), "values in an enum"},
      });
}

TEST(Limits, OfWorkloadsAndOverrides) {
  expectRefused({kWorkload, kOverrides, kInputs}, {
                                                      {"folder", makeFolder, "Is a directory"},
                                                      {"link", makeDanglingLink, "No such file"},
                                                      {"line", sparse("", limits::kLineBytes + 1), "bytes in a line"},
                                                      {"huge", sparse("", uint64_t{1} << 32), "error[limit]"},
                                                      {"png", holding(kPng), "error["},
                                                      {"gzip", holding(kGzip), "error["},
                                                  });
  expectRefused(
      {kWorkload},
      {
          {"empty.log", holding(""), "empty-file"},
          {"word.log", holding(repeated("rocblas-bench", 300000)), "found no GEMM"},
          {"continued.sh", holding("rocblas-bench \\\n" + repeated("-m 1 \\\n", 1U << 20)), "bytes in a command",
           ":1:"},
          {"deep.jsonl", holding("{\"problem\": " + nested("[", "", "]", 100000) + '}'), "not valid JSON", ":1:"},
          {"deep.yaml", holding("Tests:\n- " + std::string(1U << 20, '[')), "levels of nesting", ":2:"},
          {"loop.yaml", holding("Tests:\n- &a {x: *a}"), "levels of nesting", ":2:"},
          {"aliases.yaml", holding("Definitions:\n" + aliasBomb("1") + "Tests: {M: *a60}"), "problems in a suite"},
          {"product.yaml", holding("Tests:\n" + repeated("  M: [1, 2]\n", 25)), "problems in a suite", ":2:"},
          {"anchors.yaml", holding("Tests:\n" + numbered(3000, [](size_t i) { return cat("- &a", i, " 1\n"); })),
           "anchors in a suite"},
      });
  expectRefused(
      {kOverrides, "remap ok.yaml ok.yaml FILE", "compile ok.yaml -o out --overrides FILE"},
      {{"rows.txt", holding('\n' + repeated("N,N\n", (1U << 20) + 1)), "rows in an override file", ":1048578:"},
       {"line.txt", sparse("\n", limits::kLineBytes + 2), "bytes in a line", ":2:"}});
  expectRefused({"bench ok.yaml FILE"}, {{"blank.log", holding("\n"), "blank.log: error[no-problems]"}});
  expectRefused({kWorkload + " --profile tensilelite", "remap ok.yaml ok.yaml FILE --profile tensilelite"},
                {{"group.log", holding("hipblaslt-bench --grouped_gemm" + repeated(" -m 1", 70000)),
                  "members in a group", ":1:"}});
}

// Solution 1 of the master is there to be fallen through to, and the mapping file is as broken as the child.
TEST(Limits, ABadChildFailsItsOwnQueriesAndNoOthers) {
  const Maker faults[] = {holding(""),
                          holding(kPng),
                          holding(packed(library()).substr(0, 50)),
                          holding(packed(library("{type: SizeMultiple, index: 0, value: 0}"))),
                          holding(packed(leadingTo("../child"))),
                          sparse(packed(library()), limits::kFileBytes + 1),
                          makePipe,
                          makeFolder,
                          makeDanglingLink};
  const std::string master = packed(library(
      kTruePred, "{type: Problem, rows: [{predicate: {type: SizeEqual, index: 0, value: 1}, library: " +
                     placeholder("child") + "}, {predicate: {type: TruePred}, library: {type: Single, index: 1}}]}"));
  for (const Maker& fault : faults) {
    SCOPED_TRACE(&fault - faults);
    const Scratch scratch;
    for (const char* name : {"child.dat", "TensileLiteLibrary_lazy_Mapping.dat"}) fault(scratch.path() / name);
    const Library opened = Library::open(scratch.write("master.dat", master));
    EXPECT_EQ(opened.find(1).index, 1);
    for (const Engine engine : {Engine::Interpreter, Engine::Tiered, Engine::Jit}) {
      const Selector selector(opened, {"gfx942", 64}, {.engine = engine});
      const auto best = [&](uint64_t m) {
        using enum DataType;
        return selector.best(packedProblem(Transpose::N, Transpose::N, m, 8, 8, Float, Float, Float)).index;
      };
      EXPECT_THAT([&] { best(1); }, testing::ThrowsMessage<Error>(testing::HasSubstr("child.dat")));
      EXPECT_EQ(best(2), 1);
    }
  }
}

TEST(Limits, APlainFileDoesNotStandInForABrokenCompressedOne) {
  const auto besidePlain = [](const fs::path& path) {
    holding(zlibBomb(100))(path);
    holding(packed(library()))(path.parent_path() / path.stem());
    holding(packed(leadingTo("a")))(path.parent_path() / "master.dat");
  };
  expectRefused({kSelect, cat("select master.dat", kProblem)}, {{"a.dat.zlib", besidePlain, "it ends early"}});
}

TEST(Limits, AFaultInARecordThatIsReadLateHasItsPlaceInTheFile) {
  const std::string named = library(kTruePred + ", name: [1]");
  expectRefused({kSelect + " --format csv"},
                {{"name.dat", holding(packed(named)), "the record of solution 1", "at solutions[0].name (byte 90)"},
                 {"name.yaml", holding(named), "the record of solution 1", ":2:"}});
}

TEST(Limits, TheDialectIsInferredFromSolutionsFurtherDown) {
  const Scratch scratch;
  scratch.write("b.yaml", "{solutions: [], library: " + placeholder("c") + '}');
  scratch.write("c.yaml", library("{type: TypesEqual, value: [Half, Half, Half, Half, Half]}"));
  const Library opened = Library::open(scratch.write("a.yaml", "{solutions: [], library: " + placeholder("b") + '}'));
  EXPECT_TRUE(opened.isTensileLite());
  EXPECT_NO_THROW(opened.loadAll());
}

TEST(Limits, LinesThatEndInACarriageReturnAreCounted) {
  expectRefused({kWorkload}, {{"mac.log", holding("# a\r\rrocblas-bench -m x\r"), "found 'x'", ":3:18"}});
  expectRefused({kEval}, {{"mac.pir", holding("pred @p(m: u64) =\r\r  m == )\r"), " 3 |   m == )\n", ":3:8"},
                          {"mac.json", holding("{\r\"type\":\r?\r}"), " 3 | ?\n", ":3:"},
                          {"mac.jsonl", holding(repeated(kTruePred + '\r', 2) + "{?}\r"), "not valid JSON", ":3:"}});
}

// The deepest nesting needs the most stack, and a pass that tried all pairs of operands would take minutes.
TEST(Limits, WhatIsJustWithinThemWorks) {
  const Scratch scratch;
  const std::string deep =
      library(nested("{type: Not, value: ", "{type: BetaZero}", "}", 250), rowsWithin(limits::kNodeDepth - 1));
  for (const char* engine : {"interpreter", "jit"}) {
    const Outcome outcome = predjit({"select", scratch.write("deep.yaml", deep), "--engine", engine, "--device",
                                     "mi210", "--format", "jsonl", "--", "rocblas-bench", "-f", "gemm"});
    EXPECT_THAT(outcome.out, testing::HasSubstr("\"solutions\":[1]")) << outcome.err;
  }
  for (const char* join : {" && ", " || "}) {
    const std::string tests = numbered(30000, [&](size_t i) { return cat(join, "m % ", 100001 + i, " == 0"); });
    const Outcome outcome = predjit({"dump", "-"}, "pred @p(m: u64) = m % 100000 == 0" + tests);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

}  // namespace
}  // namespace predjit::test
