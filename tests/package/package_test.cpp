// predjit as other projects get it: installed, packed, and fetched from a repository.
#include <gmock/gmock.h>

#include <sstream>
#include <thread>

#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using testing::HasSubstr;

std::string succeed(const Words& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(command) << '\n' << outcome.out << outcome.err;
  return outcome.out;
}

Words withWords(Words words, const std::string& text) {
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

Words exportsOf(const std::string& library) {
  return withWords({}, succeed({"nm", "--dynamic", "--defined-only", "--just-symbols", binaryDir() / "lib" / library}));
}

TEST(Exports, OfTheJitModuleAreItsEntryAlone) {
  EXPECT_THAT(exportsOf("libpredjit_jit.so"), testing::ElementsAre("predjit_jit_api"));
}

TEST(Exports, OfTheLibraryAreThePublicApiAlone) {
  const Words names = exportsOf("libpredjit.so");
  EXPECT_THAT(names, testing::Contains("predjit_selector_open"));
  EXPECT_THAT(names, testing::Each(testing::MatchesRegex("(predjit_|_Z[A-Z]+7predjit).*")));
  EXPECT_THAT(names, testing::Each(testing::Not(testing::ContainsRegex(
                         "msgpack|nlohmann|llvm|^_Z[A-Z]+7predjit(7runtime|8frontend|6search)"))));

  const std::string dynamic = succeed({"readelf", "--dynamic", binaryDir() / "lib/libpredjit.so"});
  EXPECT_THAT(dynamic, HasSubstr("NODELETE"));
  EXPECT_THAT(dynamic, testing::Not(testing::ContainsRegex("LLVM|z3|simdjson")));
}

class Package : public testing::Test {
 protected:
  Package() {
    fs::copy(sourceDir() / "tests/package/consumer", consumer_);
    compileBundle(library_, bundle_);
  }

  // It is moved afterwards, so that nothing can rely on where it was installed.
  void install() {
    succeed({"cmake", "--install", binaryDir(), "--prefix", scratch_.path() / "first"});
    fs::rename(scratch_.path() / "first", prefix_);
  }

  void buildConsumer(const Words& settings) {
    Words configure{"cmake",
                    "-GNinja",
                    "-S" + consumer_,
                    "-B" + consumer_ + "/build",
                    cat("-DCMAKE_C_COMPILER=", PREDJIT_CC),
                    cat("-DCMAKE_CXX_COMPILER=", PREDJIT_CXX),
                    cat("-DCMAKE_EXE_LINKER_FLAGS=", PREDJIT_CXX_FLAGS)};
    configure.insert(configure.end(), settings.begin(), settings.end());
    succeed(configure);
    succeed({"cmake", "--build", consumer_ + "/build", "--parallel", cat(std::thread::hardware_concurrency())});
  }

  void expectConsumersPick(const std::string& fromLibrary) {
    for (const char* name : {"pick_shared", "pick_static", "pick_c"}) {
      const std::string program = consumer_ + "/build/" + name;
      EXPECT_EQ(succeed({program, library_}), fromLibrary) << name;
      EXPECT_EQ(succeed({program, bundle_}), "0 native\n") << name;
      EXPECT_EQ(run({program, consumer_ + "/none.dat"}).out, "unreadable-file\n") << name;
    }
  }

  void expectCommandWorks(const std::string& command) {
    const Outcome outcome = run({command, "compile", library_, "-o", scratch_.path() / "again"});
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
    EXPECT_TRUE(readFile(scratch_.path() / "again") == readFile(bundle_));

    const fs::path share = fs::path(command).parent_path() / "../share";
    EXPECT_EQ(readFile(share / "man/man1/predjit.1"), succeed({command, "manual"}));
    for (const auto& [shell, file] : {std::pair{"bash", "bash-completion/completions/predjit"},
                                      {"zsh", "zsh/site-functions/_predjit"},
                                      {"zsh", "zsh/vendor-completions/_predjit"},
                                      {"fish", "fish/vendor_completions.d/predjit.fish"}})
      EXPECT_EQ(readFile(share / file), succeed({command, "completion", shell}));
  }

  Scratch scratch_;
  std::string library_ = sourceDir() / "examples/library", bundle_ = scratch_.path() / "bundle";
  std::string consumer_ = scratch_.path() / "consumer", prefix_ = scratch_.path() / "moved";
};

TEST_F(Package, IsFoundByCMakeAfterItIsMoved) {
  install();
  expectCommandWorks(prefix_ + "/bin/predjit");
  buildConsumer({"-DCMAKE_PREFIX_PATH=" + prefix_});
  expectConsumersPick("0 native\n");
}

TEST_F(Package, IsFoundByPkgConfigAfterItIsMoved) {
  install();
  const std::string libdir = prefix_ + "/" PREDJIT_LIBDIR, program = consumer_ + "/pick";
  const auto build = [&](const std::string& options) {
    const std::string flags =
        succeed(withWords({"env", "PKG_CONFIG_PATH=" + libdir + "/pkgconfig", "pkg-config", "predjit"}, options));
    succeed(withWords({PREDJIT_CC, "-std=c99", consumer_ + "/pick.c", "-o", program}, flags + " " PREDJIT_CXX_FLAGS));
  };
  build("--cflags --libs");
  EXPECT_EQ(succeed({"env", "LD_LIBRARY_PATH=" + libdir, program, library_}), "0 native\n");

  fs::remove(libdir + "/libpredjit.so");
  build("--cflags --libs --static");
  EXPECT_EQ(succeed({program, library_}), "0 native\n");
}

TEST_F(Package, HeadersNeedNothingThatIsNotInstalled) {
  install();
  std::string source;
  for (const auto& entry : fs::directory_iterator(prefix_ + "/include/predjit")) {
    const fs::path& header = entry.path();
    // The adapter is for programs that have upstream's headers.
    if (!header.stem().string().starts_with("upstream"))
      source += cat("#include <predjit/", header.filename().string(), ">\n");
  }
  succeed({PREDJIT_CXX, "-std=c++20", "-fsyntax-only", "-I" + prefix_ + "/include", scratch_.write("all.cpp", source)});
}

using SlowPackage = Package;

TEST_F(SlowPackage, CPackMakesADebThatWorks) {
  const fs::path folder = scratch_.path() / "packed";
  succeed({"cpack", "--config", binaryDir() / "CPackConfig.cmake", "-B", folder});
  std::string deb;
  for (const auto& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == ".deb") deb = file.path();
  }
  const std::string needs = succeed({"dpkg-deb", "--field", deb, "Depends"});
  EXPECT_THAT(needs, HasSubstr("libyaml"));
  EXPECT_THAT(needs, testing::Not(HasSubstr("llvm")));
  succeed({"dpkg-deb", "--extract", deb, prefix_});
  expectCommandWorks(prefix_ + "/usr/bin/predjit");
}

// One build, unoptimized and without LLVM, shows both that FetchContent works and that the JIT is optional.
TEST_F(SlowPackage, IsFetchedFromGitAndBuiltWithoutLlvm) {
  const std::string repository = scratch_.path() / "repository";
  const Words git{"git", "--git-dir=" + repository, "--work-tree=" + sourceDir().string(), "-C", sourceDir()};
  succeed({"git", "init", "--quiet", "--bare", "--initial-branch=main", repository});
  succeed(withWords(git, "add CMakeLists.txt cmake frontend include ir jit runtime search"));
  succeed(withWords(git, "-c user.name=test -c user.email=test@example.invalid commit --no-gpg-sign -qm sources"));
  buildConsumer({"-DPREDJIT_URL=file://" + repository, "-DPREDJIT_JIT=OFF"});
  expectConsumersPick("0 interpreted\n");
}

}  // namespace
}  // namespace predjit::test
