// Tells when the student's code ends a thread that is not its own, as pthread_exit does. Other
// threads would keep the process alive, and the run would look like a hang.
#pragma once

#include <functional>

namespace forkjoin::harness {

// From now on the main thread and OpenMP's threads must not be ended.
void forbid_thread_exits();
bool thread_exits_are_forbidden();

// The calling thread must not be ended before `work` returns.
void run_as_test_thread(const std::function<void()>& work);

// Ends the run if such a thread has ended unnoticed, as by the raw system call.
void check_test_threads();

[[noreturn]] void report_thread_exit();

}  // namespace forkjoin::harness
