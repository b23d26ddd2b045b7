// For each collective call, who gives what to whom, and from and into which memory. Arguments that
// MPI ignores on a rank may be garbage there, and are not read.
#include <algorithm>
#include <span>

#include "harness/mpi/collectives.hpp"
#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {
namespace {

Amount amount_of(const Buffer& buffer) {
  if (buffer.count < 0) {
    PMPI_Comm_call_errhandler(self().alone, MPI_ERR_COUNT);
  }
  if (buffer.count == 0) {
    return {};
  }
  const auto map = type_map_of(buffer.type);
  return {buffer.count * map->size, map->signature};
}

Buffer part_of(const Parts& parts, int index) {
  Buffer part{parts.buffer, parts.counts != nullptr ? parts.counts[index] : parts.count,
              parts.types != nullptr ? parts.types[index] : parts.type};
  if (part.count <= 0) {
    return part;
  }
  if (parts.types != nullptr) {
    part.offset = parts.starts != nullptr ? parts.starts[index] : parts.wide_starts[index];
  } else {
    const std::int64_t start = parts.starts != nullptr ? parts.starts[index] : part.count * index;
    part.offset = start * type_map_of(part.type)->extent;
  }
  return part;
}

template <typename T>
void add_array(Collective& call, const T* array, std::size_t length) {
  if (array != nullptr && length > 0) {
    const auto bytes = std::as_bytes(std::span(array, length));
    call.arrays.push_back(block_at(bytes.data(), bytes.size()));
  }
}

void add_arrays(Collective& call, const Parts& parts, std::size_t length) {
  add_array(call, parts.counts, length);
  add_array(call, parts.starts, length);
  add_array(call, parts.types, length);
  add_array(call, parts.wide_starts, length);
}

void add_parts(Collective& call, const Parts& parts, Amounts& amounts,
               std::vector<Buffer>& buffers) {
  add_arrays(call, parts, call.group->size());
  for (int rank = 0; rank < call.group->size(); ++rank) {
    buffers.push_back(part_of(parts, rank));
    amounts.at(rank) = amount_of(buffers.back());
  }
}

Collective rooted(int root, MPI_Comm comm) {
  Collective call{group_of(comm), Pattern::one_tree, {.root = root}};
  if (root < 0 || root >= call.group->size()) {
    PMPI_Comm_call_errhandler(comm, MPI_ERR_ROOT);
  }
  return call;
}

[[noreturn]] void refuse_in_place() {
  refuse_call("crash", "is given MPI_IN_PLACE on a rank that is not the root",
              "Only the root may pass it. The other ranks pass their own buffers.");
}

Collective reversed(Collective call) {
  std::swap(call.share.gives, call.share.takes);
  std::swap(call.sent, call.received);
  return call;
}

// Operations of the student's own have other numbers on each rank, and are not compared.
Collective as_reduction(Collective call, const Reduction& data, bool has_result) {
  const int number = PMPI_Op_c2f(data.operation);
  call.share.operation = number <= PMPI_Op_c2f(MPI_NO_OP) ? number : -1;
  const bool is_in_place = data.sent == MPI_IN_PLACE;
  if (!is_in_place) {
    call.sent = {{data.sent, data.count, data.type}};
  }
  if (has_result || is_in_place) {
    call.received = {{data.received, data.count, data.type}};
  }
  return call;
}

Collective all_reduced(const Reduction& data, bool has_result, MPI_Comm comm) {
  Collective call{group_of(comm)};
  const Amount amount = amount_of({data.sent, data.count, data.type});
  std::fill_n(call.share.gives.begin(), call.group->size(), amount);
  call.share.takes = call.share.gives;
  call.counted_bytes = call.group->rank == 0 ? 0 : 2 * amount.bytes;
  return as_reduction(call, data, has_result);
}

// With the neighbours in the order of the buffers' parts. Some may be MPI_PROC_NULL.
Collective among_neighbours(MPI_Comm comm) {
  Collective call{group_of(comm), Pattern::neighbours};
  int topology = MPI_UNDEFINED;
  int sources = 0;
  int destinations = 0;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    int dimensions = 0;
    PMPI_Cartdim_get(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      int below = 0;
      int above = 0;
      PMPI_Cart_shift(comm, dimension, 1, &below, &above);
      call.sources.insert(call.sources.end(), {below, above});
    }
    call.destinations = call.sources;
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, call.group->rank, &sources);
    call.sources.resize(sources);
    PMPI_Graph_neighbors(comm, call.group->rank, sources, call.sources.data());
    call.destinations = call.sources;
  } else if (topology == MPI_DIST_GRAPH) {
    int is_weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &is_weighted);
    call.sources.resize(sources);
    call.destinations.resize(destinations);
    std::vector<int> weights(sources + destinations + 1);
    PMPI_Dist_graph_neighbors(comm, sources, call.sources.data(), weights.data(), destinations,
                              call.destinations.data(), weights.data());
  } else {
    refuse_call("crash", "is given a communicator that has no topology",
                "Make one with MPI_Cart_create or MPI_Dist_graph_create_adjacent.");
  }
  return call;
}

