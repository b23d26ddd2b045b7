// Checks the accesses of the host's code against the device's memory and the work in its streams.
#pragma once

#include <atomic>

#include "gpusim/runtime/regions.hpp"
#include "gpusim/runtime/streams.hpp"

namespace gpusim {

// Ordinary memory of the host that a copy or a host function writes. It has no shadow.
class UnawaitedWrites {
 public:
  void add(Address start, std::size_t bytes, Unit unit, const Site* site);
  void check(Address address, std::size_t bytes, Use use, const Clock& clock, Unit own);
  bool may_have_any() const { return has_any_.load(std::memory_order_relaxed); }

 private:
  struct Range {
    Address start = 0;
    Address end = 0;
    Unit unit = 0;
    const Site* site = nullptr;
  };

  std::vector<Range> ranges_;
  std::atomic<bool> has_any_ = false;
};

// One call of a function that was given to cudaLaunchHostFunc.
struct HostFunctionCall {
  Unit unit = 0;
  Clock clock;
  Address stack_top = 0;
  bool has_signalled = false;  // Through a lock or an atomic variable, which the host may await.
};

inline thread_local HostFunctionCall* running_host_function = nullptr;

// The running code makes an operation with which it could tell another thread that it got here.
inline void note_host_signal() {
  if (running_host_function != nullptr) {
    running_host_function->has_signalled = true;
  }
}

// Runs it at once, as the next work of the stream. The host does not count as having waited.
void run_host_function(CUstream_st& stream, void (*function)(void*), void* argument);

void check_host_access(Address address, std::size_t bytes, Use use);

// On a GPU, the name of a device variable in the host's code is not the variable's address.
void reject_variable_as_pointer(Address address);

}  // namespace gpusim
