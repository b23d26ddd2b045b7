// Stands in for MPI's collective calls.
#include "harness/mpi/collectives.hpp"
#include "harness/mpi/rank.hpp"

using namespace forkjoin::mpi;

namespace {

// Open MPI lets this pass for a single element. A rank that gives itself nothing uses one buffer.
Collective with_distinct_buffers(const void* sent, const void* received, Collective call) {
  if (sent == received && call.share.gives.at(call.group->rank) > 0) {
    refuse_call("memory-error", "is given one buffer to send from and to receive into",
                "MPI does not allow that. Use two, or MPI_IN_PLACE.");
  }
  return call;
}

}  // namespace

#define UNBRACKET(...) __VA_ARGS__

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
                  with_distinct_buffers(sent, received,
                                        scatter({sent, send_count, send_type},
                                                {received, receive_count, receive_type}, root,
                                                comm)))

FOLLOW_COLLECTIVE(
    MPI_Scatterv, MPI_Iscatterv,
    (const void* sent, const int* send_counts, const int* send_starts, MPI_Datatype send_type,
     void* received, int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm),
    (sent, send_counts, send_starts, send_type, received, receive_count, receive_type, root, comm),
    with_distinct_buffers(sent, received,
                          scatter({sent, 0, send_type, send_counts},
                                  {received, receive_count, receive_type}, root, comm)))

FOLLOW_COLLECTIVE(MPI_Gather, MPI_Igather,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, int root, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, root, comm),
                  with_distinct_buffers(sent, received,
                                        gather({sent, send_count, send_type},
                                               {received, receive_count, receive_type}, root,
                                               comm)))

FOLLOW_COLLECTIVE(MPI_Gatherv, MPI_Igatherv,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
                   int root, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_counts, receive_starts,
                   receive_type, root, comm),
                  with_distinct_buffers(sent, received,
                                        gather({sent, send_count, send_type},
                                               {received, 0, receive_type, receive_counts}, root,
                                               comm)))

FOLLOW_COLLECTIVE(MPI_Allgather, MPI_Iallgather,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  with_distinct_buffers(sent, received,
                                        allgather({sent, send_count, send_type},
                                                  {received, receive_count, receive_type}, comm)))

FOLLOW_COLLECTIVE(
    MPI_Allgatherv, MPI_Iallgatherv,
    (const void* sent, int send_count, MPI_Datatype send_type, void* received,
     const int* receive_counts, const int* receive_starts, MPI_Datatype receive_type,
     MPI_Comm comm),
    (sent, send_count, send_type, received, receive_counts, receive_starts, receive_type, comm),
    with_distinct_buffers(sent, received,
                          allgather({sent, send_count, send_type},
                                    {received, 0, receive_type, receive_counts}, comm)))

FOLLOW_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall,
                  (const void* sent, int send_count, MPI_Datatype send_type, void* received,
                   int receive_count, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_count, send_type, received, receive_count, receive_type, comm),
                  with_distinct_buffers(sent, received,
                                        alltoall({sent, send_count, send_type},
                                                 {received, receive_count, receive_type}, comm)))

FOLLOW_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv,
                  (const void* sent, const int* send_counts, const int* send_starts,
                   MPI_Datatype send_type, void* received, const int* receive_counts,
                   const int* receive_starts, MPI_Datatype receive_type, MPI_Comm comm),
                  (sent, send_counts, send_starts, send_type, received, receive_counts,
                   receive_starts, receive_type, comm),
                  with_distinct_buffers(sent, received,
                                        alltoall({sent, 0, send_type, send_counts},
                                                 {received, 0, receive_type, receive_counts},
                                                 comm)))

FOLLOW_COLLECTIVE(MPI_Reduce, MPI_Ireduce,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   int root, MPI_Comm comm),
                  (sent, received, count, type, operation, root, comm),
                  with_distinct_buffers(sent, received,
                                        reduce({received, count, type}, operation, root, comm)))

FOLLOW_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  with_distinct_buffers(sent, received,
                                        allreduce({received, count, type}, operation, comm)))

FOLLOW_COLLECTIVE(MPI_Scan, MPI_Iscan,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  with_distinct_buffers(sent, received,
                                        allreduce({received, count, type}, operation, comm)))

FOLLOW_COLLECTIVE(MPI_Exscan, MPI_Iexscan,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  with_distinct_buffers(sent, received,
                                        allreduce({received, count, type}, operation, comm)))

FOLLOW_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
                  (const void* sent, void* received, const int* counts, MPI_Datatype type,
                   MPI_Op operation, MPI_Comm comm),
                  (sent, received, counts, type, operation, comm),
                  with_distinct_buffers(sent, received,
                                        reduce_scatter({received, 0, type, counts}, operation,
                                                       comm)))

FOLLOW_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                  (const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm),
                  (sent, received, count, type, operation, comm),
                  with_distinct_buffers(sent, received,
                                        reduce_scatter({received, count, type}, operation, comm)))
