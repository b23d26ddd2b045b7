// Tests for MPI code. Every rank runs test.cpp, and draws the same numbers from its Randoms.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>

namespace forkjoin::mpi {

// What all ranks together spent on one call. docs/mpi.md says how each is counted.
struct Cost {
  std::size_t messages = 0;
  std::size_t bytes = 0;
  std::size_t rounds = 0;
  std::size_t distance =
      0;  // The most by which two partners' ranks differ, collective calls aside.
};

struct Team {
  MPI_Comm comm = MPI_COMM_NULL;  // Never MPI_COMM_WORLD.
  int rank = 0;
  int size = 0;

  // Every rank of the team calls this round each call of the student's code. It returns once all
  // have returned and have left no request or message behind. Assert after it, not inside it.
  Cost call(const std::function<void()>& work) const;
};

// Runs `test` on the ranks of a team of 1, then of 2, and so on up to 8. It stops after a team in
// which an assertion failed on any rank.
void on_teams(const std::function<void(const Team&)>& test);

// Returns once every other rank of the team is waiting: for a callback that is to be slow, or a
// message that is to come last. Of several ranks that call it, the lowest goes on first.
void let_ranks_settle();

// MPI_PROC_NULL as the student's code knows it, for a test that passes it as an argument. In one
// build of the answer, it has another value than in the tests.
int null_rank();

}  // namespace forkjoin::mpi
