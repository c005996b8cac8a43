#include "runtime/process.hpp"

#include <pthread.h>

#include <csignal>
#include <deque>
#include <memory>
#include <thread>

#include "predjit/error.hpp"

namespace predjit::runtime {
namespace {

struct Shared {
  std::recursive_mutex loading, compiling;
  std::timed_mutex linking;
  std::mutex queueing;
  std::deque<std::function<void()>> jobs;
  bool working = false;
  bool forkedInCompile = false;
};

// Never destroyed, as the background thread may outlive main.
Shared* shared = nullptr;
thread_local bool compilerWasIdle = false, linkerWasIdle = false;

// A fork from a shared library's constructor holds the dynamic linker's own lock, which a load then waits for.
constexpr std::chrono::seconds kLongestLink{5};

// The compiler is tried under the loading lock, so that one fork cannot take another for a compile.
void beforeFork() {
  linkerWasIdle = shared->linking.try_lock_until(std::chrono::system_clock::now() + kLongestLink);
  shared->loading.lock();
  compilerWasIdle = shared->compiling.try_lock();
  shared->queueing.lock();
}

void releaseAfterFork() {
  shared->queueing.unlock();
  if (compilerWasIdle) shared->compiling.unlock();
  shared->loading.unlock();
  if (linkerWasIdle) shared->linking.unlock();
}

// A lock may still belong to a thread of the parent, as a recursive one knows its owner by an id that has changed. The
// queued jobs belong to the parent's worker. What is hot asks again.
void afterForkInChild() {
  releaseAfterFork();
  const bool inCompile = shared->forkedInCompile || !compilerWasIdle;
  std::destroy_at(&shared->jobs);
  std::construct_at(shared)->forkedInCompile = inCompile;
}

// At load, so that no fork can interrupt it.
[[gnu::constructor(101)]] void setUp() {
  shared = new Shared;
  pthread_atfork(beforeFork, releaseAfterFork, afterForkInChild);
}

void work() {
  pthread_setname_np(pthread_self(), "predjit");
  for (;;) {
    std::unique_lock lock(shared->queueing);
    shared->working = !shared->jobs.empty();
    if (!shared->working) return;
    const std::function<void()> job = std::move(shared->jobs.front());
    shared->jobs.pop_front();
    lock.unlock();
    job();
  }
}

// The host's signal handlers must not run on a thread that it does not know, and a thread inherits its mask.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

}  // namespace

std::unique_lock<std::recursive_mutex> lockLoading() { return std::unique_lock(shared->loading); }

std::unique_lock<std::recursive_mutex> lockCompiling() {
  if (shared->forkedInCompile) throw Error("jit-unavailable", "the process was forked in the middle of a compile");
  return std::unique_lock(shared->compiling);
}

std::unique_lock<std::timed_mutex> lockLinking() { return std::unique_lock(shared->linking); }

void runInBackground(std::function<void()> job) {
  const std::lock_guard lock(shared->queueing);
  if (!shared->working) {
    try {
      const SignalsBlocked blocked;
      std::thread(work).detach();
    } catch (const std::system_error& error) {
      throw Error("jit-unavailable", std::string("cannot start a thread to compile on: ") + error.what());
    }
    shared->working = true;
  }
  shared->jobs.push_back(std::move(job));
}

}  // namespace predjit::runtime
