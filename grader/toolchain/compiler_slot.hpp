// Limits how many compilers this process runs at once, since each needs much memory.
#pragma once

#include <semaphore.h>

#include <mutex>

#include "toolchain/machine.hpp"

namespace forkjoin {

// Holds one of the process's slots. There is one more than there are cores, so that an answer's
// three builds share two cores evenly, and the last does not run alone.
class CompilerSlot {
 public:
  explicit CompilerSlot(const Machine& machine) : slots_(shared_slots(machine)) {
    while (sem_wait(slots_) != 0) {
    }
  }
  CompilerSlot(const CompilerSlot&) = delete;
  CompilerSlot& operator=(const CompilerSlot&) = delete;
  ~CompilerSlot() { sem_post(slots_); }

 private:
  static sem_t* shared_slots(const Machine& machine) {
    static sem_t slots;
    static std::once_flag created;
    std::call_once(created, sem_init, &slots, 0, machine.cores().numbers.size() + 1);
    return &slots;
  }

  sem_t* slots_;
};

}  // namespace forkjoin
