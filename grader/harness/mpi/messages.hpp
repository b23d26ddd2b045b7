// Point-to-point messages: entered in the shared state, counted, and sent from and received into
// copies. The copies show up a buffer that is used too early, whatever the message's size.
#pragma once

#include <map>

#include "harness/mpi/groups.hpp"
#include "harness/mpi/operations.hpp"

namespace forkjoin::mpi {

// The arguments of a send or a receive.
struct Envelope {
  const void* buffer;
  int count;
  MPI_Datatype type;
  int partner;
  int tag;
  MPI_Comm comm;
};

// Whether the student's code runs between the beginning of an operation and its end.
enum class Mode : std::uint8_t { blocking, nonblocking };

// MPI may buffer a standard send or not, and right code works either way. So the tests run once
// with none buffered and once, with FORKJOIN_SECOND_RUN set, with all.
enum class Sending : std::uint8_t { standard, synchronous, buffered };

std::unique_ptr<Operation> begin_send(const Envelope& envelope, Mode mode,
                                      Sending sending = Sending::standard);

// With `matched`, it receives the message that MPI_Mprobe found.
std::unique_ptr<Operation> begin_receive(const Envelope& envelope, Mode mode,
                                         MPI_Message* matched = nullptr);

// For a blocking receive or probe. With buffered sends, MPI_ANY_SOURCE may have a choice of
// senders, and then this takes another than the last time.
int choose_source(int source, int tag, MPI_Comm comm);

// Of the messages that MPI_Mprobe has set aside.
std::map<MPI_Message, MPI_Comm>& communicators_of_messages();

// Of a receive or a probe.
WaitReason awaiting_message(const Group& group, int source, int tag);

// Ends the run if the two buffers are seen to share memory.
void require_apart(const Envelope& sent, const Envelope& received);

// Counts a message from this rank, and returns the round in which it leaves.
int count_message(int to, std::int64_t bytes);

// Ends the run if one was sent to this rank and not received.
void require_empty_inbox();

// Once all ranks have received all that was sent.
void drop_buffered_messages();

}  // namespace forkjoin::mpi
