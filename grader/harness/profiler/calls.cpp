// The profiler's part of a program. It is told when each call begins and ends, records the calls in
// the mode that the grader chose, and ends the process when it has enough. It needs no privilege:
// Docker and most distributions refuse perf_event_open to an ordinary user.
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "harness/channel.hpp"
#include "harness/profiler/hooks.hpp"
#include "harness/profiler/recorder.hpp"
#include "harness/tasks.hpp"

namespace forkjoin::profiler {
namespace {

// Of the capacity, so that the last call's bursts usually fit too.
constexpr std::size_t enough_bursts = most_recorded_bursts * 2 / 3;

std::array<RecordedCall, most_recorded_calls> calls;
int calls_begun = 0;

template <typename Record>
Record* allocate(std::size_t count, int flags) {
  void* memory = mmap(nullptr, count * sizeof(Record), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (memory == MAP_FAILED) {
    harness::die("grader-error", "the profiler has no memory");
  }
  return static_cast<Record*>(memory);
}

double page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_minflt);
}

// The first write to a new page, and its release.
double time_page_fault() {
  constexpr std::size_t pages = 128;
  const auto page_size = static_cast<std::size_t>(getpagesize());
  double fastest = 1;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const double start = harness::seconds_now();
    char* memory = allocate<char>(pages * page_size, 0);
    for (std::size_t page = 0; page < pages; ++page) {
      static_cast<volatile char*>(memory)[page * page_size] = 1;
    }
    munmap(memory, pages * page_size);
    fastest = std::min(fastest, (harness::seconds_now() - start) / pages);
  }
  return fastest;
}

// The first object is the program.
int find_code(dl_phdr_info* object, std::size_t /*size*/, void* /*unused*/) {
  recorder.header.load_address = object->dlpi_addr;
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const auto& segment = object->dlpi_phdr[i];
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
      recorder.code_start = object->dlpi_addr + segment.p_vaddr;
      recorder.code_end = recorder.code_start + segment.p_memsz;
    }
  }
  return 1;
}

void save() {
  RecordingHeader& header = recorder.header;
  header.calls = recorder.call;
  header.samples = std::min(recorder.sample_count.load(), most_recorded_samples);
  header.bursts = std::min(recorder.burst_count.load(), most_recorded_bursts);
  const int file = open(recording_name, O_WRONLY | O_CREAT | O_TRUNC, 0644);
  const auto put = [&](const auto* records, std::size_t count) {
    const auto bytes = static_cast<ssize_t>(count * sizeof *records);
    return bytes == 0 || write(file, records, bytes) == bytes;
  };
  if (!put(&header, 1) || !put(calls.data(), header.calls) ||
      !put(recorder.samples, header.samples) || !put(recorder.bursts, header.bursts)) {
    harness::die("grader-error", "the profile could not be saved");
  }
  close(file);
}

[[noreturn]] void save_and_exit() {
  save();
  harness::finish();
  _exit(0);
}

// Returns false if no call was being recorded.
bool close_call() {
  const double now = harness::seconds_now();
  if (!recorder.is_in_call.exchange(false)) {
    return false;
  }
  switch_tool(false);
  RecordedCall& call = calls.at(recorder.call++);
  call.end = now;
  call.page_faults += page_faults();
  call.threads_started += recorder.threads_started;
  return true;
}

// After the watchdog's thread has started, which is not to be sampled.
[[gnu::constructor(104)]] void start() {
  const char* text = harness::setting("FORKJOIN_PROFILE");
  ProfilerSettings& settings = recorder.settings;
  int mode = 0;
  std::istringstream(text == nullptr ? "" : text) >> mode >> settings.period >> settings.seconds >>
      settings.deadline >> settings.warm_up_calls >> settings.most_calls;
  settings.mode = static_cast<ProfilerMode>(mode);
  dl_iterate_phdr(find_code, nullptr);
  if (settings.mode == ProfilerMode::time) {
    recorder.header.page_fault_seconds = time_page_fault();
  } else if (settings.mode == ProfilerMode::sample) {
    recorder.samples = allocate<RecordedSample>(most_recorded_samples, MAP_POPULATE);
  } else if (settings.mode == ProfilerMode::step) {
    recorder.bursts = allocate<RecordedBurst>(most_recorded_bursts, 0);
    prepare_stepping();
  }
  if (settings.period > 0) {
    start_ticks();
  }
  if (harness::program_input() != nullptr) {  // The rest of the process is the only call.
    settings.warm_up_calls = 0;
    forkjoin_profile_begin();
  }
  // For a whole program, and for tests that end before the profiler has enough.
  std::atexit([] {
    close_call();
    save();
  });
}

}  // namespace

void cut_short() {
  if (close_call()) {
    recorder.header.is_cut_short = 1;
    save_and_exit();
  }
}

}  // namespace forkjoin::profiler

extern "C" {

void forkjoin_profile_begin() {
  using namespace forkjoin::profiler;
  if (calls_begun++ < recorder.settings.warm_up_calls) {
    return;
  }
  switch_tool(true);
  forkjoin::RecordedCall& call = calls.at(recorder.call);
  call.page_faults = -page_faults();
  call.threads_started = -static_cast<double>(recorder.threads_started);
  call.start = forkjoin::harness::seconds_now();
  recorder.first_start = calls[0].start;
  recorder.is_in_call = true;
}

void forkjoin_profile_end() {
  using namespace forkjoin::profiler;
  if (calls_begun <= recorder.settings.warm_up_calls) {
    return;
  }
  if (!close_call()) {
    while (true) {  // Another thread has cut the call short, and is ending the process.
      pause();
    }
  }
  const forkjoin::ProfilerSettings& settings = recorder.settings;
  if (recorder.call >= std::min<std::size_t>(settings.most_calls, calls.size()) ||
      forkjoin::harness::seconds_now() - recorder.first_start > settings.seconds ||
      recorder.sample_count >= forkjoin::most_recorded_samples / 2 ||
      recorder.burst_count >= enough_bursts) {
    save_and_exit();
  }
}

void forkjoin_profile_work(double bytes, double flops) {
  forkjoin::profiler::recorder.header.bytes = bytes;
  forkjoin::profiler::recorder.header.flops = flops;
}

}  // extern "C"
