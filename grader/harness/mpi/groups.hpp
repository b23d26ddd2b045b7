// What the harness knows of a communicator: a name on which its ranks agree, and who they are.
#pragma once

#include <mpi.h>

#include <memory>
#include <vector>

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

struct Group {
  std::uint64_t id = 0;
  std::vector<int> members;  // Their numbers in the shared state, by rank.
  Ranks all = 0;
  int rank = 0;
  std::uint64_t collective_calls = 0;  // The collective calls that this rank has made on it.

  int size() const { return static_cast<int>(members.size()); }
};

// A request can outlive its communicator.
using SharedGroup = std::shared_ptr<Group>;

// Ends the run if the student's code uses MPI_COMM_WORLD.
SharedGroup group_of(MPI_Comm comm);

// The same ranks under a new name, after a collective call on `parent`.
Group derived_group(const Group& parent);

// For a communicator that was just made from `parent`, or MPI_COMM_NULL.
void adopt(MPI_Comm comm, const Group& parent);
void forget(MPI_Comm comm);

// By size. Each holds the lowest ranks of MPI_COMM_WORLD, and is MPI_COMM_NULL on the others.
inline std::array<MPI_Comm, most_ranks + 1> team_communicators;

std::int64_t bytes_of(std::int64_t count, MPI_Datatype type);

}  // namespace forkjoin::mpi
