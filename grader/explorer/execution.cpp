#include "explorer/execution.hpp"

#include <cstdlib>

#include "explorer/trace.hpp"

namespace forkjoin::explorer {

void see_everything(Thread& thread) {
  for (Thread& other : execution->threads) {
    thread.view.join_seen(other.view);
    if (!other.has_ended) {
      other.view.advance(other.id);
    }
  }
}

void end_execution() {
  side = Side::execution;
  execution->on_end();
  std::abort();
}

void fail(Failure failure) {
  execution->ending.failure = std::move(failure);
  end_execution();
}

void fail_here(const char* verdict, std::string message, std::string advice) {
  fail({verdict, std::move(message), std::move(advice), {mark_of(*current, "")}});
}

void cannot_follow(const std::string& feature) {
  fail_here("inconclusive", "the schedule explorer cannot follow " + feature);
}

}  // namespace forkjoin::explorer
