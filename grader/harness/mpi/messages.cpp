#include "harness/mpi/messages.hpp"

#include <algorithm>
#include <span>

#include "harness/channel.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/waiting.hpp"
#include "harness/tasks.hpp"

extern "C" {
[[gnu::weak]] void* __asan_region_is_poisoned(void* start, std::size_t size);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, std::size_t size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
}

namespace forkjoin::mpi {
namespace {

using Bytes = std::vector<char>;

bool buffers_sends() {
  static const bool is_set = harness::setting_is_on("FORKJOIN_SECOND_RUN");
  return is_set && self().in_answer;
}

// The data of sends that have ended for the sender, and that MPI may yet read.
std::vector<Bytes>& buffered_messages() {
  static auto* const messages = new std::vector<Bytes>;
  return *messages;
}

// Receives that have begun may have claimed a message that is still in the inbox.
int open_receives = 0;

// Has MPI check the arguments as they were given, since it will see others.
void validate(const Envelope& envelope, bool is_send) {
  void* buffer = const_cast<void*>(envelope.buffer);
  const auto [unused, count, type, partner, tag, comm] = envelope;
  const int size = group_of(comm)->size();
  if (partner >= size ||
      (partner < 0 && partner != MPI_PROC_NULL && (is_send || partner != MPI_ANY_SOURCE))) {
    refuse_call("crash",
                "names rank " + std::to_string(partner) + ", and the ranks are 0 to " +
                    std::to_string(size - 1),
                partner < 0 ? "In C++, (rank - 1) % size is -1 on rank 0: add size first."
                            : "Does every rank have a partner, whatever the number of ranks?");
  }
  MPI_Request request = MPI_REQUEST_NULL;
  if (is_send) {
    PMPI_Send_init(buffer, count, type, partner, tag, comm, &request);
  } else {
    PMPI_Recv_init(buffer, count, type, partner, tag, comm, &request);
  }
  PMPI_Request_free(&request);
}

// Empty unless the elements lie side by side.
std::span<char> memory_of(const Envelope& envelope) {
  MPI_Aint start = 0;
  MPI_Aint extent = 0;
  MPI_Aint true_start = 0;
  MPI_Aint true_extent = 0;
  PMPI_Type_get_extent(envelope.type, &start, &extent);
  PMPI_Type_get_true_extent(envelope.type, &true_start, &true_extent);
  const std::int64_t size = bytes_of(1, envelope.type);
  if (envelope.partner == MPI_PROC_NULL || true_start != 0 || extent != size ||
      true_extent != size) {
    return {};
  }
  return {static_cast<char*>(const_cast<void*>(envelope.buffer)),
          static_cast<std::size_t>(size * envelope.count)};
}

// Keeps a datatype of its own, since the student's may be freed before the operation ends.
class Transfer : public Operation {
 public:
  Transfer(const Envelope& envelope, bool is_send)
      : envelope_(envelope), group_(group_of(envelope.comm)) {
    validate(envelope, is_send);
    PMPI_Type_dup(envelope.type, &envelope_.type);
    size_ = envelope.partner == MPI_PROC_NULL ? 0 : bytes_of(envelope.count, envelope.type);
  }
  ~Transfer() override { PMPI_Type_free(&envelope_.type); }

 protected:
  Envelope envelope_;
  SharedGroup group_;
  Call call_ = self().call;
  int size_ = 0;
};

class Send : public Transfer {
 public:
  Send(const Envelope& envelope, Mode mode, Sending sending)
      : Transfer(envelope, true), mode_(mode), copy_(pack()) {
    if (envelope.partner != MPI_PROC_NULL) {
      // Up to a point, so that an inbox does not overflow.
      ends_at_once_ = post() < 1000 && sending == Sending::standard && buffers_sends();
    }
    const auto begin = sending == Sending::buffered ? PMPI_Ibsend : PMPI_Issend;
    begin(copy_.data(), size_, MPI_BYTE, envelope.partner, envelope.tag, envelope.comm, &request);
    note_progress();
  }

  bool is_done() override { return ends_at_once_ || Operation::is_done(); }

  void finish(MPI_Status* status) override {
    if (ends_at_once_) {
      PMPI_Request_free(&request);
    }
    Operation::finish(status);
    if (mode_ == Mode::nonblocking && pack() != copy_) {
      stop({.verdict = "memory-error",
            .message = "a send buffer is changed before its request is completed",
            .advice = "MPI may read the buffer at any moment between these two lines. Wait first, "
                      "or give each message a buffer of its own.",
            .places = {{call_, "the send begins here"}, {self().call, "and ends here"}}});
    }
    if (ends_at_once_) {
      buffered_messages().push_back(std::move(copy_));
    }
  }

