// What the harness knows of a communicator: a name on which its ranks agree, and who they are.
#pragma once

#include <mpi.h>

#include <algorithm>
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

  // Of a member, given its number in the shared state.
  int rank_of(int member) const {
    return static_cast<int>(std::ranges::find(members, member) - members.begin());
  }
  int size() const { return static_cast<int>(members.size()); }
};

// A request can outlive its communicator.
using SharedGroup = std::shared_ptr<Group>;

// Ends the run if the student's code uses MPI_COMM_WORLD.
SharedGroup group_of(MPI_Comm comm);

// Their numbers in the shared state, by rank.
std::vector<int> members_of(MPI_Group group);

// Ends the run unless it is a rank of the group, or MPI_PROC_NULL.
void require_rank(int rank, const Group& group);

// The same ranks under a new name, after a collective call on `parent`.
Group derived_group(const Group& parent);

// For a communicator that was just made from `parent`, or MPI_COMM_NULL.
void adopt(MPI_Comm comm, const Group& parent);
void forget(MPI_Comm comm);

// By size. Each holds the lowest ranks of MPI_COMM_WORLD, and is MPI_COMM_NULL on the others.
inline std::array<MPI_Comm, most_ranks + 1> team_communicators;

}  // namespace forkjoin::mpi
