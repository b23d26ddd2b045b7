// The file in which the profiler's part of a program (harness/profiler) leaves what it saw: a
// header, then its calls, samples and bursts, as they lie in memory. A place in the program's code
// is an address of its file, as binutils show it. 0 stands for a place in a shared library.
#pragma once

#include <array>
#include <cstdint>

namespace forkjoin {

constexpr const char* recording_name = "recording";

// With `perf stat`, its control channel is a pair of FIFOs in the working folder.
constexpr const char* counters_control_name = "counters-control";
constexpr const char* counters_reply_name = "counters-reply";

enum class ProfilerMode : std::uint8_t {
  time,      // Only the calls.
  sample,    // Each thread's call stack, at random times.
  step,      // Bursts of consecutive instructions, from random times on.
  simulate,  // One call under Callgrind.
  count,     // The calls under `perf stat`.
};

// The grader passes it in the variable FORKJOIN_PROFILE, as numbers in this order.
struct ProfilerSettings {
  ProfilerMode mode = ProfilerMode::time;
  double period = 0;    // The mean seconds between two samples or bursts of a thread.
  double seconds = 0;   // No call starts later than this after the first.
  double deadline = 0;  // A call that is still running then is cut short. 0: never.
  int warm_up_calls = 0;
  int most_calls = 0;
};

struct RecordingHeader {
  std::uint64_t calls = 0;
  std::uint64_t samples = 0;
  std::uint64_t bursts = 0;
  std::uint64_t load_address = 0;
  std::uint64_t is_cut_short = 0;
  double page_fault_seconds = 0;  // Of one.
  double bytes = 0;               // These two are the benchmark's own figures for one call.
  double flops = 0;
};

struct RecordedCall {
  double start = 0;
  double end = 0;
  double page_faults = 0;
  double threads_started = 0;
};

struct RecordedSample {
  double time = 0;
  float seconds = 0;  // Since the thread's last one.
  float cpu_seconds = 0;
  std::uint32_t call = 0;
  std::uint32_t thread = 0;                 // In the order of their starts. The main thread is 0.
  std::uint32_t place = 0;                  // The instruction that was next.
  std::array<std::uint32_t, 11> callers{};  // Return addresses in the program, the innermost first.
};

// An x86-64 instruction that was next, and the registers from rax to r15, by their encodings.
struct RecordedStep {
  std::uint64_t place = 0;
  std::array<std::uint64_t, 16> registers{};
};

struct RecordedBurst {
  std::uint32_t call = 0;
  std::uint32_t thread = 0;
  std::uint64_t length = 0;
  std::array<RecordedStep, 1200> steps{};
};

constexpr std::size_t most_recorded_calls = 2000;
constexpr std::size_t most_recorded_samples = 30'000;
constexpr std::size_t most_recorded_bursts = 48;

}  // namespace forkjoin