  WaitReason wait_reason() const override {
    const bool is_real = envelope_.partner != MPI_PROC_NULL;
    return {.kind = WaitReason::Kind::send,
            .started = call_,
            .awaited = is_real ? only(group_->members.at(envelope_.partner)) : 0,
            .tag = envelope_.tag};
  }

 private:
  Bytes pack() const {
    Bytes bytes(size_);
    int position = 0;
    if (size_ > 0) {
      PMPI_Pack(envelope_.buffer, envelope_.count, envelope_.type, bytes.data(), size_, &position,
                self().alone);
    }
    return bytes;
  }

  // Returns how many messages now wait for the receiver.
  std::size_t post() {
    const int to = group_->members.at(envelope_.partner);
    const int round = count_message(to, size_);
    const SharedStateLock lock;
    Inbox& inbox = shared_state().rank_states.at(to).inbox;
    if (inbox.size == inbox.messages.size()) {
      refuse_call("resource-limit",
                  "leaves more than " + std::to_string(inbox.size) + " messages waiting for a rank",
                  "Put many values in one message.");
    }
    inbox.messages.at(inbox.size++) = {call_,         group_->id,    size_,
                                       self().number, envelope_.tag, round};
    return inbox.size;
  }

  Mode mode_;
  Bytes copy_;
  bool ends_at_once_ = false;
};

class Receive : public Transfer {
 public:
  Receive(const Envelope& envelope, Mode mode, MPI_Message* matched)
      : Transfer(envelope, false), copy_(std::make_unique_for_overwrite<char[]>(size_)) {
    ++open_receives;
    const std::span<char> memory = memory_of(envelope);
    if (mode == Mode::nonblocking && __asan_region_is_poisoned != nullptr &&
        __asan_region_is_poisoned(memory.data(), memory.size()) == nullptr) {
      fenced_ = memory;
      __asan_poison_memory_region(fenced_.data(), fenced_.size());
    }
    if (matched != nullptr) {
      PMPI_Imrecv(copy_.get(), size_, MPI_BYTE, matched, &request);
    } else {
      PMPI_Irecv(copy_.get(), size_, MPI_BYTE, envelope.partner, envelope.tag, envelope.comm,
                 &request);
    }
    note_progress();
  }

  void finish(MPI_Status* status) override {
    --open_receives;
    if (!fenced_.empty()) {
      __asan_unpoison_memory_region(fenced_.data(), fenced_.size());
    }
    MPI_Status seen{};
    int done = 0;
    int cancelled = 0;
    int bytes = 0;
    PMPI_Request_get_status(request, &done, &seen);
    PMPI_Test_cancelled(&seen, &cancelled);
    PMPI_Get_count(&seen, MPI_BYTE, &bytes);
    const bool arrived = cancelled == 0 && envelope_.partner != MPI_PROC_NULL;
    if (arrived) {
      count_arrival(take_from_inbox(seen, bytes));
    }
    Operation::finish(status);
    if (arrived) {
      // Unlike MPI_Unpack, this takes a message that ends in the middle of an element.
      PMPI_Sendrecv(copy_.get(), bytes, MPI_PACKED, 0, 1, const_cast<void*>(envelope_.buffer),
                    envelope_.count, envelope_.type, 0, 1, self().alone, MPI_STATUS_IGNORE);
    }
  }

  WaitReason wait_reason() const override {
    WaitReason wait_reason = awaiting_message(*group_, envelope_.partner, envelope_.tag);
    wait_reason.started = call_;
    return wait_reason;
  }

