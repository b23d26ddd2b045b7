// Point-to-point messages: entered in the shared state, counted, and sent from and received into
// copies. The copies show up a buffer that is used too early, whatever the message's size.
#pragma once

#include "harness/mpi/buffers.hpp"
#include "harness/mpi/matching.hpp"
#include "harness/mpi/operations.hpp"

namespace forkjoin::mpi {

// The arguments of a send or a receive, with Open MPI's constants.
struct Envelope {
  Buffer buffer;
  int partner;
  int tag;
  SharedGroup group;  // A persistent request can outlive its communicator.
};

// Whether the student's code runs between the beginning of an operation and its end.
enum class Mode : std::uint8_t { blocking, nonblocking };

// Ends the run if an argument is not valid. Returns the memory that the transfer uses.
Blocks check_envelope(const Envelope& envelope, Use use);

std::unique_ptr<Operation> begin_send(const Envelope& envelope, Mode mode,
                                      Sending sending = Sending::standard);

// With a `match`, it receives the message that MPI_Mprobe found.
std::unique_ptr<Operation> begin_receive(const Envelope& envelope, Mode mode,
                                         std::unique_ptr<MatchedMessage> match = nullptr);

// Of a receive or a probe.
WaitReason awaiting_message(const Selector& selector);

// Without a message, the status is that of a receive from MPI_PROC_NULL.
void fill_status(MPI_Status* status, const Group& group, const Message* message);

// Counts a message from this rank, and returns the round in which it leaves.
int count_message(int to, std::int64_t bytes);

// Counts its arrival at this rank.
void count_arrival(int round_of_leaving);

// Returns once receives have matched all that this rank has sent with MPI_Bsend.
void wait_for_buffered_sends();

// Once all ranks have received all that was sent.
void drop_buffered_messages();

}  // namespace forkjoin::mpi
