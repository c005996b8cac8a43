// Bundles that are damaged, replaced while open, or interrupted while they are written.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "tests/bundle/fixture.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class BundleFaults : public Bundle {
 protected:
  BundleFaults() {
    GTEST_FLAG_SET(death_test_style, "fast");  // The child must share this scratch folder.
    compileBundle(library_, bundle_);
    bytes_ = readFile(bundle_);
  }

  // Keeps the file's inode, as cp does.
  void overwrite(const std::string& bytes) { std::ofstream(bundle_, std::ios::binary) << bytes; }

  // A library in which the same indices are other kernels.
  void changeLibrary() {
    const std::string child = library_ + "/TensileLibrary_HH_NN_gfx942.yaml";
    std::string text = readFile(child);
    for (size_t at = 0; (at = text.find("HHS_MT", at)) != std::string::npos;) text.replace(at, 3, "NEW");
    std::ofstream(child) << text;
  }

  // The compile runs out of room after a part of the bundle has been written.
  void compileOntoFullDisk(bool killed) {
    const rlimit room{bytes_.size() / 2, bytes_.size() / 2}, none{};
    setrlimit(RLIMIT_FSIZE, &room);
    setrlimit(RLIMIT_CORE, &none);
    std::signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
    std::fputs(errorOf([&] { compileBundle(library_, bundle_); }).c_str(), stderr);
    std::_Exit(0);
  }

  std::string bytes_;
};

TEST_F(BundleFaults, TruncationIsRefusedAtOpen) {
  for (const size_t size : {size_t{1}, size_t{8}, size_t{63}, size_t{64}, bytes_.size() / 2, bytes_.size() - 1}) {
    overwrite(bytes_.substr(0, size));
    EXPECT_THAT(errorOf([&] { Library::open(bundle_); }), HasSubstr("bundle: error[truncated-bundle]")) << size;
  }
  overwrite(bytes_ + '\n');
  EXPECT_THAT(errorOf([&] { Library::open(bundle_); }), HasSubstr("error[damaged-bundle]"));
}

TEST_F(BundleFaults, ADamagedPartNeverAnswers) {
  const std::string right = expected();
  size_t refused = 0;
  for (size_t at = 4; at < bytes_.size(); at += at < 64 ? 1 : 61) {
    std::string damaged = bytes_;
    damaged[at] ^= 1 << at % 8;
    overwrite(damaged);
    ASSERT_THAT(errorOf([&] { verifyBundle(bundle_); }), HasSubstr("bundle: error[damaged-bundle]")) << at;
    for (const Engine engine : {Engine::Tiered, Engine::Interpreter}) {
      const std::string error = errorOf([&] { EXPECT_EQ(answers({.engine = engine}), right) << at; });
      if (error == "no error") continue;
      ASSERT_THAT(error, HasSubstr("bundle: error[damaged-bundle]")) << at;
      ++refused;
    }
  }
  EXPECT_GT(refused, bytes_.size() / 61 / 2);
}

TEST_F(BundleFaults, TheCommandRefusesDamageThatItsQueriesWouldNotReach) {
  bytes_[bytes_.size() / 2] ^= 1;
  overwrite(bytes_);
  const std::vector<std::string> commands[] = {
      {"select", bundle_, sourceDir() / "examples/problems.log", "--cu-count=304"},
      {"check", bundle_},
      {"info", bundle_},
      {"dump", bundle_},
      {"compile", bundle_, "-o", scratch_.path() / "other"}};
  for (const std::vector<std::string>& command : commands) {
    const Outcome outcome = predjit(command);
    EXPECT_EQ(outcome.status, 2) << command[0];
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("the bundle is damaged"));
  }
}

