// Deferred cancellation: a thread that pthread_cancel has named ends in its next wait or sleep.
#pragma once

#include "explorer/execution.hpp"

namespace forkjoin::explorer {

// Call it outside an Entry, since it unwinds the program's stack.
void end_if_cancelled();

// Runs `wait` within an Entry. A cancellation ends it as a time-out would, with a result other than
// 0.
template <typename WaitFunction>
int cancellation_point(const void* pc, const WaitFunction& wait) {
  end_if_cancelled();
  int result = 0;
  {
    const Entry entry(pc);
    current->is_at_cancellation_point = true;
    result = wait();
    current->is_at_cancellation_point = false;
  }
  if (result != 0) {
    end_if_cancelled();
  }
  return result;
}

}  // namespace forkjoin::explorer
