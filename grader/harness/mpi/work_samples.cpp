// A rank may compute for only microseconds, which is far less than the tick of the CPU-time timers.
// So this is a high-resolution timer that runs only between MPI calls. Its period starts short and
// doubles after every 64 samples, and a sample's weight is its period.
#include "harness/mpi/work_samples.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <span>
#include <utility>

extern "C" {
[[gnu::weak]] int omp_get_level();
extern const char __executable_start;
extern const char etext;
}

namespace forkjoin::mpi {
namespace {

struct StackSample {
  long period;
  bool is_in_parallel_region;
  int depth;
  std::array<void*, 32> frames;
};

constexpr int frames_of_the_handler = 2;
constexpr std::size_t samples_for_each_period = 64;

struct Sampler {
  timer_t timer{};
  timespec left{};
  std::atomic<bool> is_running = false;
  std::atomic<bool> is_in_answer = false;  // Not while the timer is being set.
  std::size_t count = 0;
  std::array<StackSample, 15 * samples_for_each_period> samples{};

  long period() const { return 20'000L << (count / samples_for_each_period); }
};

Sampler* sampler = nullptr;

timespec set_sample_timer(timespec delay) {
  const itimerspec once = {.it_interval = {}, .it_value = delay};
  itimerspec before{};
  timer_settime(sampler->timer, 0, &once, &before);
  return before.it_value;
}

void take_sample(int /*signal*/) {
  if (sampler == nullptr || !sampler->is_running || sampler->count == sampler->samples.size()) {
    return;
  }
  const int saved = errno;
  const long period = sampler->period();
  if (sampler->is_in_answer) {
    StackSample& sample = sampler->samples.at(sampler->count++);
    sample.period = period;
    sample.is_in_parallel_region = omp_get_level != nullptr && omp_get_level() > 0;
    sample.depth = backtrace(sample.frames.data(), static_cast<int>(sample.frames.size()));
  }
  set_sample_timer({.tv_sec = 0, .tv_nsec = period});
  errno = saved;
}

}  // namespace

void begin_sampling() {
  std::array<void*, 1> frame{};
  backtrace(frame.data(), 1);  // Its first call loads a library, which a handler must not do.
  struct sigaction action = {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = take_sample;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGRTMIN + 4;
  event._sigev_un._tid = gettid();
  timer_t timer{};
  if (sigaction(event.sigev_signo, &action, nullptr) == 0 &&
      timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) {
    sampler = new Sampler{.timer = timer};
  }
}

void resume_sampling() {
  if (sampler != nullptr) {
    sampler->is_running = true;
    set_sample_timer(sampler->left.tv_nsec > 0
                         ? sampler->left
                         : timespec{.tv_sec = 0, .tv_nsec = sampler->period()});
    sampler->is_in_answer = true;
  }
}

void pause_sampling() {
  if (sampler != nullptr) {
    sampler->is_in_answer = false;
    sampler->is_running = false;
    sampler->left = set_sample_timer({});
  }
}

std::vector<std::string> end_sampling() {
  std::vector<std::string> texts;
  if (sampler == nullptr) {
    return texts;
  }
  pause_sampling();
  timer_delete(sampler->timer);
  for (const StackSample& sample : std::span(sampler->samples).first(sampler->count)) {
    std::string text =
        "x " + std::to_string(sample.period) + (sample.is_in_parallel_region ? " 1" : " 0");
    for (int frame = frames_of_the_handler; frame < sample.depth; ++frame) {
      const auto address = reinterpret_cast<std::uintptr_t>(sample.frames.at(frame));
      if (address > reinterpret_cast<std::uintptr_t>(&__executable_start) &&
          address < reinterpret_cast<std::uintptr_t>(&etext)) {
        // A return address is that of the instruction after the call.
        text += " " + std::to_string(address - (frame > frames_of_the_handler ? 1 : 0));
      }
    }
    texts.push_back(std::move(text));
  }
  delete std::exchange(sampler, nullptr);
  return texts;
}

}  // namespace forkjoin::mpi
