// The graded program's side of the result channel, and the settings that the grader passes in.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace forkjoin::harness {

// The first field is the record's kind. docs/architecture.md lists them.
void send(const std::vector<std::string>& fields);

// Reports a fault and ends the process.
[[noreturn]] void die(const char* verdict, const std::string& message,
                      const std::string& advice = "");

// Prints the calling thread's stack under a heading that the grader looks for.
void print_stack();

// Says that the run got to its end.
void finish();
bool has_finished();

// Makes the Randoms that follow depend on the seed and `name` alone.
void restart_random(const std::string& name);

// An environment variable as it was at the start; null if it was not set.
const char* setting(const char* name);
bool setting_is_on(const char* name);

// The file that holds the standard input of an answer that is a whole program; else null.
inline const char* program_input() {
  return setting("FORKJOIN_INPUT");
}

}  // namespace forkjoin::harness
