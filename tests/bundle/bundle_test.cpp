// What a sound bundle does.
#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "runtime/bundle/contents.hpp"
#include "runtime/bundle/hash.hpp"
#include "tests/bundle/fixture.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kNoJit = "PREDJIT_JIT_MODULE=/no/such/module";

TEST_F(Bundle, AnswersNativelyWithoutItsSources) {
  const BundleInfo info = compileBundle(library_, bundle_);
  EXPECT_EQ(info.fallback, "");
  EXPECT_EQ(info.bytes, fs::file_size(bundle_));
  fs::remove_all(library_);
  for (const Device& device : {kDevice, Device{"gfx942:xnack-", 80}, Device{"gfx1100", 96}}) {
    const Selector selector(bundle_, device);
    EXPECT_EQ(answersOf(selector), expected(device));
    EXPECT_TRUE(selector.status().native()) << selector.status().reason;
    EXPECT_EQ(selector.status().compileNanoseconds, 0);
  }
  EXPECT_THAT(expected(), HasSubstr("MT256x256x64+"));
  EXPECT_EQ(answers({.engine = Engine::Interpreter}), expected());
}

TEST_F(Bundle, IsKnownByItsContentsAndNeedsNoJitModule) {
  const std::string named = scratch_.path() / "TensileLibrary.dat", log = sourceDir() / "examples/problems.log";
  ASSERT_EQ(predjit({"compile", library_, "-o", named, "--arch", "gfx942", "--cu-count", "304"}).status, 0);
  const Outcome bundled = run({"env", kNoJit, predjitPath(), "select", named, log, "--engine=jit", "--format=jsonl"});
  EXPECT_EQ(bundled.err, "");
  EXPECT_EQ(bundled.out, predjit({"select", library_, log, "--cu-count=304", "--format=jsonl"}).out);
  EXPECT_THAT(bundled.out, HasSubstr("solutions"));

  fs::rename(named, bundle_);
  EXPECT_EQ(predjit({"dump", bundle_, "--stage=parsed"}).out, predjit({"dump", library_, "--stage=parsed"}).out);
}

TEST_F(Bundle, IsReproducible) {
  compileBundle(library_, bundle_);
  const std::string moved = scratch_.path() / "moved", again = scratch_.path() / "again";
  fs::copy(library_, moved);
  ASSERT_EQ(predjit({"compile", moved, "-o", again}).status, 0);
  EXPECT_TRUE(readFile(again) == readFile(bundle_));
}

TEST_F(Bundle, RefusesAnotherDevice) {
  compileBundle(library_, bundle_, {.device = kDevice});
  EXPECT_EQ(answers(), expected());
  EXPECT_THAT(errorOf([&] { Selector(bundle_, {"gfx90a", 304}); }),
              HasSubstr("error[wrong-device]: the bundle was compiled for gfx942"));
  EXPECT_THAT(errorOf([&] { Selector(bundle_, {"gfx942", 80}); }),
              HasSubstr("a device whose cu_count is 304, and this device's is 80"));
  EXPECT_THAT(errorOf([&] { compileBundle(library_, bundle_, {.device = {"mi300"}}); }), HasSubstr("bad-device"));
}

TEST_F(Bundle, RefusesRulesThatWereNotCompiledIn) {
  compileBundle(library_, bundle_);
  EXPECT_THAT(errorOf([&] { Library::open(bundle_, {.distance = "Manhattan"}); }), HasSubstr("wrong-options"));
  EXPECT_THAT(errorOf([&] { Library::open(bundle_, {.profile = "tensile"}); }), HasSubstr("wrong-options"));
  EXPECT_EQ(Library::open(bundle_, {.profile = "tensilelite"}).architectures(), std::vector<std::string>{"gfx942"});
}

TEST_F(Bundle, UsesItsCodeOnlyForTheContextThatItWasCompiledFor) {
  const std::string source = scratch_.write("switch.pir", R"(
context device.cu_count: u32
context option.selection_method: i32
solution 0
solution 1
solution 2
node 0 in_order {
  when option.selection_method == 2 -> solution 2
  when device.cu_count > 100 -> solution 1
  when true -> solution 0
})");
  const auto pick = [&](uint32_t cuCount, int32_t method) {
    const Selector selector(bundle_, {"gfx942", cuCount}, {.selectionMethod = method});
    const int32_t index = selector.pick(Problem{}).index;
    return std::to_string(index) + (selector.status().native() ? " native" : " interpreted");
  };
  compileBundle(source, bundle_);
  EXPECT_EQ(pick(80, 0), "0 native");
  EXPECT_EQ(pick(304, 0), "1 native");
  EXPECT_EQ(pick(304, 2), "2 native");
  compileBundle(source, bundle_, {.options = {.selectionMethod = 2}});
  EXPECT_EQ(pick(304, 2), "2 native");
  EXPECT_EQ(pick(304, 0), "1 interpreted");
}

TEST_F(Bundle, RunsItsIrWhereItsInstructionsAreMissing) {
  compileBundle(library_, bundle_, {.options = {.isa = Isa::Avx512}});
  const Selector selector(bundle_, kDevice, {.isa = Isa::Baseline});
  EXPECT_TRUE(selector.pick(halfGemm(Transpose::T, 64, 64, 64)));
  EXPECT_THAT(selector.status().reason, HasSubstr("needs instructions"));
  EXPECT_EQ(answersOf(selector), expected());
}

