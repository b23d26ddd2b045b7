// Keeps threads from slowing each other down, in a test that only asks how the work is divided.
#pragma once

namespace forkjoin::harness {

// From now on, this thread and those that it starts share one core. While the object lives, each
// new thread may also finish before the next one starts.
class UncontendedThreads {
 public:
  UncontendedThreads();
  UncontendedThreads(const UncontendedThreads&) = delete;
  UncontendedThreads& operator=(const UncontendedThreads&) = delete;
  ~UncontendedThreads();
};

}  // namespace forkjoin::harness
