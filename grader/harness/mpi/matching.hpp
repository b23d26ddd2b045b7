// Decides which receive gets which message.
#pragma once

#include <optional>

#include "harness/mpi/groups.hpp"

namespace forkjoin::mpi {

// The messages that a receive or a probe accepts. The source and the tag may be wildcards.
struct Selector {
  SharedGroup group;
  int source;
  int tag;
  std::int64_t room = INT64_MAX;
  SignatureNumber signature = unknown_signature;
};

// A message that has left the inbox, and whose data are being received into a copy.
class MatchedMessage {
 public:
  explicit MatchedMessage(const Message& message);
  MatchedMessage(const MatchedMessage&) = delete;
  MatchedMessage& operator=(const MatchedMessage&) = delete;
  ~MatchedMessage();

  bool has_arrived();
  const Message& message() const { return message_; }
  const char* data() const { return data_.get(); }

 private:
  Message message_;
  std::unique_ptr<char[]> data_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

struct PostedReceive {
  Selector selector;
  std::unique_ptr<MatchedMessage> match;
};

// Enters it in this rank's queue, until it has a match or is withdrawn.
void post_receive(PostedReceive& receive);
void withdraw_receive(const PostedReceive& receive);

// Every loop that waits or polls must call this.
void match_receives();

// Of the messages that no posted receive takes. With `take`, it leaves the inbox.
std::optional<Message> find_message(const Selector& selector, bool take);

// Returns how many messages now wait for that rank.
std::size_t post_message(int to, const Message& message);

// Fails if a receive has matched it.
bool withdraw_message(int to, int serial);

// Ends the run if one was sent to this rank and not received.
void require_empty_inbox();

// Which sender MPI_ANY_SOURCE prefers.
enum class WildcardOrder : std::uint8_t {
  as_sent,
  round_robin,
  highest_first,
  lowest_first,
  random
};

void set_wildcard_order(WildcardOrder order);

// An order holds for a limited number of choices. This starts the count again.
void restart_wildcard_choices();

}  // namespace forkjoin::mpi
