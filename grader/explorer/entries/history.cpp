// The order of the calls in a History (<forkjoin/linearizability.hpp>).
//
// One call precedes another if it returned before the other began. A call is taken to begin at its
// first step, since nothing that it does earlier can be noticed. C++ gives "before" no meaning
// unless threads synchronise: an acquire load may miss a store that has long been made. So once any
// load of an execution has read a stale value, a call precedes only those that it happens before.
#include "explorer/calls/entry.hpp"
#include "explorer/trace.hpp"
#include "harness/explorer.hpp"

namespace forkjoin::explorer {
namespace {

struct CallSpan {
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;
  View at_start;
  Epoch at_end;
};

CallSpan& span_of(const void* call) {
  return state_of<CallSpan>(call);
}

}  // namespace

void begin_call(const void* call, const char* name) {
  FORKJOIN_ENTER;
  CallSpan& span = span_of(call);
  span = {.first_step = ++execution->ending.steps, .at_start = current->view};
  current->call_start = &span.first_step;
  if (execution->terms.is_traced) {
    add_event(name, false);
  }
}

void end_call(const void* call, std::string (*show_result)(const void* call)) {
  FORKJOIN_ENTER;
  CallSpan& span = span_of(call);
  current->call_start = nullptr;
  span.last_step = ++execution->ending.steps;
  current->view.advance(current->id);
  span.at_end = current->now();
  if (execution->terms.is_traced) {
    add_event("returns " + show_result(call), false);
  }
}

bool call_precedes(const void* first, const void* second) {
  const OnSide unobserved(Side::execution);
  const CallSpan& earlier = span_of(first);
  const CallSpan& later = span_of(second);
  return earlier.last_step < later.first_step &&
         (!execution->has_read_stale_value || later.at_start.follows(earlier.at_end));
}

void run_unobserved(void (*work)(void*), void* argument) {
  const OnSide unobserved(Side::execution);
  work(argument);
}

}  // namespace forkjoin::explorer
