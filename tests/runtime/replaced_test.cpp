// A library whose files change on disk while it is open gives its old answers or an error, and never a mix.
#include <gmock/gmock.h>
#include <sys/inotify.h>

#include <fstream>
#include <thread>

#include "frontend/format/transcode.hpp"
#include "ir/strings.hpp"
#include "predjit/selector.hpp"
#include "tests/ir/errors.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/paths.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using testing::AnyOf;
using testing::HasSubstr;

// Builds 1 and 2 of a file have one size, and both have solutions 1 and 2. The later picks the other, and renames both.
std::string leafOf(int build, size_t padding = 0) {
  std::string records;
  for (const int index : {1, 2}) {
    records += cat("{index: ", index, ", name: build", build, ", hardwarePredicate: {type: TruePred}, ",
                   "problemPredicate: {type: TruePred}, padding: x", std::string(padding, 'x'), "}, ");
  }
  return frontend::toMsgpack(frontend::Syntax::Yaml,
                             cat("{solutions: [", records, "], library: {type: Single, index: ", build, "}}"));
}

// It leads m = 1 to the first child, and any other to the second.
std::string forkTo(const std::string& first, const std::string& second) {
  return frontend::toMsgpack(
      frontend::Syntax::Yaml,
      cat("{solutions: [], library: {type: Problem, rows: [{predicate: {type: SizeEqual, index: 0, value: 1}, ",
          "library: {type: Placeholder, value: ", first, "}}, {predicate: {type: TruePred}, ",
          "library: {type: Placeholder, value: ", second, "}}]}}"));
}

class Replaced : public testing::Test {
 protected:
  // As an install is, it is older than anything that replaces it.
  void install(const std::string& name, const std::string& bytes) const {
    const std::string path = scratch.write(name, bytes);
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
  }

  [[nodiscard]] Selector open(Engine engine = Engine::Interpreter) const {
    return {Library::open(at("master.dat"), {.profile = "tensile"}), {"gfx942", 304}, {.engine = engine}};
  }

  static Solution pick(const Selector& selector, uint64_t m) { return selector.pick({.m = m}); }
  static std::string failure(const Selector& selector, uint64_t m) {
    return errorOf([&] { pick(selector, m); });
  }

  // Files are dated by a clock that lags by up to 10 ms.
  static void letTheClockTick() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

  [[nodiscard]] fs::path at(const std::string& name) const { return scratch.path() / name; }

  Scratch scratch;
};

TEST_F(Replaced, WhatWasReadStaysAndTheRestIsRefused) {
  const std::function<void(const std::string&)> changes[] = {
      [&](const std::string& name) { fs::rename(scratch.write("new", leafOf(2)), at(name)); },
      [&](const std::string& name) { std::ofstream(at(name)) << leafOf(2); },
      [&](const std::string& name) { fs::resize_file(at(name), 20); },
      [&](const std::string& name) { fs::resize_file(at(name), 0); },
      [&](const std::string& name) { fs::remove(at(name)); }};
  const auto refused = AnyOf(HasSubstr("error[library-changed]"), HasSubstr("No such file"));
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    for (const auto& change : changes) {
      install("master.dat", forkTo("read", "unread"));
      for (const char* name : {"read.dat", "unread.dat"}) install(name, leafOf(1));
      const Selector selector = open(engine);
      const Library& library = selector.library();
      const Solution before = pick(selector, 1);
      ASSERT_EQ(library.info(before).name, "build1");

      for (const char* name : {"master.dat", "read.dat", "unread.dat"}) change(name);
      EXPECT_EQ(pick(selector, 1), before);
      EXPECT_EQ(library.info(before).name, "build1");
      EXPECT_THAT(failure(selector, 2), refused);
      EXPECT_THAT(errorOf([&] { return library.info({2, before.file}); }), refused);
      EXPECT_THAT(errorOf([&] { return library.record(before); }), refused);
    }
  }
}

TEST_F(Replaced, ACompressedTwinThatComesLaterIsRefused) {
  install("master.dat", forkTo("a", "a"));
  install("a.dat", leafOf(1));
  const Selector selector = open();
  letTheClockTick();
  install("a.dat.zlib", compressed(leafOf(2)));
  EXPECT_THAT(failure(selector, 1), HasSubstr("a.dat.zlib: error[library-changed]"));
  EXPECT_EQ(pick(open(), 1).index, 2);
}

TEST_F(Replaced, SoIsAFileThatOnlyAChildNames) {
  install("master.dat", forkTo("child", "child"));
  install("child.dat", forkTo("a", "b"));
  for (const char* name : {"a.dat", "b.dat"}) install(name, leafOf(1));
  const Selector selector = open();
  letTheClockTick();
  install("b.dat", leafOf(2));
  EXPECT_EQ(pick(selector, 1).index, 1);
  EXPECT_THAT(failure(selector, 2), HasSubstr("b.dat: error[library-changed]"));
}

// The writer starts at the reader's first read, and changes only the end of the file. Either may win the race.
TEST_F(Replaced, AFileThatIsOverwrittenAsItIsReadIsRefused) {
  constexpr size_t kPadding = 1 << 19, kTail = 32;
  const std::string first = leafOf(1, kPadding), second = leafOf(2, kPadding);
  install("master.dat", forkTo("a", "a"));
  for (int round = 0; round < 20; ++round) {
    install("a.dat", first);
    const Selector selector = open();
    std::fstream file(at("a.dat"), std::ios::in | std::ios::out);
    const int watch = inotify_init1(IN_CLOEXEC);
    ASSERT_GE(inotify_add_watch(watch, at("a.dat").c_str(), IN_ACCESS), 0);
    std::thread writer([&] {
      inotify_event event{};
      EXPECT_GT(read(watch, &event, sizeof event), 0);
      file.seekp(static_cast<std::streamoff>(second.size() - kTail)) << second.substr(second.size() - kTail);
      file.flush();
    });
    EXPECT_THAT(errorOf([&] { EXPECT_EQ(pick(selector, 1).index, 1); }),
                AnyOf("no error", HasSubstr("a.dat: error[library-changed]")));
    writer.join();
    close(watch);
  }
}

}  // namespace
}  // namespace predjit::test
