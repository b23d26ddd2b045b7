// Collective calls: each rank enters its arguments in the shared state, where they are compared and
// counted, and none ends before all have begun.
#pragma once

#include "harness/mpi/groups.hpp"
#include "harness/mpi/operations.hpp"

namespace forkjoin::mpi {

// The shape of the messages that a call is counted as.
enum class Pattern : std::uint8_t { one_tree, two_trees, all_pairs };

struct Collective {
  SharedGroup group;
  Pattern pattern = Pattern::two_trees;
  CollectiveArguments share;
  std::int64_t counted_bytes = -1;  // This rank's part. By default, what it gives to the others.
};

// A buffer with a part for each rank: `count` elements each, or else counts[rank].
struct Parts {
  const void* buffer;
  int count;
  MPI_Datatype type;
  const int* counts = nullptr;
};

// Of a call that moves no data, such as a barrier.
Collective without_data(MPI_Comm comm);
Collective broadcast(Parts data, int root, MPI_Comm comm);
Collective scatter(Parts sent, Parts received, int root, MPI_Comm comm);
Collective gather(Parts sent, Parts received, int root, MPI_Comm comm);
Collective allgather(Parts sent, Parts received, MPI_Comm comm);
Collective alltoall(Parts sent, Parts received, MPI_Comm comm);
Collective reduce(Parts data, MPI_Op operation, int root, MPI_Comm comm);
Collective allreduce(Parts data, MPI_Op operation, MPI_Comm comm);
Collective reduce_scatter(Parts data, MPI_Op operation, MPI_Comm comm);

// Ends the run if the arguments differ from those of a rank that came earlier.
std::unique_ptr<Operation> join(Collective collective);

// Joins, and waits for all the others. MPI's own call cannot deadlock after this.
void run_collective(Collective collective);

}  // namespace forkjoin::mpi
