// Finds threads that can outlive the mutex, the queue or the condition variable that they use.
#pragma once

#include "checks/finding.hpp"
#include "course/answer.hpp"

namespace forkjoin {

struct OutlivingThreads {
  std::string advice;
  Place declaration;         // Of the threads.
  std::vector<Place> lines;  // Those to which a tool would charge the destruction.
};

// From the source alone, so it says nothing of whether a run went wrong.
std::vector<OutlivingThreads> find_outliving_threads(const Answer& answer);

}  // namespace forkjoin
