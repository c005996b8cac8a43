// The tiers in the situations that a host process puts them in. Each test runs in a new process, in which LLVM has not
// been loaded, and which an alarm ends if it hangs.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <fstream>
#include <latch>
#include <thread>

#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "predjit/selector.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/process.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace predjit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;

const Device kDevice{"gfx942", 304};
constexpr unsigned kPatienceSeconds = 300;

// Its rows all differ in shape, so that the more there are, the longer it takes to compile.
class Sample {
 public:
  explicit Sample(uint64_t rows) : rows_(rows) {
    std::string solutions, node;
    for (uint64_t row = 0; row < rows; ++row) {
      solutions += cat("solution ", row, '\n');
      node += cat("when (m * ", row + 3, " + n) % ", row + 11, " == 0 -> solution ", row, '\n');
    }
    path =
        scratch.write("sample.pir", cat("field m: u64\nfield n: u64\n", solutions, "node 0 in_order {\n", node, '}'));
  }

  /// The default is enough calls to make it hot.
  [[nodiscard]] bool isAnsweredBy(const Selector& selector, uint64_t calls = 100) const {
    Problem problem;
    for (problem.m = 1; problem.m <= calls; ++problem.m) {
      problem.n = problem.m * problem.m;
      uint64_t row = 0;
      while (row < rows_ && (problem.m * (row + 3) + problem.n) % (row + 11) != 0) ++row;
      if (selector.best(problem).index != (row < rows_ ? static_cast<int32_t>(row) : -1)) return false;
    }
    return true;
  }

  /// Asks until the selector is native, or says that it never will be.
  Status settle(const Selector& selector) const {
    for (;; std::this_thread::sleep_for(1ms)) {
      EXPECT_TRUE(isAnsweredBy(selector));
      const Status status = selector.status();
      if (status.reason.find("not hot yet") == std::string::npos) return status;
    }
  }

  Scratch scratch;
  std::string path;

 private:
  uint64_t rows_;
};

// A death test's child reports no assertion by itself.
void runAlone(void (*scenario)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);  // Or mallinfo2 counts freed memory as used.
  const auto report = [scenario] {
    alarm(kPatienceSeconds);
    scenario();
    const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    std::exit(result.Failed() ? 1 : 0);
  };
  EXPECT_EXIT(report(), testing::ExitedWithCode(0), "^$");
}

#define TEST_ALONE(name)                \
  void name();                          \
  TEST(Tiers, name) { runAlone(name); } \
  void name()

bool inForkedChild = false;