TEST_F(Bundle, IsWrittenWithoutCodeIfThereIsNoJitModule) {
  const Outcome outcome = run({"env", kNoJit, predjitPath(), "compile", library_, "-o", bundle_});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("warning: the bundle lacks code, as the JIT module cannot be loaded"));
  EXPECT_EQ(answers(), expected());
  EXPECT_EQ(predjit({"compile", library_, "-o", bundle_, "--check"}).status, 1);
}

TEST_F(Bundle, KnowsWhenItIsStale) {
  compileBundle(library_, bundle_);
  const std::string child = library_ + "/TensileLibrary_HH_NN_gfx942.yaml";
  fs::last_write_time(child, fs::last_write_time(child) + std::chrono::hours(1));
  EXPECT_FALSE(isStale(bundle_, Library::open(library_)));
  EXPECT_EQ(predjit({"compile", library_, "-o", bundle_, "--check"}).status, 0);
  EXPECT_EQ(predjit({"compile", library_, "-o", bundle_, "--check", "--cu-count=80"}).status, 1);

  std::ofstream(child, std::ios::app) << "# changed\n";
  EXPECT_TRUE(isStale(bundle_, Library::open(library_)));
  const std::string before = readFile(bundle_);
  const Outcome outcome = predjit({"compile", library_, "-o", bundle_, "--check"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, bundle_ + " is stale: it was compiled from other files\n");
  EXPECT_TRUE(readFile(bundle_) == before);
}

TEST_F(Bundle, ServesThreadsThatStartTogether) {
  compileBundle(library_, bundle_);
  const Selector selector(bundle_, kDevice);
  std::vector<std::string> answers(16);
  {
    std::vector<std::jthread> threads;
    threads.reserve(answers.size());
    for (std::string& each : answers) threads.emplace_back([&] { each = answersOf(selector); });
  }
  EXPECT_THAT(answers, testing::Each(expected()));
}

TEST_F(Bundle, ReadsRecordsFromManyBlocks) {
  std::string text = "solutions:\n";
  for (int index = 0; index < 100; ++index) {
    text += cat("- {index: ", index * 2, ", name: k", index, ", note: ", std::string(3000, 'x'),
                ", problemPredicate: {type: TruePred}, hardwarePredicate: {type: TruePred}, problemType: {}}\n");
  }
  const std::string source = scratch_.write("many.yaml", text + "library: {type: Single, index: 0}\n");
  compileBundle(source, bundle_);
  const Library bundle = Library::open(bundle_);
  for (int step = 0; step < 100; ++step) {
    const int index = step * 37 % 100;
    EXPECT_EQ(bundle.info(bundle.find(index * 2)).name, cat('k', index));
  }
  EXPECT_FALSE(bundle.find(1));
}

// The file must never be made again: it stands for the bundles that users have.
TEST_F(Bundle, OfFormat1KeepsOpening) {
  const std::string old = sourceDir() / "tests/bundle/format1.bundle";
  verifyBundle(old);
  EXPECT_EQ(inspectBundle(old).formatVersion, 1);
  EXPECT_FALSE(inspectBundle(old).hasCurrentCode);
  EXPECT_THAT(inspectBundle(old).fallback, HasSubstr("another build"));

  // Compiling it again gives it this build's code, and keeps the digest of its sources.
  EXPECT_EQ(compileBundle(old, bundle_).sourceDigest, inspectBundle(old).sourceDigest);
  for (const auto& [path, engine] :
       {std::pair{old, Engine::Interpreter}, {old, Engine::Jit}, {bundle_, Engine::Tiered}}) {
    const Selector selector(path, kDevice, {.engine = engine});
    EXPECT_EQ(selector.pick(halfGemm(Transpose::T, 4096, 4096, 4096)).index, 0);
    EXPECT_EQ(selector.pick(halfGemm(Transpose::T, 4096, 16, 14336)).index, 2);
    EXPECT_FALSE(selector.pick(halfGemm(Transpose::N, 1024, 1024, 100)));
    const Solution solution = selector.pick(halfGemm(Transpose::N, 512, 512, 512));
    EXPECT_EQ(selector.library().info(solution).name, "Cijk_Ailk_Bljk_HHS_MT64x64x16");
    EXPECT_EQ(selector.library().record(solution).at("sizeMapping").at("depthU"), Value(16));
    EXPECT_EQ(selector.status().native(), engine != Engine::Interpreter);
  }
}

// A new format needs a sample of its own, and a test like the one above.
TEST_F(Bundle, OfEachFormatIsKept) {
  const uint32_t latest = compileBundle(library_, bundle_).formatVersion;
  for (uint32_t version = 1; version <= latest; ++version) {
    const std::string name = "format" + std::to_string(version) + ".bundle";
    EXPECT_EQ(inspectBundle(sourceDir() / "tests/bundle" / name).formatVersion, version);
  }
}

TEST_F(Bundle, OfALaterFormatIsRefusedAsSuch) {
  compileBundle(library_, bundle_);
  std::string bytes = readFile(bundle_);
  runtime::bundle::Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  ++header.version;
  header.checksum = runtime::bundle::checksumOf({reinterpret_cast<char*>(&header), sizeof header - 8});
  std::memcpy(bytes.data(), &header, sizeof header);
  EXPECT_THAT(errorOf([&] { Library::open(scratch_.write("later", bytes)); }), HasSubstr("error[newer-bundle]"));
}

}  // namespace
}  // namespace predjit::test