TEST_F(BundleFaults, CompileNotesTheOverrideRowsThatItCannotRead) {
  const std::string rows = scratch_.write("rows.txt",
                                          "Git Version: "
                                          "1a2b\nT,N,0,1,3000,2000,1000,1,1000,3000000,1,1000,2000000,3000,6000000,"
                                          "3000,6000000,f16_r,f16_r,f16_r,f16_r,f32_r,0,0,");
  const Outcome outcome = predjit({"compile", library_, "-o", bundle_, "--overrides", rows});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("note: passed over 1 row of " + rows + " (first at line 2"));
}

TEST_F(BundleFaults, ReplacedWhileOpenItGivesTheOldAnswers) {
  const Selector selector(bundle_, kDevice);
  changeLibrary();
  compileBundle(library_, bundle_);
  EXPECT_EQ(answersOf(selector), expected());
  EXPECT_NE(answers(), expected());
}

TEST_F(BundleFaults, DeletedWhileOpenItGivesTheOldAnswers) {
  const Selector selector(bundle_, kDevice);
  fs::remove(bundle_);
  EXPECT_EQ(answersOf(selector), expected());
}

TEST_F(BundleFaults, OverwrittenWhileOpenItKeepsWhatItReadAndRefusesTheRest) {
  changeLibrary();
  const std::string other = scratch_.path() / "other";
  compileBundle(library_, other);
  for (const std::string& contents : {std::string(), bytes_.substr(0, bytes_.size() / 2), readFile(other)}) {
    overwrite(bytes_);
    const Selector selector(bundle_, kDevice);
    const Problem asked = halfGemm(Transpose::T, 4096, 4096, 4096);
    const Solution before = selector.pick(asked);
    overwrite(contents);
    fs::last_write_time(bundle_, fs::last_write_time(bundle_) + std::chrono::hours(1));
    EXPECT_EQ(selector.pick(asked), before);
    EXPECT_THAT(errorOf([&] { answersOf(selector); }), HasSubstr("error[library-changed]"));
  }
}

TEST_F(BundleFaults, AFullDiskOrAKillLeavesTheOldBundle) {
  changeLibrary();
  EXPECT_EXIT(compileOntoFullDisk(false), testing::ExitedWithCode(0), "bundle: error\\[write-failed\\]");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 2);
  EXPECT_EXIT(compileOntoFullDisk(true), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_TRUE(readFile(bundle_) == bytes_);
  // Only a file system that has no unnamed files is left with the part that was written.
  const int unnamed = open(scratch_.path().c_str(), O_WRONLY | O_TMPFILE, 0600);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), close(unnamed) == 0 ? 2 : 3);
}

TEST_F(BundleFaults, ABrokenLibraryLeavesTheOldBundle) {
  fs::remove(library_ + "/TensileLibrary_HH_NN_gfx942.yaml");
  EXPECT_THAT(errorOf([&] { compileBundle(library_, bundle_); }), HasSubstr("missing-child"));
  EXPECT_TRUE(readFile(bundle_) == bytes_);
}

TEST_F(BundleFaults, OnlyAPlainFileThatIsNoSourceIsReplaced) {
  const auto compileTo = [&](const std::string& path) { return errorOf([&] { compileBundle(library_, path); }); };
  const std::string pipe = scratch_.path() / "pipe", link = scratch_.path() / "link";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THAT(compileTo(pipe), HasSubstr("not a plain file"));
  EXPECT_THAT(compileTo(library_), HasSubstr("not a plain file"));
  EXPECT_THAT(compileTo(library_ + "/none/bundle"), HasSubstr("No such file or directory"));
  EXPECT_THAT(compileTo(library_ + "/TensileLibrary_HH_NN_gfx942.yaml"), HasSubstr("the library's own files"));

  fs::create_symlink(bundle_, link);
  fs::permissions(bundle_, fs::perms::owner_all);
  changeLibrary();
  EXPECT_EQ(compileTo(link), "no error");
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_FALSE(readFile(bundle_) == bytes_);
  EXPECT_EQ(fs::status(bundle_).permissions(), fs::perms::owner_all);
}

}  // namespace
}  // namespace predjit::test
