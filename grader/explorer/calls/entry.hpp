// What the functions that stand in for the libraries' share.
#pragma once

#include <ctime>
#include <unordered_map>

#include "explorer/execution.hpp"

// The first statement of each.
#define FORKJOIN_ENTER const forkjoin::explorer::Entry entry(__builtin_return_address(0))

namespace forkjoin::explorer {

// The explorer's record of a mutex or the like. The object itself is not written.
template <typename State>
State& state_of(const volatile void* object) {
  static std::unordered_map<const volatile void*, State>* states = nullptr;
  if (states == nullptr) {
    states = new std::unordered_map<const volatile void*, State>;
  }
  return (*states)[object];
}

// Null is no limit.
inline Time time_of(const timespec* time) {
  if (time == nullptr || time->tv_sec >= never / 2 / one_second) {
    return never;
  }
  return time->tv_sec < 0 ? 0 : (time->tv_sec * one_second) + time->tv_nsec;
}

inline Time deadline_after(const timespec* duration) {
  const Time time = time_of(duration);
  return time == never ? never : execution->now + time;
}

}  // namespace forkjoin::explorer
