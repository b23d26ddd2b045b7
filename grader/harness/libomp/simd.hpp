// Finds dependences between the iterations of an `omp simd` loop.
#pragma once

#include <cstdint>

namespace forkjoin::harness {

// One run of a loop. It must be a local variable of a function that calls the loop.
class SimdLoop {
 public:
  SimdLoop();
  SimdLoop(const SimdLoop&) = delete;
  SimdLoop& operator=(const SimdLoop&) = delete;
  ~SimdLoop();

  static SimdLoop& innermost();

  // Returns how many iterations, from the first, are to be searched.
  std::uint64_t plan_search(std::uint64_t iterations, std::uint64_t safelen);

  // Before each of those, and with false after the last.
  void next_iteration(bool is_searched);

 private:
  SimdLoop* outer_;
  bool searches_ = false;
};

// Whether this thread is in an iteration that is searched.
extern constinit thread_local bool is_searching_simd;

// `site` is the return address of the call that reports the access.
void note_simd_access(const void* address, bool writes, void* site);

}  // namespace forkjoin::harness
