// Stands in for MPI's sends, receives and probes.

#include "harness/mpi/messages.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/waiting.hpp"

using namespace forkjoin::mpi;

namespace {

std::unique_ptr<Operation> receive_matched(void* buffer, int count, MPI_Datatype type,
                                           MPI_Message* message, Mode mode) {
  const auto found = communicators_of_messages().extract(*message);
  if (found.empty()) {
    refuse_call("crash", "is given a message that no probe has found", "Call MPI_Mprobe first.");
  }
  const int source = *message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : MPI_ANY_SOURCE;
  return begin_receive({buffer, count, type, source, MPI_ANY_TAG, found.mapped()}, mode, message);
}

// With a `message`, the one that is found is set aside for it.
bool probe(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  int found = 0;
  group_of(comm);
  if (message == nullptr) {
    PMPI_Iprobe(source, tag, comm, &found, status);
  } else {
    PMPI_Improbe(source, tag, comm, &found, message, status);
  }
  if (found != 0 && message != nullptr) {
    communicators_of_messages()[*message] = comm;
  }
  return found != 0;
}

int wait_for_message(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  source = choose_source(source, tag, comm);
  wait_until([&] { return probe(source, tag, comm, message, status); },
             [&] { return awaiting_message(*group_of(comm), source, tag); });
  return MPI_SUCCESS;
}

int exchange(const Envelope& sent, const Envelope& received, MPI_Status* status) {
  const auto send = begin_send(sent, Mode::blocking);
  complete(*begin_receive(received, Mode::blocking), status);
  return complete(*send);
}

// The request may outlive the datatype.
MPI_Datatype duplicate_type(MPI_Datatype type) {
  MPI_Datatype copy = MPI_DATATYPE_NULL;
  PMPI_Type_dup(type, &copy);
  return copy;
}

}  // namespace

// The blocking, the nonblocking and the persistent call of one mode.
#define FOLLOW_SENDS(blocking_call, nonblocking_call, persistent_call, sending)                  \
  int blocking_call(const void* buffer, int count, MPI_Datatype type, int to, int tag,           \
                    MPI_Comm comm) {                                                             \
    FOLLOW_CALL();                                                                               \
    return complete(*begin_send({buffer, count, type, to, tag, comm}, Mode::blocking, sending)); \
  }                                                                                              \
  int nonblocking_call(const void* buffer, int count, MPI_Datatype type, int to, int tag,        \
                       MPI_Comm comm, MPI_Request* request) {                                    \
    FOLLOW_CALL();                                                                               \
    const Envelope envelope{buffer, count, type, to, tag, comm};                                 \
    return make_request(begin_send(envelope, Mode::nonblocking, sending), request);              \
  }                                                                                              \
  int persistent_call(const void* buffer, int count, MPI_Datatype type, int to, int tag,         \
                      MPI_Comm comm, MPI_Request* request) {                                     \
    FOLLOW_CALL();                                                                               \
    const Envelope envelope{buffer, count, duplicate_type(type), to, tag, comm};                 \
    return make_request([=] { return begin_send(envelope, Mode::nonblocking, sending); },        \
                        request);                                                                \
  }

FOLLOW_SENDS(MPI_Send, MPI_Isend, MPI_Send_init, Sending::standard)
FOLLOW_SENDS(MPI_Ssend, MPI_Issend, MPI_Ssend_init, Sending::synchronous)
FOLLOW_SENDS(MPI_Rsend, MPI_Irsend, MPI_Rsend_init, Sending::standard)
FOLLOW_SENDS(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, Sending::buffered)

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
  FOLLOW_CALL();
  from = choose_source(from, tag, comm);
  return complete(*begin_receive({buffer, count, type, from, tag, comm}, Mode::blocking), status);
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  FOLLOW_CALL();
  return make_request(begin_receive({buffer, count, type, from, tag, comm}, Mode::nonblocking),
                      request);
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  FOLLOW_CALL();
  const Envelope envelope{buffer, count, duplicate_type(type), from, tag, comm};
  return make_request([=] { return begin_receive(envelope, Mode::nonblocking); }, request);
}

int MPI_Sendrecv(const void* sent, int send_count, MPI_Datatype send_type, int to, int send_tag,
                 void* received, int receive_count, MPI_Datatype receive_type, int from,
                 int receive_tag, MPI_Comm comm, MPI_Status* status) {
  FOLLOW_CALL();
  const Envelope out{sent, send_count, send_type, to, send_tag, comm};
  const Envelope in{received, receive_count, receive_type, from, receive_tag, comm};
  require_apart(out, in);
  return exchange(out, in, status);
}

int MPI_Sendrecv_replace(void* buffer, int count, MPI_Datatype type, int to, int send_tag, int from,
                         int receive_tag, MPI_Comm comm, MPI_Status* status) {
  FOLLOW_CALL();
  return exchange({buffer, count, type, to, send_tag, comm},
                  {buffer, count, type, from, receive_tag, comm}, status);
}

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
  FOLLOW_CALL();
  return wait_for_message(from, tag, comm, nullptr, status);
}

int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  FOLLOW_CALL();
  return wait_for_message(from, tag, comm, message, status);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int* found, MPI_Status* status) {
  FOLLOW_CALL();
  *found = poll_once([&] { return probe(from, tag, comm, nullptr, status); }) ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int* found, MPI_Message* message,
                MPI_Status* status) {
  FOLLOW_CALL();
  *found = poll_once([&] { return probe(from, tag, comm, message, status); }) ? 1 : 0;
  return MPI_SUCCESS;
}

int MPI_Mrecv(void* buffer, int count, MPI_Datatype type, MPI_Message* message,
              MPI_Status* status) {
  FOLLOW_CALL();
  return complete(*receive_matched(buffer, count, type, message, Mode::blocking), status);
}

int MPI_Imrecv(void* buffer, int count, MPI_Datatype type, MPI_Message* message,
               MPI_Request* request) {
  FOLLOW_CALL();
  return make_request(receive_matched(buffer, count, type, message, Mode::nonblocking), request);
}
