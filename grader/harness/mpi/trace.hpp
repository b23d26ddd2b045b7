// For `profile`: records what this rank does in one call of the answer, or in a whole program.
// profile/mpi/trace.cpp reads the record. Outside a trace, these functions do nothing.
#pragma once

#include <string_view>

#include "harness/mpi/groups.hpp"

namespace forkjoin::mpi {

// A letter for each pass: `t` to time the work, `s` to sample it too, and `p` to count its threads.
// The first two run OpenMP on one thread. Empty unless the run is for a profile.
std::string_view trace_plan();

// Of the next trace. Without one, begin_trace() does nothing.
void set_trace_pass(char pass);
void begin_trace();
void end_trace();

// Around each outermost MPI call.
void pause_work();
void resume_work();

// Of the send that was traced last.
TracedSend latest_traced_send();

void trace_send(int to, std::int64_t bytes);
void trace_end_of_send(const TracedSend& send);
void trace_receive(const Message& message);
void trace_probe(const Message& message);
void trace_failed_poll();

// This rank's part of what a collective call is counted as.
struct CollectiveCost {
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
  int rounds = 0;
};

// Returns the time at which this rank joins.
double trace_join(const Group& group, const CollectiveArguments& share, const CollectiveCost& cost);
void trace_leave(const CollectiveCall& meeting);

// Whether a choice among messages is to follow the times at which they were sent.
bool chooses_earliest();

// Before such a choice. Returns once the other ranks have sent all that they can.
void await_earlier_messages();

}  // namespace forkjoin::mpi
