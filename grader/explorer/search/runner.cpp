#include "explorer/search/runner.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "explorer/search/report.hpp"
#include "harness/channel.hpp"

namespace forkjoin::explorer {
namespace {

constexpr std::int64_t work_of_an_execution = 6000;
constexpr std::int64_t bytes_restored_for_a_unit = 24;

Context* runner_context = nullptr;

void return_to_runner() {
  switch_context(current->context, *runner_context);
}

// A confined program may not call memfd_create.
int open_nameless_file() {
  std::string name = std::filesystem::temp_directory_path() / "output-XXXXXX";
  const int file = mkstemp(name.data());
  if (file < 0) {
    harness::die("grader-error", "the schedule explorer cannot make a temporary file");
  }
  unlink(name.c_str());
  return file;
}

}  // namespace

Capture::Capture(int descriptor)
    : descriptor_(descriptor), saved_(dup(descriptor)), file_(open_nameless_file()) {
  std::fflush(nullptr);
  dup2(file_, descriptor_);
}

Capture::~Capture() {
  dup2(saved_, descriptor_);
  close(saved_);
  close(file_);
}

std::string Capture::take() const {
  std::string text(std::max<off_t>(0, lseek(file_, 0, SEEK_CUR)), '\0');
  if (!text.empty()) {
    text.resize(std::max<ssize_t>(0, pread(file_, text.data(), text.size(), 0)));
    lseek(file_, 0, SEEK_SET);
  }
  return text;
}

Runner::Runner(Context& own_context)
    : own_context_(own_context), output_(STDOUT_FILENO), errors_(STDERR_FILENO) {}

Run Runner::run(const Terms& terms) {
  snapshot_.restore();
  runner_context = &own_context_;
  execution->terms = terms;
  execution->on_end = return_to_runner;
  execution->is_explored = true;
  execution->ending.work = work_of_an_execution + (static_cast<std::int64_t>(snapshot_.bytes()) /
                                                   bytes_restored_for_a_unit);
  switch_context(own_context_, current->context);

  side = Side::search;
  execution->is_explored = false;
  Run run{.ending = execution->ending, .rules = terms.rules};
  if (terms.is_traced) {
    std::fflush(nullptr);
    run.report = report_execution(schedule_text(run.schedule()));
  }
  run.output = output_.take();
  run.errors = errors_.take();
  if (run.ending.has_exited) {  // A whole program may have read its input, and left files open.
    lseek(STDIN_FILENO, 0, SEEK_SET);
    kernel_call(SYS_close_range, errors_.highest_descriptor() + 1, ~0U);
  }
  return run;
}

}  // namespace forkjoin::explorer
