// The layouts of files and folders, and the rules that a library of several files is read under.
#include <gtest/gtest.h>

#include "frontend/format/document.hpp"
#include "frontend/tensile/locate.hpp"
#include "ir/strings.hpp"
#include "predjit/selector.hpp"
#include "tests/ir/errors.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

std::string packed(const std::string& yaml) { return frontend::toMsgpack(frontend::Syntax::Yaml, yaml); }

std::string record(int index, const std::string& predicate = "TruePred", const std::string& more = "") {
  return cat("{index: ", index, ", name: s", index, ", kernelName: k, hardwarePredicate: {type: TruePred}, ",
             "taskPredicate: {type: TruePred}, problemPredicate: {type: ", predicate, "}, ", more, '}');
}

// It leads m = 1 to the first of the nodes, m = 2 to the second, and so on.
std::string library(const std::string& records, const std::vector<std::string>& nodes) {
  std::string table;
  for (size_t i = 0; i < nodes.size(); ++i) table += cat("{key: [", i + 1, "], ", nodes[i], "}, ");
  return packed(cat("{solutions: [", records, "], library: {type: Matching, distance: Equality, ",
                    "properties: [{type: FreeSizeA, index: 0}], table: [", table, "]}}"));
}

std::string child(int index, const std::string& predicate = "TruePred", const std::string& more = "") {
  return packed(
      cat("{solutions: [", record(index, predicate, more), "], library: {type: Single, index: ", index, "}}"));
}

std::string master(const std::string& second = "b") {
  return library("", {"value: {type: Placeholder, value: a}", "value: {type: Placeholder, value: " + second + '}'});
}

int32_t best(const Library& opened, uint64_t m, const Options& options = {.engine = Engine::Interpreter},
             uint64_t ldd = 1) {
  Problem problem = packedProblem(Transpose::N, Transpose::N, m, 1, 8, DataType::Half, DataType::Half, DataType::Float);
  problem.ldd = ldd;
  return Selector(opened, {.arch = "gfx942", .cu_count = 304}, options).best(problem).index;
}

class Files : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& bytes = master()) {
    std::filesystem::create_directories((scratch.path() / name).parent_path());
    return scratch.write(name, bytes);
  }
  [[nodiscard]] Library open(const LibraryOptions& options = {}) const {
    return Library::open(scratch.path(), options);
  }

  Scratch scratch;
  const std::string lazy = "TensileLibrary_lazy_gfx942.dat";
};

TEST_F(Files, CompressedComesFirstEvenIfItIsBroken) {
  write(lazy);
  write("a.dat.zlib", compressed(child(1)));
  write("a.dat", child(2));
  write("b.dat.zlib", compressed(child(3).substr(0, 40)));
  write("b.dat", child(4));
  const Library opened = open();
  EXPECT_EQ(best(opened, 1), 1);
  EXPECT_HAS(errorOf([&] { return best(opened, 2); }), "b.dat.zlib: error[truncated-file]");
  write(lazy + ".zlib", "not zlib");
  EXPECT_HAS(errorOf([&] { return open(); }), ".dat.zlib: error[bad-compression]");
}

TEST_F(Files, ThePlainNameStandsForTheCompressedFile) {
  write("one.dat.zlib", compressed(child(5)));
  EXPECT_EQ(best(Library::open(scratch.path() / "one.dat"), 1), 5);
}

TEST_F(Files, ABrokenIndexedRecordFailsOnlyWhereItIsUsed) {
  const std::string records = cat(record(3, "Nonsense"), ", ", record(5), ", ", record(8, "Nonsense"));
  write(lazy, indexed(library(records, {"index: 5", "index: 3"})));
  const Library opened = open();
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    EXPECT_EQ(best(opened, 1, {.engine = engine}), 5);
    EXPECT_HAS(errorOf([&] { best(opened, 2, {.engine = engine}); }),
               "error[unknown-predicate]: the record of solution 3: no predicate is named 'Nonsense'");
  }
  EXPECT_EQ(opened.info(opened.find(5)).name, "s5");
  EXPECT_HAS(errorOf([&] { opened.loadAll(); }), "the record of solution 3");
}

