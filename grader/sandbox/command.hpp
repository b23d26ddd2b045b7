// What to run, within which limits, and how it ended.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

constexpr std::uint64_t megabyte = 1 << 20;

// Each limit covers the whole process tree.
struct Limits {
  double seconds = 60;  // Time spent waiting for a core is not counted.
  std::uint64_t memory_bytes = 2048 * megabyte;
  std::uint64_t output_bytes = 4 * megabyte;
  std::uint64_t file_bytes = 64 * megabyte;
  int tasks = 512;  // Processes and threads.
};

// The layers of confinement. A layer that is asked for and cannot be applied fails the run.
struct Isolation {
  bool landlock = false;    // Only the listed files can be opened.
  bool seccomp = false;     // No sockets, no signals to others, no leaving the process group.
  bool namespaces = false;  // A network and System V IPC of its own.
  bool drop_root = false;   // Runs as the user `nobody`.

  bool operator==(const Isolation&) const = default;
};

struct Command {
  Strings arguments;    // The first is the program's full path.
  Strings environment;  // NAME=value. Nothing is inherited.
  // A trusted tool, such as a debugger, that is to start the program: its arguments, which the
  // program's follow. Landlock and seccomp confine only the program.
  Strings starter;
  fs::path folder;  // The working folder: the only one that a confined command can write.
  Paths readable;
  Paths devices;          // Device files that it may write. A driver also gets local sockets.
  bool loopback = false;  // It may use IP sockets. Only `namespaces` keeps those to itself.
  Isolation isolation;
  Limits limits;
  std::vector<int> cores;        // Empty: any.
  bool fixed_addresses = false;  // Turns address randomisation off, where that is allowed.
  bool side_channel = false;     // It gets a third pipe to the grader, as descriptor 3.
};

enum class Ending : std::uint8_t {
  exited,
  signalled,
  out_of_time,
  starved,  // The machine was too busy to give it its time.
  too_much_memory,
  too_much_output,
  too_much_on_disk,
  too_many_tasks,
  not_started,
};

struct Outcome {
  Ending ending = Ending::not_started;
  int code = 0;  // The exit code or the signal.
  std::string output;
  std::string errors;
  std::string side_channel;  // What it wrote to descriptor 3.
  double wall_seconds = 0;

  bool succeeded() const { return ending == Ending::exited && code == 0; }
};

}  // namespace forkjoin