// Where two ranks share several edges, only the sum of their bytes is compared.
void add_edges(std::vector<int>& neighbours, const std::function<Buffer(int)>& part_at,
               Amounts& amounts, std::vector<Buffer>& buffers) {
  for (int edge = 0; const int neighbour : neighbours) {
    if (neighbour != MPI_PROC_NULL) {
      buffers.push_back(part_at(edge));
      const Amount amount = amount_of(buffers.back());
      Amount& sum = amounts.at(neighbour);
      sum = {sum.bytes + amount.bytes, sum.bytes == 0 || sum.signature == amount.signature
                                           ? amount.signature
                                           : unknown_signature};
    }
    ++edge;
  }
  std::erase(neighbours, MPI_PROC_NULL);
}

Collective exchange_with_neighbours(const std::function<Buffer(int)>& sent, const Parts& received,
                                    Collective call) {
  add_arrays(call, received, call.sources.size());
  add_edges(call.destinations, sent, call.share.gives, call.sent);
  add_edges(
      call.sources, [&](int edge) { return part_of(received, edge); }, call.share.takes,
      call.received);
  return call;
}

}  // namespace

Collective without_data(MPI_Comm comm) {
  return {group_of(comm)};
}

Collective broadcast(Buffer data, int root, MPI_Comm comm) {
  Collective call = rooted(root, comm);
  call.share.takes.at(root) = amount_of(data);
  if (call.group->rank == root) {
    std::fill_n(call.share.gives.begin(), call.group->size(), amount_of(data));
    call.sent = {data};
  } else {
    call.received = {data};
  }
  return call;
}

Collective scatter(Parts sent, Buffer received, int root, MPI_Comm comm) {
  Collective call = rooted(root, comm);
  if (call.group->rank == root) {
    add_parts(call, sent, call.share.gives, call.sent);
  }
  if (received.address != MPI_IN_PLACE) {
    call.share.takes.at(root) = amount_of(received);
    call.received = {received};
  } else if (call.group->rank == root) {
    call.share.takes.at(root) = call.share.gives.at(root);
  } else {
    refuse_in_place();
  }
  return call;
}

Collective gather(Buffer sent, Parts received, int root, MPI_Comm comm) {
  return reversed(scatter(received, sent, root, comm));
}

Collective allgather(Buffer sent, Parts received, MPI_Comm comm) {
  Collective call{group_of(comm)};
  add_parts(call, received, call.share.takes, call.received);
  const bool is_in_place = sent.address == MPI_IN_PLACE;
  std::fill_n(call.share.gives.begin(), call.group->size(),
              is_in_place ? call.share.takes.at(call.group->rank) : amount_of(sent));
  if (!is_in_place) {
    call.sent = {sent};
  }
  return call;
}

Collective alltoall(Parts sent, Parts received, MPI_Comm comm) {
  Collective call{group_of(comm), Pattern::all_pairs};
  add_parts(call, received, call.share.takes, call.received);
  if (sent.buffer == MPI_IN_PLACE) {
    call.share.gives = call.share.takes;
  } else {
    add_parts(call, sent, call.share.gives, call.sent);
  }
  return call;
}

Collective reduce(Reduction data, int root, MPI_Comm comm) {
  Collective call = reversed(broadcast({data.sent, data.count, data.type}, root, comm));
  call.sent.clear();
  call.received.clear();
  if (data.sent == MPI_IN_PLACE && call.group->rank != root) {
    refuse_in_place();
  }
  return as_reduction(call, data, call.group->rank == root);
}

Collective allreduce(Reduction data, MPI_Comm comm) {
  return all_reduced(data, true, comm);
}

Collective exclusive_scan(Reduction data, MPI_Comm comm) {
  return all_reduced(data, group_of(comm)->rank > 0, comm);
}

Collective reduce_scatter(Reduction data, const int* counts, MPI_Comm comm) {
  Collective call{group_of(comm)};
  const auto count_of = [&](int rank) { return counts != nullptr ? counts[rank] : data.count; };
  const Buffer own{data.received, count_of(call.group->rank), data.type};
  Reduction whole = data;
  whole.count = 0;
  for (int rank = 0; rank < call.group->size(); ++rank) {
    call.share.gives.at(rank) = amount_of({data.sent, count_of(rank), data.type});
    call.share.takes.at(rank) = amount_of(own);
    whole.count += count_of(rank);
  }
  call.received = {own};
  add_array(call, counts, call.group->size());
  return as_reduction(call, whole, false);
}

Collective neighbour_allgather(Buffer sent, Parts received, MPI_Comm comm) {
  return exchange_with_neighbours([&](int /*edge*/) { return sent; }, received,
                                  among_neighbours(comm));
}

Collective neighbour_alltoall(Parts sent, Parts received, MPI_Comm comm) {
  Collective call = among_neighbours(comm);
  add_arrays(call, sent, call.destinations.size());
  return exchange_with_neighbours([&](int edge) { return part_of(sent, edge); }, received, call);
}

}  // namespace forkjoin::mpi