TEST_F(Files, AFaultyIndexIsRefused) {
  const auto errorFor = [&](const std::string& version, const std::string& index) {
    using frontend::toMsgpack;
    write(lazy, cat("\x84", toMsgpack("format_version"), packed(version), toMsgpack("solutions_index"), packed(index),
                    toMsgpack("solutions_blob"), "\xc4\x02\x80\x80", toMsgpack("library"),
                    packed("{type: Single, index: -1}")));
    return errorOf([&] { return open(); });
  };
  EXPECT_EQ(errorFor("2", "[]"), "no error");
  EXPECT_HAS(errorFor("3", "[]"), "error[unknown-format]: format_version is 3");
  EXPECT_HAS(errorFor("1", "[]"), "it has no key 'solutions'");
  EXPECT_HAS(errorFor("2", "[0, 0]"), "found 2 numbers");
  EXPECT_HAS(errorFor("2", "[-1, 0, 1]"), "expected an index from 0 to 2147483647, found -1");
  EXPECT_HAS(errorFor("2", "[2147483648, 0, 1]"), "found 2147483648");
  EXPECT_HAS(errorFor("2", "[0, 3, 0]"), "expected an offset in solutions_blob from 0 to 2, found 3");
  EXPECT_HAS(errorFor("2", "[0, 1, 2]"), "expected a length within solutions_blob from 0 to 1, found 2");
  EXPECT_HAS(errorFor("2", "[4, 0, 1, 4, 1, 1]"), "two solutions have the index 4");
}

TEST_F(Files, TheMappingSaysWhichChildToRead) {
  write(lazy);
  write("a.dat", child(7));
  write("b.dat", child(7));
  const auto holder = [&] {
    const Library opened = open();
    return opened.info(opened.find(7)).file;
  };
  EXPECT_EQ(holder(), "a");
  write("TensileLiteLibrary_lazy_Mapping.dat", packed("{0: a, 6: b, 8: a}"));
  EXPECT_EQ(holder(), "b");
  EXPECT_FALSE(open().find(6));
  write("TensileLiteLibrary_lazy_gfx942_Mapping.dat.zlib", compressed(packed("{'0': b, '7': a}")));
  EXPECT_EQ(holder(), "a");
}

TEST_F(Files, AFallbackChildMayCarryTheArchitecture) {
  write(lazy, master("b_fallback"));
  write("b_fallback_gfx942.dat", child(2));
  EXPECT_EQ(best(open(), 2), 2);
}

TEST_F(Files, FoldersAreFlatOrByArchitecture) {
  const std::string blas = "lib/rocblas/library/", lt = "lib/hipblaslt/library/", root = scratch.path();
  write(blas + lazy);
  const std::string nested = write(blas + "gfx942/" + lazy), flat = write(blas + "TensileLibrary_lazy_gfx906.dat");
  const std::string other = write(lt + "gfx942/" + lazy + ".zlib");
  write(blas + "TensileLibrary_Type_HH_fallback_gfx942.dat");
  EXPECT_EQ(frontend::mastersIn(root), (std::vector{other, flat, nested}));
  EXPECT_EQ(frontend::findMaster(root + '/' + blas, "gfx942:xnack-"), nested);
  EXPECT_EQ(frontend::findMaster(root + "/lib/hipblaslt", ""), other);
  EXPECT_EQ(frontend::findMaster(root, "gfx906"), flat);
  EXPECT_EQ(frontend::findMaster(root, "gfx942", "tensile"), nested);
  EXPECT_HAS(errorOf([&] { frontend::findMaster(root, "gfx942"); }), "has both hipBLASLt and rocBLAS for gfx942");
  EXPECT_HAS(errorOf([&] { frontend::findMaster(root, "gfx1100"); }), "none of this folder's libraries is for gfx1100");
}

TEST_F(Files, TheInstallsVersionChoosesAmongReleases) {
  const std::string path = write("lib/hipblaslt/library/gfx942/" + lazy, child(1, "MXBlockA, value: 0"));
  EXPECT_EQ(open().profile(), "tensilelite7.1+");
  write(".info/version", "10.2.1-45\n");
  EXPECT_EQ(open().profile(), "tensilelite10.2");
  EXPECT_EQ(open({.profile = "tensilelite7.1"}).profile(), "tensilelite7.1");
  EXPECT_EQ(Library::open(write(lazy, readFile(path))).profile(), "tensilelite7.1+");
}

