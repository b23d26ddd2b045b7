// Turns the spinning of LLVM's libomp into sleeping.
#pragma once

namespace forkjoin::harness {

// Wakes the threads that wait inside libomp, so that each tests its condition again.
void wake_waiting_threads();

}  // namespace forkjoin::harness
