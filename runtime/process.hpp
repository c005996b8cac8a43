// What all libraries and selectors of a process share: three locks and a background thread, all safe across fork and
// exit.
#pragma once

#include <functional>
#include <mutex>

namespace predjit::runtime {

/// Held while a file is read or a cache is changed. Warm queries never take it. A fork waits for it.
std::unique_lock<std::recursive_mutex> lockLoading();

/// Held while anything is compiled. Take it before the other two, never after. It throws an Error in a process that
/// was forked while it was held, where LLVM's own locks may be held for ever.
std::unique_lock<std::recursive_mutex> lockCompiling();

/// Held while a module is loaded. A fork waits for it, as the child would find the dynamic linker's lists half made.
std::unique_lock<std::timed_mutex> lockLinking();

/// Queues a job, which must not throw. The thread runs only while there are jobs, and exit does not wait for it.
/// Throws an Error if no thread can be started.
void runInBackground(std::function<void()> job);

}  // namespace predjit::runtime