// The wait status of a forked child that leaves through exit, and so runs every destructor.
template <class Work>
int forked(Work work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    inForkedChild = true;
    alarm(kPatienceSeconds / 2);
    std::exit(work() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

bool jitIsLoaded() { return readFile("/proc/self/maps").find("libpredjit_jit") != std::string::npos; }

// Keeps the background thread inside a compile for as long as it lives.
class StalledCompile {
 public:
  StalledCompile() {
    runtime::runInBackground([state = state_] {
      const auto lock = runtime::lockCompiling();
      state->started.count_down();
      state->released.wait();
    });
    state_->started.wait();
  }
  StalledCompile(const StalledCompile&) = delete;
  StalledCompile& operator=(const StalledCompile&) = delete;
  ~StalledCompile() { state_->released.count_down(); }

 private:
  struct State {
    std::latch started{1}, released{1};
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

TEST_ALONE(TheInterpreterAnswersUntilNativeCodeTakesOver) {
  const Sample sample(8);
  const Selector selector(sample.path, kDevice);
  EXPECT_TRUE(sample.isAnsweredBy(selector, 5));
  EXPECT_FALSE(jitIsLoaded());
  {
    const StalledCompile stalled;
    EXPECT_TRUE(sample.isAnsweredBy(selector, 1000));
    EXPECT_TRUE(sample.isAnsweredBy(Selector(sample.path, kDevice)));
    EXPECT_EQ(selector.status().interpretedParts, 1);
    EXPECT_THAT(selector.status().reason, HasSubstr("waiting to be compiled"));
  }
  EXPECT_TRUE(sample.settle(selector).native());
  EXPECT_TRUE(sample.isAnsweredBy(selector));
  EXPECT_TRUE(jitIsLoaded());
  EXPECT_THAT(readFile("/proc/self/maps"), testing::Not(HasSubstr(" rwx")));
}

TEST_ALONE(WarmingUpCompilesAtOnceUnlessTheInterpreterIsAskedFor) {
  const Sample sample(8);
  const Selector interpreted(sample.path, kDevice, {.engine = Engine::Interpreter});
  interpreted.warmUp(Query::Best);
  EXPECT_EQ(sample.settle(interpreted).reason, "the interpreter was asked for");
  EXPECT_FALSE(jitIsLoaded());

  const Selector selector(sourceDir() / "examples/library", kDevice);
  const Problem problem =
      packedProblem(Transpose::N, Transpose::N, 64, 64, 64, DataType::Half, DataType::Half, DataType::Float);
  selector.warmUp(Query::Top, {&problem, 1});
  EXPECT_EQ(selector.status().nativeParts, 2);
  selector.warmUp(Query::Top);
  EXPECT_EQ(selector.status().nativeParts, selector.library().store()->fileCount());
  EXPECT_TRUE(selector.status().native());
}

TEST_ALONE(SixteenThreadsMakeTheirFirstCallTogether) {
  const Problem problem =
      packedProblem(Transpose::N, Transpose::N, 512, 512, 512, DataType::Half, DataType::Half, DataType::Float);
  const std::string library = sourceDir() / "examples/library";
  const Solution expected = Selector(library, kDevice, {.engine = Engine::Interpreter}).pick(problem);
  ASSERT_TRUE(expected);
  for (int round = 0; round < 10; ++round) {
    const Selector selector(library, kDevice, {.engine = round % 2 == 0 ? Engine::Tiered : Engine::Jit});
    std::latch start(16);
    std::vector<std::jthread> threads(16);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        start.arrive_and_wait();
        for (int nativeCalls = 0; nativeCalls < 10; std::this_thread::sleep_for(500us)) {
          ASSERT_EQ(selector.pick(problem), expected);
          nativeCalls += selector.status().native() ? 1 : 0;
        }
      });
    }
  }
}

TEST_ALONE(ASelectorIsClosedInMidCompile) {
  const Sample sample(60);
  for (auto delay = 50us; delay < 200ms; delay *= 2) {
    const Selector selector(sample.path, kDevice);
    EXPECT_TRUE(sample.isAnsweredBy(selector));
    std::this_thread::sleep_for(delay);
  }
  std::weak_ptr<runtime::Store> store;
  {
    const StalledCompile stalled;
    {
      const Selector queued(sample.path, kDevice);
      store = queued.library().store();
      EXPECT_TRUE(sample.isAnsweredBy(queued));
    }
    EXPECT_TRUE(store.expired());
  }
  EXPECT_TRUE(sample.settle(Selector(sample.path, kDevice)).native());
}

// The delays cover planning, loading the module, starting LLVM and compiling.
TEST_ALONE(TheProcessExitsInMidCompile) {
  const Sample sample(200);
  for (auto delay = 20us; delay < 300ms; delay = delay * 3 / 2) {
    const auto exitsLate = [&] {
      // Registered first, so it runs last, and the compile goes on after the other destructors have run.
      std::atexit([] { std::this_thread::sleep_for(20ms); });
      static const Selector selector(sample.path, kDevice);
      const bool right = sample.isAnsweredBy(selector, 33);
      std::this_thread::sleep_for(delay);
      return right;
    };
    EXPECT_EQ(forked(exitsLate), 0) << delay.count() << " us";
  }
  const auto exitsStalled = [] {
    static const StalledCompile* const stalled = new StalledCompile;
    return stalled != nullptr;
  };
  EXPECT_EQ(forked(exitsStalled), 0);
}

TEST_ALONE(TheProcessForksAtEveryStageOfACompile) {
  const Sample sample(200), other(3);
  const Selector selector(sample.path, kDevice);
  EXPECT_TRUE(sample.isAnsweredBy(selector, 33));
  const auto child = [&] {
    const Selector fresh(other.path, kDevice);
    fresh.warmUp(Query::Best);
    return sample.isAnsweredBy(selector) && other.isAnsweredBy(fresh) && dlopen("libanl.so.1", RTLD_NOW) != nullptr;
  };
  do {
    ASSERT_EQ(forked(child), 0);
  } while (!selector.status().native());
  EXPECT_TRUE(sample.isAnsweredBy(selector));
}

TEST_ALONE(AChildForkedInMidCompileKeepsFinishedCodeAndInterpretsTheRest) {
  const Sample sample(8), other(3);
  const Selector finished(sample.path, kDevice, {.engine = Engine::Jit}), waiting(other.path, kDevice);
  EXPECT_TRUE(sample.isAnsweredBy(finished));
  const auto compiles = [&] { return other.settle(waiting).native(); };
  EXPECT_EQ(forked(compiles), 0);

  const StalledCompile stalled;
  EXPECT_TRUE(other.isAnsweredBy(waiting));
  const auto interprets = [&] {
    return sample.settle(finished).native() && other.isAnsweredBy(waiting, 1 << 16) &&
           other.settle(waiting).reason == "the process was forked in the middle of a compile";
  };
  EXPECT_EQ(forked(interprets), 0);
}

// As systemd's MemoryDenyWriteExecute does, for this process alone.
bool denyExecutableMemory() {
  sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program{std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST_ALONE(ExecutableMemoryIsRefused) {
  const Sample sample(8);
  ASSERT_TRUE(denyExecutableMemory());
  const std::string bundle = sample.scratch.path() / "bundle";
  EXPECT_EQ(compileBundle(sample.path, bundle).fallback, "");
  for (const std::string& path : {sample.path, bundle}) {
    for (const Engine engine : {Engine::Tiered, Engine::Jit}) {
      const Status status = sample.settle(Selector(path, kDevice, {.engine = engine}));
      EXPECT_EQ(status.nativeParts, 0);
      EXPECT_EQ(status.reason, "executable memory was refused: Permission denied");
    }
  }
  EXPECT_THAT(sample.settle(Selector(sample.path, kDevice, {.symbols = true})).reason, HasSubstr("Permission denied"));
}

TEST_ALONE(TheJitModuleIsAbsentOrIsSomethingElse) {
  const Sample sample(8);
  for (const std::string& module : {std::string("/no/such/module.so"), sample.path, std::string("libm.so.6")}) {
    setenv("PREDJIT_JIT_MODULE", module.c_str(), 1);
    for (const Engine engine : {Engine::Tiered, Engine::Jit}) {
      const Selector selector(sample.path, kDevice, {.engine = engine});
      EXPECT_THAT(sample.settle(selector).reason, HasSubstr("the JIT module cannot be loaded"));
      EXPECT_TRUE(selector.acceptor(selector.library().find(0))(Problem{}));
    }
  }
}

TEST_ALONE(AThousandSelectorsDoNotGrowMemory) {
  const Sample sample(2);
  const std::string bundle = sample.scratch.path() / "bundle";
  compileBundle(sample.path, bundle);
  const Library shared = Library::open(sample.path);
  const auto cycle = [&](uint32_t from, uint32_t to) {
    for (uint32_t cuCount = from; cuCount < to; ++cuCount) {
      // Each is closed before the next, so each compiles or maps its own code.
      for (const std::string& path : {sample.path, bundle}) {
        const Selector selector(path, {"gfx942", cuCount}, {.engine = Engine::Jit});
        EXPECT_TRUE(sample.isAnsweredBy(selector, 2) && selector.status().native());
      }
      EXPECT_TRUE(sample.isAnsweredBy(Selector(shared, {"gfx942", cuCount}), 2));
    }
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return std::tuple{mallinfo2().uordblks, pages, std::distance(fs::directory_iterator("/proc/self/fd"), {})};
  };
  const auto [heapBefore, pagesBefore, filesBefore] = cycle(1, 50);
  const auto [heapAfter, pagesAfter, filesAfter] = cycle(50, 1050);
  // Less than one allocation and one page for each.
  EXPECT_LT(heapAfter, heapBefore + 32'000);
  EXPECT_LT(pagesAfter, pagesBefore + 500);
  EXPECT_EQ(filesAfter, filesBefore);
}

TEST_ALONE(AnotherLlvmIsInTheProcess) {
  void* other = dlopen("libLLVM-15.so.1", RTLD_NOW | RTLD_GLOBAL);
  ASSERT_NE(other, nullptr) << dlerror();
  const auto useOther = [&] {
    void* context = reinterpret_cast<void* (*)()>(dlsym(RTLD_DEFAULT, "LLVMContextCreate"))();
    reinterpret_cast<void (*)(void*)>(dlsym(other, "LLVMContextDispose"))(context);
  };
  useOther();
  const Sample sample(8);
  const Selector selector(sample.path, kDevice);
  EXPECT_TRUE(sample.settle(selector).native());
  EXPECT_TRUE(sample.isAnsweredBy(selector));
  useOther();
}

TEST_ALONE(PerfIsToldTheNamesOnlyOnRequest) {
  const Sample sample(8);
  const std::string map = cat("/tmp/perf-", getpid(), ".map");
  fs::remove(map);
  EXPECT_TRUE(sample.settle(Selector(sample.path, kDevice)).native());
  EXPECT_FALSE(fs::exists(map));

  const std::string bundle = sample.scratch.path() / "bundle";
  compileBundle(sample.path, bundle);
  const Selector selector(bundle, kDevice, {.symbols = true});
  EXPECT_TRUE(sample.settle(selector).native());
  uintptr_t start = 0, size = 0;
  std::string name;
  std::ifstream(map) >> std::hex >> start >> size >> name;
  fs::remove(map);
  EXPECT_THAT(name, testing::MatchesRegex("predjit_.*_route"));
  EXPECT_EQ(start, reinterpret_cast<uintptr_t>(selector.dispatcher().planFor(0, Query::Best)->functions[0]));
  EXPECT_GT(size, 0);
}

TEST(Tiers, GdbStopsInACompiledFunctionByName) {
  const std::string function = "predjit_TensileLibrary_lazy_gfx942_route";
  const Outcome outcome = run({"env",
                               "PREDJIT_SYMBOLS=1",
                               "gdb",
                               "-nx",
                               "-batch",
                               "-iex",
                               "set debuginfod enabled off",
                               "-ex",
                               "set breakpoint pending on",
                               "-ex",
                               "break " + function,
                               "-ex",
                               "run",
                               "-ex",
                               "backtrace 1",
                               "-ex",
                               "info proc",
                               "--args",
                               predjitPath(),
                               "select",
                               sourceDir() / "examples/library",
                               sourceDir() / "examples/problems.log",
                               "--cu-count=304",
                               "--engine=jit"});
  if (const size_t at = outcome.out.rfind("\nprocess "); at != std::string::npos)
    fs::remove(cat("/tmp/perf-", std::stoi(outcome.out.substr(at + 9)), ".map"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("#0 .* in " + function)) << outcome.err;
}

}  // namespace
}  // namespace predjit::test

// A child lacks its parent's other threads, so nothing in it points to what they held.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return predjit::test::inForkedChild ? 1 : 0; }
