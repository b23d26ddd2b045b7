// Stands in for MPI's collective calls.
#include "harness/mpi/collectives.hpp"
#include "harness/mpi/rank.hpp"

using namespace forkjoin::mpi;

// The blocking and the nonblocking form of one call. Parameters and arguments come in brackets.
#define FOLLOW_COLLECTIVE(blocking, nonblocking, parameters, arguments, collective) \
  int blocking(UNBRACKET parameters) {                                              \
    FOLLOW_CALL();                                                                  \
    run_collective(collective);                                                     \
    return P##blocking(UNBRACKET arguments);                                        \
  }                                                                                 \
  int nonblocking(UNBRACKET parameters, MPI_Request* request) {                     \
    FOLLOW_CALL();                                                                  \
    std::unique_ptr<Operation> attendance = join(collective);                       \
    P##nonblocking(UNBRACKET arguments, &attendance->request);                      \
    return make_request(std::move(attendance), request);                            \
  }

FOLLOW_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, (MPI_Comm comm), (comm), without_data(comm))

FOLLOW_COLLECTIVE(MPI_Bcast, MPI_Ibcast,
                  (void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
                  (buffer, count, type, root, comm), broadcast({buffer, count, type}, root, comm))

FOLLOW_COLLECTIVE(MPI_Scatter, MPI_Iscatter,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, root, comm),
                  scatter({sent, send_count, send_type}, {received, receive_count, receive_type},
                          root, comm))

FOLLOW_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv,
                  (const void* sent, const int* send_counts, const int* send_starts,
                   MPI_Datatype send_type, void* received, int receive_count,
                   MPI_Datatype receive_type, int root, MPI_Comm comm),
                  (sent, send_counts, send_starts, send_type, received, receive_count, receive_type,
                   root, comm),
                  scatter({sent, 0, send_type, send_counts, send_starts},
                          {received, receive_count, receive_type}, root, comm))

FOLLOW_COLLECTIVE(MPI_Gather, MPI_Igather,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, root, comm),
                  gather({sent, send_count, send_type}, {received, receive_count, receive_type},
                         root, comm))

FOLLOW_COLLECTIVE(MPI_Gatherv, MPI_Igatherv,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
                   int root, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_counts, receive_starts,
                   receive_type, root, comm),
                  gather({sent, send_count, send_type},
                         {received, 0, receive_type, receive_counts, receive_starts}, root, comm))

FOLLOW_COLLECTIVE(MPI_Allgather, MPI_Iallgather,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  allgather({sent, send_count, send_type}, {received, receive_count, receive_type},
                            comm))

FOLLOW_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
                   MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_counts, receive_starts,
                   receive_type, comm),
                  allgather({sent, send_count, send_type},
                            {received, 0, receive_type, receive_counts, receive_starts}, comm))

FOLLOW_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  alltoall({sent, send_count, send_type}, {received, receive_count, receive_type},
                           comm))

FOLLOW_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv,
                  (const void* sent, const int* send_counts, const int* send_starts,
                   MPI_Datatype send_type, void* received, const int* receive_counts,
                   const int* receive_starts, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_counts, send_starts, send_type, received, receive_counts,
                   receive_starts, receive_type, comm),
                  alltoall({sent, 0, send_type, send_counts, send_starts},
                           {received, 0, receive_type, receive_counts, receive_starts}, comm))

FOLLOW_COLLECTIVE(
    MPI_Alltoallw, MPI_Ialltoallw,
    (const void* sent, const int* send_counts, const int* send_starts,
     const MPI_Datatype* send_types, void* received, const int* receive_counts,
     const int* receive_starts, const MPI_Datatype* receive_types, MPI_Comm comm),
    (sent, send_counts, send_starts, send_types, received, receive_counts, receive_starts,
     receive_types, comm),
    alltoall({sent, 0, MPI_DATATYPE_NULL, send_counts, send_starts, send_types},
             {received, 0, MPI_DATATYPE_NULL, receive_counts, receive_starts, receive_types}, comm))

FOLLOW_COLLECTIVE(MPI_Reduce, MPI_Ireduce,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   int root, MPI_Comm comm),
                  (sent, received, count, type, operation, root, comm),
                  reduce({sent, received, count, type, operation}, root, comm))

FOLLOW_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  allreduce({sent, received, count, type, operation}, comm))

FOLLOW_COLLECTIVE(MPI_Scan, MPI_Iscan,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  allreduce({sent, received, count, type, operation}, comm))

FOLLOW_COLLECTIVE(MPI_Exscan, MPI_Iexscan,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  exclusive_scan({sent, received, count, type, operation}, comm))

FOLLOW_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
                  (const void* sent, void* received, const int* counts, MPI_Datatype type,
                   MPI_Op operation, MPI_Comm comm),
                  (sent, received, counts, type, operation, comm),
                  reduce_scatter({sent, received, 0, type, operation}, counts, comm))

FOLLOW_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  reduce_scatter({sent, received, count, type, operation}, nullptr, comm))

FOLLOW_COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  neighbour_allgather({sent, send_count, send_type},
                                      {received, receive_count, receive_type}, comm))

FOLLOW_COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
                   MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_counts, receive_starts,
                   receive_type, comm),
                  neighbour_allgather({sent, send_count, send_type},
                                      {received, 0, receive_type, receive_counts, receive_starts},
                                      comm))

FOLLOW_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  neighbour_alltoall({sent, send_count, send_type},
                                     {received, receive_count, receive_type}, comm))

FOLLOW_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
                  (const void* sent, const int* send_counts, const int* send_starts,
                   MPI_Datatype send_type, void* received, const int* receive_counts,
                   const int* receive_starts, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_counts, send_starts, send_type, received, receive_counts,
                   receive_starts, receive_type, comm),
                  neighbour_alltoall({sent, 0, send_type, send_counts, send_starts},
                                     {received, 0, receive_type, receive_counts, receive_starts},
                                     comm))

FOLLOW_COLLECTIVE(
    MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
    (const void* sent, const int* send_counts, const MPI_Aint* send_starts,
     const MPI_Datatype* send_types, void* received, const int* receive_counts,
     const MPI_Aint* receive_starts, const MPI_Datatype* receive_types, MPI_Comm comm),
    (sent, send_counts, send_starts, send_types, received, receive_counts, receive_starts,
     receive_types, comm),
    neighbour_alltoall({sent, 0, MPI_DATATYPE_NULL, send_counts, nullptr, send_types, send_starts},
                       {received, 0, MPI_DATATYPE_NULL, receive_counts, nullptr, receive_types,
                        receive_starts},
                       comm))
