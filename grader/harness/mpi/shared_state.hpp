// The memory that the ranks of a run share, where each writes what it has begun and is waiting for.
// It starts as zeros. All ranks run one program at one address, so pointers to code and text agree.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace forkjoin::mpi {

constexpr int most_ranks = 16;

// A bit for each rank. Here, ranks have their numbers in MPI_COMM_WORLD, which are also
// their numbers in a team.
using Ranks = std::uint32_t;

constexpr Ranks only(int rank) {
  return Ranks{1} << rank;
}

// An MPI function, and where it was called.
struct Call {
  const char* name = nullptr;
  void* site = nullptr;
};

// Sent, and not yet received.
struct Message {
  Call call;
  std::uint64_t group;
  std::int64_t bytes;
  int from;
  int tag;
  int round;
};

struct Inbox {
  std::size_t size;
  std::array<Message, 16384> messages;
};

// One rank's arguments to a collective call.
struct CollectiveArguments {
  Call call;
  int root = -1;
  int operation = -1;
  int round = 0;
  std::array<std::int64_t, most_ranks> gives{};  // Bytes, by the other's rank in the communicator.
  std::array<std::int64_t, most_ranks> takes{};
};

// A collective call that some members have made and not all have finished.
struct CollectiveCall {
  std::uint64_t group;  // 0 for a free place.
  std::uint64_t number;
  Ranks arrived;
  Ranks left;
  std::array<CollectiveArguments, most_ranks> shares;
};

// Why a rank cannot go on.
struct WaitReason {
  enum class Kind : std::uint8_t { returned, send, receive, collective };
  Kind kind = Kind::returned;
  Call started;
  Ranks awaited = 0;
  int tag = 0;
  std::uint64_t group = 0;
};

struct RankState {
  std::atomic<long> world_barriers;
  std::atomic<long> team_barriers;
  Call waits_in;
  WaitReason wait_reason;
  double seconds;
  std::atomic<bool> is_exiting;  // This and the next are for a whole program.
  int exit_code;
  Inbox inbox;
};

// A turn is over when each rank of the team has polled without progress. Turns measure a stall in a
// way that does not depend on how busy the machine is.
struct StallDetector {
  long turns;
  Ranks polled;
  Ranks settling;
  bool has_own_poll;  // Some rank polls in a loop of its own, which it may yet leave.
};

struct TrafficCount {
  std::atomic<std::int64_t> messages;
  std::atomic<std::int64_t> bytes;
  int rounds;
  int distance;
};

struct SharedState {
  std::atomic<bool> locked;
  std::atomic<bool> stopping;
  std::atomic<int> failed_test;  // Its line.
  StallDetector stall;
  TrafficCount traffic;
  std::array<RankState, most_ranks> rank_states;
  std::array<CollectiveCall, 512> collective_calls;
};

SharedState& shared_state();

// For all that is not atomic.
class SharedStateLock {
 public:
  SharedStateLock();
  SharedStateLock(const SharedStateLock&) = delete;
  SharedStateLock& operator=(const SharedStateLock&) = delete;
  ~SharedStateLock() { shared_state().locked = false; }
};

// "rank 2", or "ranks 0, 1 and 3".
std::string name_of(Ranks ranks);

}  // namespace forkjoin::mpi
