// Runs an answer that is a whole program: gives it its input, watches it, and reports its end. It
// never knows the expected output, which the grader compares from outside.
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "forkjoin/show.hpp"
#include "harness/channel.hpp"
#include "harness/tasks.hpp"
#include "harness/watchdog.hpp"
#include "harness/work_watch.hpp"

// ThreadSanitizer's. Between them it sees none of this thread's accesses, not even its writes.
extern "C" {
[[gnu::weak]] void AnnotateIgnoreReadsBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreReadsEnd(const char* file, int line);
}

namespace forkjoin::harness {
namespace {

pthread_key_t main_thread_key;
thread_local bool accesses_are_ignored = false;

// Not through mpirun or a debugger, so that every way of starting the program gives the same input.
void open_input() {
  const char* rank = setting("OMPI_COMM_WORLD_RANK");
  const bool reads = rank == nullptr || std::string_view(rank) == "0";
  const int file = open(reads ? program_input() : "/dev/null", O_RDONLY);
  if (file < 0 || dup2(file, STDIN_FILENO) < 0) {
    die("grader-error", "the program's input cannot be opened");
  }
  if (file != STDIN_FILENO) {
    close(file);
  }
}

void report_work() {
  const WorkSeen seen = stop_watching();
  send({"work", show(seen.steps), show(seen.steps_of_busiest), show(seen.steps_of_io),
        show(seen.overlaps), show(seen.brief_overlaps), show(seen.workers),
        show(seen.busy_workers)});
}

void watch_work(const char* description) {
  WatchPlan plan;
  std::int64_t blocks_of_io = 0;
  std::istringstream(description) >> plan.steps_between_holds >> plan.attempt >> plan.gathering >>
      blocks_of_io;
  start_watching(plan, blocks_of_io);
}

// Runs if main() calls pthread_exit, after which a program goes on until its last thread ends. The
// main thread stays, because without it the sanitizers cannot name lines, and ends the program.
void outlive_other_threads(void* value) {
  // Once more, after the destructors of the other keys. OpenMP's ends its idle threads.
  static bool is_first_call = true;
  if (std::exchange(is_first_call, false)) {
    pthread_setspecific(main_thread_key, value);
    return;
  }
  ignore_this_thread();
  while (!program_tasks().empty()) {
    sleep_briefly(1000);
  }
  // The sanitizer does not know that the static destructors come after every thread's work.
  if (AnnotateIgnoreReadsBegin != nullptr) {
    AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    accesses_are_ignored = true;
  }
  std::exit(0);
}

void report_end() {
  if (accesses_are_ignored) {
    AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  }
  if (setting_is_on("FORKJOIN_WATCH")) {
    report_work();
  }
  send({"cpu-time", show(read_seconds(CLOCK_PROCESS_CPUTIME_ID))});
  finish();
}

// Before the student's static initialisers, so report_end() comes after the static destructors.
[[gnu::constructor(103)]] void start() {
  open_input();
  if (setting_is_on("FORKJOIN_TESTING")) {
    start_watchdog();
    pthread_key_create(&main_thread_key, outlive_other_threads);
    pthread_setspecific(main_thread_key, &main_thread_key);
  } else {
    // A timed program's output is buffered as it would be without the harness.
    std::setvbuf(stdout, nullptr, _IOFBF, BUFSIZ);
  }
  if (const char* description = setting("FORKJOIN_WATCH")) {
    watch_work(description);
  }
  std::atexit(report_end);
  std::at_quick_exit(report_end);
}

}  // namespace
}  // namespace forkjoin::harness

extern "C" {

int __real_main(int argc, char** argv, char** environment);

int __wrap_main(int argc, char** argv, char** environment) {
  return __real_main(argc, argv, environment);
}

// Read by AddressSanitizer. A program need not free its memory before it ends.
const char* __asan_default_options() {
  return "detect_leaks=0";
}

}  // extern "C"
