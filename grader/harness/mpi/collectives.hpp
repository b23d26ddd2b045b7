// Collective calls: each rank enters its arguments in the shared state, where they are compared and
// counted, and none ends before all have begun.
#pragma once

#include "harness/mpi/buffers.hpp"
#include "harness/mpi/groups.hpp"
#include "harness/mpi/operations.hpp"

namespace forkjoin::mpi {

// The shape of the messages that a call is counted as.
enum class Pattern : std::uint8_t { one_tree, two_trees, all_pairs, neighbours };

struct Collective {
  SharedGroup group;
  Pattern pattern = Pattern::two_trees;
  CollectiveArguments share;
  std::int64_t counted_bytes = -1;  // This rank's part. By default, what it gives to the others.
  std::vector<Buffer> sent;         // The memory that this rank's call reads, and writes.
  std::vector<Buffer> received;
  Blocks arrays;  // Of counts, displacements and datatypes, which MPI may read until the end.
  std::vector<int> sources;  // Of a neighbourhood collective, with one entry for each edge.
  std::vector<int> destinations;
};

// A buffer with a part for each rank or neighbour: `count` elements each, side by side.
struct Parts {
  const void* buffer;
  int count;
  MPI_Datatype type;
  const int* counts = nullptr;  // For the calls whose names end in v or w.
  const int* starts = nullptr;  // In elements, or with `types` in bytes.
  const MPI_Datatype* types = nullptr;
  const MPI_Aint* wide_starts = nullptr;  // Instead of `starts`.
};

// The arguments that all reductions have.
struct Reduction {
  const void* sent;
  const void* received;
  int count;
  MPI_Datatype type;
  MPI_Op operation;
};

// Of a call that moves no data, such as a barrier.
Collective without_data(MPI_Comm comm);
Collective broadcast(Buffer data, int root, MPI_Comm comm);
Collective scatter(Parts sent, Buffer received, int root, MPI_Comm comm);
Collective gather(Buffer sent, Parts received, int root, MPI_Comm comm);
Collective allgather(Buffer sent, Parts received, MPI_Comm comm);
Collective alltoall(Parts sent, Parts received, MPI_Comm comm);
Collective reduce(Reduction data, int root, MPI_Comm comm);
Collective allreduce(Reduction data, MPI_Comm comm);
Collective exclusive_scan(Reduction data, MPI_Comm comm);
// Each rank gets `data.count` elements, or else counts[rank].
Collective reduce_scatter(Reduction data, const int* counts, MPI_Comm comm);
Collective neighbour_allgather(Buffer sent, Parts received, MPI_Comm comm);
Collective neighbour_alltoall(Parts sent, Parts received, MPI_Comm comm);

// For a nonblocking call. Ends the run if a buffer is not valid, or if the arguments differ from
// those of a rank that came earlier.
std::unique_ptr<Operation> join(Collective collective);

// The same, and waits for all the others. MPI's own call cannot deadlock after this.
void run_collective(Collective collective);

}  // namespace forkjoin::mpi
