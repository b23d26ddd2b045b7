// What the profiler's files share. Signal handlers use all of it.
#pragma once

#include <ucontext.h>

#include <atomic>

#include "support/recording.hpp"

namespace forkjoin::profiler {

struct Recorder {
  ProfilerSettings settings;
  RecordingHeader header;
  std::uintptr_t code_start = 0;  // Of the program itself, without shared libraries.
  std::uintptr_t code_end = 0;

  std::atomic<bool> is_in_call = false;  // And that call is recorded.
  std::atomic<std::uint32_t> call = 0;
  std::atomic<double> first_start = 0;
  std::atomic<std::uint32_t> threads_started = 0;

  // Places are handed out by the counters, which may pass the capacities.
  std::atomic<std::size_t> sample_count = 0;
  std::atomic<std::size_t> burst_count = 0;
  RecordedSample* samples = nullptr;
  RecordedBurst* bursts = nullptr;

  std::uint32_t place_of(std::uintptr_t address) const {
    return address >= code_start && address < code_end ? address - header.load_address : 0;
  }
};

inline constinit Recorder recorder;

// calls.cpp. Saves what there is, in the middle of a call, and ends the process. It returns if the
// call has just ended.
void cut_short();

// ticks.cpp. From now on this thread, and each new one, is interrupted at random times.
void start_ticks();
void schedule_tick();

// stepping.cpp. If this returns true, the burst's end schedules the next tick.
bool start_burst(ucontext_t& context, std::uint32_t thread);
void prepare_stepping();

// outside_tools.cpp. Tells Callgrind or perf that a recorded call starts or ends.
void switch_tool(bool on);

}  // namespace forkjoin::profiler