 private:
  Message take_from_inbox(const MPI_Status& status, int bytes) const {
    const SharedStateLock lock;
    Inbox& inbox = self().rank_state().inbox;
    const std::span<Message> messages(inbox.messages.data(), inbox.size);
    const auto is_alike = [&](const Message& message) {
      return message.group == group_->id && message.tag == status.MPI_TAG &&
             message.from == group_->members.at(status.MPI_SOURCE);
    };
    // Receives may be completed in another order than they were matched.
    auto found = std::ranges::find_if(
        messages, [&](const Message& other) { return is_alike(other) && other.bytes == bytes; });
    found = found != messages.end() ? found : std::ranges::find_if(messages, is_alike);
    if (found == messages.end()) {
      stop({"inconclusive", "a message arrived that the grader did not see being sent"});
    }
    const Message message = *found;
    if (message.bytes > size_) {
      stop({.verdict = "crash",
            .message = "a message does not fit the buffer of its receive",
            .advice = "The count of a receive is the room in its buffer, in elements of its "
                      "datatype. If the length is not known, MPI_Probe and MPI_Get_count give it. "
                      "Then receive with the source and tag of that status: wildcards may match "
                      "another message.",
            .places = {
                {message.call, name_of(only(message.from)) + " sends " +
                                   std::to_string(message.bytes) + " bytes"},
                {call_, name_of(only(self().number)) + " has room for " + std::to_string(size_)}}});
    }
    std::copy(found + 1, messages.end(), found);
    --inbox.size;
    return message;
  }

  // It takes the first round, from the one in which it left, in which no other arrives.
  static void count_arrival(const Message& message) {
    Clock& clock = self().clock;
    if (message.from != self().number) {
      int round = message.round;
      while (!clock.receives.insert(round).second) {
        ++round;
      }
      clock.ready = std::max(clock.ready, round);
    }
  }

  std::unique_ptr<char[]> copy_;
  std::span<char> fenced_;  // AddressSanitizer reports any use of it until the end.
};

}  // namespace

std::unique_ptr<Operation> begin_send(const Envelope& envelope, Mode mode, Sending sending) {
  return std::make_unique<Send>(envelope, mode, sending);
}

std::unique_ptr<Operation> begin_receive(const Envelope& envelope, Mode mode,
                                         MPI_Message* matched) {
  return std::make_unique<Receive>(envelope, mode, matched);
}

int choose_source(int source, int tag, MPI_Comm comm) {
  static int last_choice = 0;
  if (source != MPI_ANY_SOURCE || !buffers_sends() || open_receives > 0 ||
      !communicators_of_messages().empty()) {
    return source;
  }
  const SharedGroup group = group_of(comm);
  harness::sleep_briefly(200);  // For more senders to choose from.
  const SharedStateLock lock;
  const Inbox& inbox = self().rank_state().inbox;
  for (int step = 1; step <= group->size(); ++step) {
    const int rank = (last_choice + step) % group->size();
    for (const Message& message : std::span(inbox.messages).first(inbox.size)) {
      if (message.group == group->id && message.from == group->members.at(rank) &&
          (tag == MPI_ANY_TAG || tag == message.tag)) {
        return last_choice = rank;
      }
    }
  }
  return source;
}

std::map<MPI_Message, MPI_Comm>& communicators_of_messages() {
  static std::map<MPI_Message, MPI_Comm> communicators;
  return communicators;
}

void drop_buffered_messages() {
  buffered_messages().clear();
}

WaitReason awaiting_message(const Group& group, int source, int tag) {
  return {.kind = WaitReason::Kind::receive,
          .started = self().call,
          .awaited = source < 0 ? group.all : only(group.members.at(source)),
          .tag = tag,
          .group = group.id};
}

void require_apart(const Envelope& sent, const Envelope& received) {
  const std::span<char> one = memory_of(sent);
  const std::span<char> other = memory_of(received);
  if (std::max(one.data(), other.data()) <
      std::min(one.data() + one.size(), other.data() + other.size())) {
    refuse_call("memory-error", "sends from the memory that it receives into",
                "What arrives could overwrite what has not left yet. Use two buffers, or "
                "MPI_Sendrecv_replace.");
  }
}

int count_message(int to, std::int64_t bytes) {
  Clock& clock = self().clock;
  if (to != self().number) {
    ++shared_state().traffic.messages;
    shared_state().traffic.bytes += bytes;
    const SharedStateLock lock;
    shared_state().traffic.distance =
        std::max(shared_state().traffic.distance, std::abs(to - self().number));
    clock.last_send = std::max(clock.ready, clock.last_send) + 1;
  }
  return clock.last_send;
}

void require_empty_inbox() {
  const SharedStateLock lock;
  if (const Inbox& inbox = self().rank_state().inbox; inbox.size > 0) {
    const Message& message = inbox.messages[0];
    stop({.verdict = "memory-error",
          .message = "a message is sent and never received",
          .advice = "It stays behind, and a later receive would take it for its own. Every send "
                    "needs a receive.",
          .places = {{message.call, name_of(only(message.from)) + " sends it to " +
                                        name_of(only(self().number)) + ", with tag " +
                                        std::to_string(message.tag)}}});
  }
}

}  // namespace forkjoin::mpi
