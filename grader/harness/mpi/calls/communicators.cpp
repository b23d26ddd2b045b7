// Stands in for the calls that start and end MPI, and those that make and ask communicators.
#include <algorithm>

#include "harness/mpi/calls/unfollowed.hpp"
#include "harness/mpi/collectives.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/whole_program.hpp"

using namespace forkjoin::mpi;

namespace {

[[noreturn]] void refuse_start_or_end() {
  refuse_call(
      "crash", "belongs to main(), which the tests supply",
      "A program starts and ends MPI once. Your function is called in between, many times.");
}

int start(Call call) {
  if (!self().is_whole_program()) {
    const FollowedCall following(call);
    refuse_start_or_end();
  }
  initialise(call);
  return MPI_SUCCESS;
}

int derive(MPI_Comm parent, const MPI_Comm* made, const std::function<void()>& make) {
  run_collective(without_data(parent));
  make();
  adopt(*made, *group_of(parent));
  return MPI_SUCCESS;
}

}  // namespace

void forkjoin::mpi::refuse_unfollowed(const char* name, void* site) {
  const FollowedCall following({name, site});
  refuse_call("inconclusive", "is beyond what the grader can follow",
              "Your code may well be right. docs/mpi.md lists the calls that can be graded.");
}

int MPI_Init(int* /*argc*/, char*** /*argv*/) {
  return start({__func__, __builtin_return_address(0)});
}

int MPI_Init_thread(int* /*argc*/, char*** /*argv*/, int required, int* provided) {
  *provided = std::min<int>(required, MPI_THREAD_SERIALIZED);
  return start({__func__, __builtin_return_address(0)});
}

// Open MPI's C++ bindings ask this as they are loaded, before the harness has started MPI.
int MPI_Initialized(int* flag) {
  PMPI_Initialized(flag);
  *flag = self().phase == Phase::uninitialised ? 0 : *flag;
  return MPI_SUCCESS;
}

int MPI_Finalize() {
  FOLLOW_CALL();
  if (!self().is_whole_program()) {
    refuse_start_or_end();
  }
  finalise();
  return MPI_SUCCESS;
}

int MPI_Finalized(int* flag) {
  *flag = self().phase == Phase::finalised ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Abort(MPI_Comm /*comm*/, int code) {
  FOLLOW_CALL();
  if (self().is_whole_program()) {
    abort_job(code);
  }
  refuse_call("crash", "is called, with code " + std::to_string(code),
              "The header says which inputs must work.");
}

int MPI_Comm_rank(MPI_Comm comm, int* rank) {
  FOLLOW_CALL();
  *rank = group_of(comm)->rank;
  return MPI_SUCCESS;
}

int MPI_Comm_size(MPI_Comm comm, int* size) {
  FOLLOW_CALL();
  *size = group_of(comm)->size();
  return MPI_SUCCESS;
}

int MPI_Comm_free(MPI_Comm* comm) {
  FOLLOW_CALL();
  if (*comm == team_communicators.at(self().team_size)) {
    refuse_call("memory-error", "is given the caller's communicator", "Free only those you made.");
  }
  forget(*comm);
  return PMPI_Comm_free(comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made, [&] { PMPI_Comm_dup(comm, made); });
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made, [&] { PMPI_Comm_split(comm, colour, key, made); });
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made, [&] { PMPI_Comm_split_type(comm, type, key, info, made); });
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made, [&] { PMPI_Comm_create(comm, group, made); });
}

int MPI_Cart_create(MPI_Comm comm, int dimensions, const int* lengths, const int* periodic,
                    int reorder, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made,
                [&] { PMPI_Cart_create(comm, dimensions, lengths, periodic, reorder, made); });
}

int MPI_Cart_sub(MPI_Comm comm, const int* kept, MPI_Comm* made) {
  FOLLOW_CALL();
  return derive(comm, made, [&] { PMPI_Cart_sub(comm, kept, made); });
}
