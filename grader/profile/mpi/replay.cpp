// Each rank has a clock, and goes through its calls until it needs a message that has not been sent
// yet, or a collective call that some rank has yet to join. The ranks take turns until none can go
// on. A message takes the time of Hockney's model, and a rank sends one and receives one at a time,
// as in the count of rounds. No send waits for its receive. A collective call starts when its last
// rank has joined, and takes a latency for each round and the time of the bytes of its busiest
// rank. The time before the other side is ready is a wait, and the time after that is a transfer.
#include "profile/mpi/replay.hpp"

#include <algorithm>
#include <map>

namespace forkjoin::ranks {
namespace {

class Replayer {
 public:
  Replayer(const JobTrace& trace, NetworkModel network, double work_factor)
      : trace_(trace), network_(network), work_factor_(work_factor), ranks_(trace.size()) {
    result_.spans.resize(trace.size());
  }

  Replay run() && {
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
        while (take_step(rank)) {
          has_moved = true;
        }
      }
    }
    for (const Rank& rank : ranks_) {
      result_.seconds = std::max({result_.seconds, rank.clock, rank.sends_until});
    }
    return std::move(result_);
  }

 private:
  using Kind = TimelineSpan::Kind;

  struct Sent {
    double start;
    double end;
    std::size_t arrow;  // Its index among the messages.
  };

  struct Rank {
    std::size_t call = 0;
    std::size_t step = 0;
    bool has_worked = false;  // Before that call.
    double clock = 0;
    double sends_until = 0;
    double receives_until = 0;
    std::vector<Sent> sent;
  };

  struct Meeting {
    std::map<std::size_t, const Step*> joined;  // By rank.
    double start = 0;
    double seconds = 0;
    std::size_t latest = 0;
  };

  void spend_until(std::size_t rank, double end, Kind kind, std::size_t awaited = 0) {
    Rank& own = ranks_[rank];
    if (end > own.clock) {
      result_.spans[rank].push_back({own.clock, end, kind, own.call, awaited});
      own.clock = end;
    }
  }

  bool take_step(std::size_t rank) {
    Rank& own = ranks_[rank];
    const std::vector<TracedCall>& calls = trace_[rank].calls;
    const bool is_at_end = own.call == calls.size();
    if (!own.has_worked) {
      const double work = is_at_end ? trace_[rank].last_work : calls[own.call].work_before;
      spend_until(rank, own.clock + (work_factor_ * work), Kind::work);
      own.has_worked = true;
      return true;
    }
    if (is_at_end) {
      return false;
    }
    if (own.step == calls[own.call].steps.size()) {
      ++own.call;
      own.step = 0;
      own.has_worked = false;
      return true;
    }
    const bool is_done = carry_out(rank, calls[own.call].steps[own.step]);
    own.step += is_done ? 1 : 0;
    return is_done;
  }

  bool carry_out(std::size_t rank, const Step& step) {
    switch (step.kind) {
      case Step::Kind::send:
        send(rank, step);
        return true;
      case Step::Kind::join:
        join(rank, step);
        return true;
      case Step::Kind::leave:
        return leave(rank, step);
      default:
        return await_message(rank, step);
    }
  }

  void send(std::size_t rank, const Step& step) {
    Rank& own = ranks_[rank];
    if (step.partner == rank || step.partner >= ranks_.size()) {
      own.sent.push_back({own.clock, own.clock, SIZE_MAX});
      return;
    }
    const double start = std::max(own.clock, own.sends_until);
    own.sends_until = start + network_.seconds_for(step.bytes);
    own.sent.push_back({start, own.sends_until, result_.messages.size()});
    result_.messages.push_back({rank, step.partner, start, own.sends_until, step.bytes});
  }

  bool await_message(std::size_t rank, const Step& step) {
    if (step.partner >= ranks_.size() || step.id == 0 ||
        step.id > ranks_[step.partner].sent.size()) {
      return false;
    }
    const Sent& sent = ranks_[step.partner].sent[step.id - 1];
    if (step.partner == rank) {
      spend_until(rank, sent.end, Kind::transfer);
      return true;
    }
    spend_until(rank, sent.start, Kind::wait, step.partner);
    if (step.kind == Step::Kind::receive && sent.arrow != SIZE_MAX) {
      double& arrival = ranks_[rank].receives_until;
      arrival = std::max(arrival, sent.start) + (sent.end - sent.start);
      spend_until(rank, arrival, Kind::transfer);
      result_.messages[sent.arrow].received = arrival;
    }
    return true;
  }

  // One-sided accesses and a neighbourhood's messages are sends that end in a collective call.
  void join(std::size_t rank, const Step& step) {
    Meeting& meeting = meetings_[step.id];
    meeting.joined[rank] = &step;
    const double ready = std::max(ranks_[rank].clock, ranks_[rank].sends_until);
    if (ready >= meeting.start) {
      meeting.start = ready;
      meeting.latest = rank;
    }
    meeting.seconds =
        std::max(meeting.seconds, (step.rounds * network_.latency) +
                                      (step.bytes_through_port * network_.seconds_per_byte));
  }

  bool leave(std::size_t rank, const Step& step) {
    const Meeting& meeting = meetings_[step.id];
    const auto own = meeting.joined.find(rank);
    if (own == meeting.joined.end() || meeting.joined.size() < own->second->members) {
      return false;
    }
    const double end = meeting.start + meeting.seconds;
    spend_until(rank, std::min(meeting.start, ranks_[rank].sends_until), Kind::transfer);
    spend_until(rank, meeting.start, Kind::wait, meeting.latest);
    spend_until(rank, end, Kind::transfer);

    // The arrows are from or to the root, or else from the rank that came last.
    const Step& part = *own->second;
    const bool has_root = part.partner < ranks_.size();
    const std::size_t other = has_root ? part.partner : meeting.latest;
    if (other != rank && part.rounds > 0) {
      result_.messages.push_back(
          has_root && part.bytes_taken == 0
              ? TimelineMessage{rank, other, meeting.start, end, part.bytes}
              : TimelineMessage{other, rank, meeting.start, end, part.bytes_taken});
    }
    return true;
  }

  const JobTrace& trace_;
  NetworkModel network_;
  double work_factor_;
  std::vector<Rank> ranks_;
  std::map<std::uint64_t, Meeting> meetings_;
  Replay result_;
};

}  // namespace

Replay replay(const JobTrace& trace, NetworkModel network, double work_factor) {
  return Replayer(trace, network, work_factor).run();
}

}  // namespace forkjoin::ranks
