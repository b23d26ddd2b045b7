#include "harness/channel.hpp"

#include <cxxabi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

#include "forkjoin/random.hpp"
#include "harness/alignment_faults.hpp"
#include "harness/channel_writer.hpp"
#include "harness/explorer.hpp"
#include "harness/narration.hpp"
#include "support/record.hpp"

extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

namespace forkjoin::harness {
namespace {

// The environment as the grader set it, whatever the student's code does to it later.
const std::vector<std::string>* settings = nullptr;
std::uint64_t seed = 0;
std::uint64_t random_stream = 0;
std::atomic<bool> finished = false;

void report_uncaught_exception() {
  if (std::current_exception() == nullptr) {
    send({"fault", "crash", "std::terminate was called",
          "The usual cause is a std::thread that is destroyed before it is joined."});
    std::abort();
  }
  const char* type =
      abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), nullptr, nullptr, nullptr);
  std::string message = std::string("an exception was not caught: ") + (type ? type : "?");
  bool exhausted = false;
  try {
    throw;
  } catch (const std::exception& error) {
    message += std::string(": ") + error.what();
    exhausted = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
                std::strstr(error.what(), std::strerror(EAGAIN)) != nullptr;
  } catch (...) {
    message += ", which is not a std::exception";
  }
  send({"fault", exhausted ? "resource-limit" : "crash", message, ""});
  std::abort();
}

void report_early_exit() {
  if (!finished) {
    print_stack();
  }
}

int number_in(const char* name) {
  const char* text = setting(name);
  return text == nullptr ? 0 : std::stoi(text);
}

// Runs after the sanitizers have started, and before the constructors of any library or file.
void boot(int /*argc*/, char** /*argv*/, char** environment) {
  auto* const variables = new std::vector<std::string>;
  for (; *environment != nullptr; ++environment) {
    variables->emplace_back(*environment);
    look_for_narration(*environment);
  }
  settings = variables;
  if (const char* prefix = setting("FORKJOIN_CHANNEL")) {
    take_channel(prefix, number_in("OMPI_COMM_WORLD_RANK"), number_in("OMPI_COMM_WORLD_SIZE"));
  }
}

[[gnu::used, gnu::section(".preinit_array")]] const auto boot_first = &boot;

// Runs before the student's static initialisers.
[[gnu::constructor(101)]] void prepare_process() {
  if (const char* given = setting("FORKJOIN_SEED")) {
    seed = std::strtoull(given, nullptr, 10);
  }
  restart_random("");
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // So that a crash does not swallow a debug line.
  std::set_terminate(report_uncaught_exception);
  std::atexit(report_early_exit);
  if (!explorer::is_linked() && !is_narrating()) {
    report_alignment_faults();
  }
}

}  // namespace

void send(const std::vector<std::string>& fields) {
  if (explorer::is_linked() && explorer::takes_record(fields)) {
    return;
  }
  if (is_narrating()) {
    narrate(fields);
  } else {
    write_record(fields);
  }
}

void die(const char* verdict, const std::string& message, const std::string& advice) {
  send({"fault", verdict, message, advice});
  syscall(SYS_exit_group, 1);
  std::abort();
}

void print_stack() {
  if (__sanitizer_print_stack_trace != nullptr) {
    syscall(SYS_write, STDERR_FILENO, stack_heading.data(), stack_heading.size());
    __sanitizer_print_stack_trace();
  }
}

void finish() {
  finished = true;
  send({"finished"});
}

bool has_finished() {
  return finished;
}

void restart_random(const std::string& name) {
  random_stream = seed * 0xD1342543DE82EF95;
  for (const unsigned char letter : name) {
    random_stream = (random_stream ^ letter) * 0x100000001B3;
  }
}

const char* setting(const char* name) {
  const std::size_t length = std::strlen(name);
  for (const std::string& variable : *settings) {
    if (variable.starts_with(name) && variable[length] == '=') {
      return &variable[length + 1];
    }
  }
  return nullptr;
}

bool setting_is_on(const char* name) {
  return setting(name) != nullptr;
}

}  // namespace forkjoin::harness

forkjoin::Random::Random() : state_(++harness::random_stream) {
  state_ = bits();
}