TEST_F(Files, ALaterRecordAnywhereInTheMasterCounts) {
  write(lazy, library(cat(record(1), ", ", record(2, "ActivationEnumWhiteList, value: [Clamp]")), {"index: 1"}));
  EXPECT_EQ(open().profile(), "tensilelite7.1+");
  EXPECT_EQ(open({.profile = "tensilelite7"}).profile(), "tensilelite7");
}

// With one column, only the newest rules let this leading dimension pass.
TEST_F(Files, ALaterChildHasItsOwnRulesWhicheverIsAskedFirst) {
  const std::string check = "BufferStoreOffsetLimitCheck, value: 256";
  write(lazy);
  write("a.dat", child(1, check));
  write("b.dat", child(2, check, "sizeMapping: {tileProcessingStrategy: None}"));
  for (const auto& order : {std::array{1, 2}, std::array{2, 1}}) {
    const Library opened = open();
    for (const int m : order) EXPECT_EQ(best(opened, m, {}, 1 << 23), m == 2 ? 2 : -1);
    EXPECT_EQ(opened.profile(), "tensilelite7");
  }
}

TEST_F(Files, AForcedSolutionTakesTheTreesPlaceInBestAlone) {
  write(lazy);
  write("a.dat", child(1));
  write("b.dat", child(2, "SizeLessThan, index: 0, value: 9"));
  const Library opened = open();
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    EXPECT_EQ(best(opened, 1, {.engine = engine, .solutionIndex = 2}), 2);
    EXPECT_EQ(best(opened, 9, {.engine = engine, .solutionIndex = 2}), -1);
    EXPECT_EQ(best(opened, 1, {.engine = engine, .solutionIndex = -1}), 1);
  }
  EXPECT_HAS(errorOf([&] { best(opened, 1, {.solutionIndex = 3}); }), "TENSILE_SOLUTION_INDEX=3 names no solution");

  const auto select = [&](const std::string& query, const std::string& more) {
    return run({"env", "TENSILE_SOLUTION_INDEX=0x2", predjitPath(), "select", scratch.path(), "--device=mi300x", "-m1",
                "-n1", "-k1", "--type=f16", "--trans=NN", "--format=jsonl", "--query=" + query, more})
        .out;
  };
  EXPECT_HAS(select("best", "--engine=jit"), "[2]");
  EXPECT_HAS(select("best", "--force-solution=-1"), "[1]");
  EXPECT_HAS(select("top", "--engine=jit"), "[1]");
}

TEST_F(Files, InfoListsWhatTheVariablesLeadTo) {
  const std::string example = sourceDir() / "examples/library";
  write("lib/rocblas/library/" + lazy);
  write(".info/version", "7.2.0");
  const auto info = [&](const std::string& format) {
    return run({"env", "-u", "ROCBLAS_TENSILE_LIBPATH", "HIPBLASLT_TENSILE_LIBPATH=" + example,
                "ROCM_PATH=" + scratch.path().string(), predjitPath(), "info", "--format", format});
  };
  const Outcome text = info("text");
  EXPECT_EQ(text.status, 2);
  EXPECT_HAS(text.err, "a.dat: error[missing-child]");
  EXPECT_HAS(text.out, "  profile     tensilelite (ROCm 6.4), inferred\n");
  EXPECT_HAS(text.out, "  install     ROCm 7.2\n");
  EXPECT_HAS(text.out, "  unreadable  2 files\n");
  const Value libraries = frontend::Document("", frontend::Syntax::Json, info("json").out).value().at("libraries");
  ASSERT_EQ(libraries.asList().size(), 2);
  const Value& first = libraries.asList()[0];
  EXPECT_EQ(first.at("architectures").json(), Value(Value::List{"gfx942"}).json());
  EXPECT_EQ(first.at("children"), 2);
  uint64_t solutions = 0;
  for (const Value& type : first.at("problem_types").asList()) solutions += type.at("solutions").asUnsigned();
  EXPECT_EQ(first.at("solutions"), solutions);
  EXPECT_EQ(predjit({"info", example}).status, 0);
}

}  // namespace
}  // namespace predjit::test
