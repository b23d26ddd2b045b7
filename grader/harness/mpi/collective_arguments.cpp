// For each collective call, who gives how many bytes to whom. Arguments that MPI ignores on a rank
// may be garbage there, and are not read.
#include <algorithm>

#include "harness/mpi/collectives.hpp"
#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {
namespace {

using Amounts = std::array<std::int64_t, most_ranks>;

std::int64_t part_of(const Parts& parts, int rank) {
  return bytes_of(parts.counts != nullptr ? parts.counts[rank] : parts.count, parts.type);
}

Amounts all_parts(const Parts& parts, const Group& group) {
  Amounts amounts{};
  for (int rank = 0; rank < group.size(); ++rank) {
    amounts.at(rank) = part_of(parts, rank);
  }
  return amounts;
}

Collective rooted(int root, MPI_Comm comm) {
  Collective call{group_of(comm), Pattern::one_tree, {.root = root}};
  if (root < 0 || root >= call.group->size()) {
    PMPI_Comm_call_errhandler(comm, MPI_ERR_ROOT);
  }
  return call;
}

// Operations of the student's own have other numbers on each rank, and are not compared.
Collective with_operation(Collective call, MPI_Op operation) {
  const int number = PMPI_Op_c2f(operation);
  call.share.operation = number <= PMPI_Op_c2f(MPI_NO_OP) ? number : -1;
  return call;
}

}  // namespace

Collective without_data(MPI_Comm comm) {
  return {group_of(comm)};
}

Collective scatter(Parts sent, Parts received, int root, MPI_Comm comm) {
  Collective call = rooted(root, comm);
  if (call.group->rank == root) {
    call.share.gives = all_parts(sent, *call.group);
  }
  call.share.takes.at(root) =
      received.buffer == MPI_IN_PLACE ? call.share.gives.at(root) : part_of(received, root);
  return call;
}

Collective gather(Parts sent, Parts received, int root, MPI_Comm comm) {
  Collective call = scatter(received, sent, root, comm);
  std::swap(call.share.gives, call.share.takes);
  return call;
}

Collective broadcast(Parts data, int root, MPI_Comm comm) {
  return scatter(data, data, root, comm);
}

Collective allgather(Parts sent, Parts received, MPI_Comm comm) {
  Collective call{group_of(comm)};
  call.share.takes = all_parts(received, *call.group);
  std::fill_n(call.share.gives.begin(), call.group->size(),
              part_of(sent.buffer == MPI_IN_PLACE ? received : sent, call.group->rank));
  return call;
}

Collective alltoall(Parts sent, Parts received, MPI_Comm comm) {
  Collective call{group_of(comm), Pattern::all_pairs};
  call.share.takes = all_parts(received, *call.group);
  call.share.gives = all_parts(sent.buffer == MPI_IN_PLACE ? received : sent, *call.group);
  return call;
}

Collective reduce(Parts data, MPI_Op operation, int root, MPI_Comm comm) {
  return with_operation(gather(data, data, root, comm), operation);
}

Collective allreduce(Parts data, MPI_Op operation, MPI_Comm comm) {
  Collective call = with_operation(allgather(data, data, comm), operation);
  call.counted_bytes = call.group->rank == 0 ? 0 : 2 * part_of(data, 0);
  return call;
}

Collective reduce_scatter(Parts data, MPI_Op operation, MPI_Comm comm) {
  Collective call = with_operation(allgather({MPI_IN_PLACE}, data, comm), operation);
  std::swap(call.share.gives, call.share.takes);
  return call;
}

}  // namespace forkjoin::mpi
