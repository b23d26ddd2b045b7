// The parts of a mutex that a condition variable needs. Call these within an Entry.
#pragma once

#include <pthread.h>

namespace forkjoin::explorer {

// Fails unless the current thread holds it.
void unlock_for_wait(pthread_mutex_t* mutex);

bool is_unlocked(const pthread_mutex_t* mutex);

// It must be unlocked.
void relock_after_wait(pthread_mutex_t* mutex);

}  // namespace forkjoin::explorer
