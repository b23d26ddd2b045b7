// This process as one rank of a run: its state, and how it reports a fault.
#pragma once

#include <mpi.h>

#include <set>
#include <string>
#include <vector>

#include "harness/mpi/annotations.hpp"
#include "harness/mpi/shared_state.hpp"

// Opens each function that stands in for one of MPI's.
#define FOLLOW_CALL() \
  const forkjoin::mpi::FollowedCall following({__func__, __builtin_return_address(0)})

// For macros that take a list of parameters in brackets.
#define UNBRACKET(...) __VA_ARGS__

namespace forkjoin::mpi {

// In a round, a rank can send one message and receive one.
struct Clock {
  int ready = 0;  // The round after which it has all that it has received so far.
  int last_send = 0;
  std::set<int> receives;
};

// A whole program passes through the last three.
enum class Phase : std::uint8_t { function_tests, uninitialised, running, finalised };

struct Rank {
  Phase phase = Phase::function_tests;
  int number = 0;
  int world_size = 0;
  int team_size = 0;
  int test = 0;                    // The line of the one that is running.
  MPI_Comm alone = MPI_COMM_NULL;  // This rank only, and hidden from the student's code.
  bool in_answer = false;          // Inside Team::call.
  std::atomic<bool> waiting = false;
  bool polling = false;   // MPI is to return at once if it has nothing to do, and not to sleep.
  Call call;              // The one that is in progress.
  Annotation annotation;  // Of that call.
  Clock clock;
  std::uint64_t blocks_of_polling = 0;  // Of the answer's code, in loops that only poll.

  bool is_whole_program() const { return phase != Phase::function_tests; }
  Ranks team() const { return only(team_size) - 1; }
  RankState& rank_state() const { return shared_state().rank_states.at(number); }
};

Rank& self();

// The tests run twice, with different choices wherever the standard leaves one to the library.
bool is_second_run();

// With no grader and no stand-ins for MPI's calls, as the program that `profile` keeps does.
bool runs_by_itself();

class FollowedCall {
 public:
  explicit FollowedCall(Call call);
  FollowedCall(const FollowedCall&) = delete;
  FollowedCall& operator=(const FollowedCall&) = delete;
  ~FollowedCall();

 private:
  // MPI may call the program back, as for a reduction, and the program may then call MPI.
  Call outer_call_;
  Annotation outer_annotation_;
};

bool this_thread_is_inside_mpi();

// The place on this thread's stack that is nearest to the top and not in a library.
Call innermost_own_call();

struct Fault {
  struct Place {
    Call call;
    std::string note;
  };
  const char* verdict;
  std::string message;
  std::string advice;
  std::vector<Place> places;
  std::vector<std::string> facts;  // Labels and texts, in turn.
};

// Ends the run. If several ranks call it, only the first is heard.
[[noreturn]] void stop(const Fault& fault);

// The same, for a fault of the call that is in progress. The message follows the function's name.
[[noreturn]] void refuse_call(const char* verdict, const std::string& message,
                              const std::string& advice);

// Names a line for the failure that the grader may find after the run.
void report_place(const Call& call, const std::string& note);

// Starts MPI, before any of the student's code runs.
void start_rank();

}  // namespace forkjoin::mpi
