// What a traced call of an MPI answer comes to: the figures for the rules and for the profile.
#pragma once

#include <map>

#include "profile/mpi/replay.hpp"

namespace forkjoin::ranks {

// Only the addresses that are in the answer.
using LineOfAddress = std::map<std::uint64_t, SourceLine>;

// As a budget counts them, for the whole call even if its trace is cut.
struct Counts {
  double messages = 0;
  double bytes = 0;
  double rounds = 0;
};

// One MPI function on one line, on all ranks together.
struct CallSite {
  SourceLine place;
  std::string name;
  double calls = 0;
  double messages = 0;
  double bytes = 0;
  double waiting = 0;  // In seconds, as is the next.
  double transferring = 0;
  bool sends_single_messages = false;
};

struct WaitForRank {
  std::size_t rank = 0;
  std::size_t awaited = 0;
  SourceLine place;
  std::string name;
  double seconds = 0;
};

struct JobSummary {
  JobTrace trace;
  LineOfAddress lines;
  Counts counts;
  bool is_hybrid = false;

  Replay replayed;
  double seconds_on_free_network = 0;
  double seconds_without_work = 0;
  std::vector<double> work;        // Of each rank.
  std::vector<CallSite> sites;     // The longest first, as in the next.
  std::vector<WaitForRank> waits;  // Summed over the calls of a line.

  // The rank that sends or receives the most single messages, and its share of them.
  std::size_t hub = 0;
  double share_of_hub = 0;

  // The median work of a rank when the same test has half the ranks, if that was measured.
  std::optional<double> work_on_half;

  double total_work() const;
  double median_work() const;  // It leaves out a rank that also reads the input.
  std::size_t busiest() const;
  int threads() const;  // Of the rank that had the most.
  bool any_rank(bool RankTrace::* flag) const;
  double communication_share() const;  // Of the time: what a free network would save.
  SourceLine line_at(std::uint64_t address) const;

  // The seconds of one rank's work on each line. They have no line if no sample had one.
  std::map<SourceLine, double> work_by_line(std::size_t rank) const;
};

JobSummary summarise(JobTrace trace, LineOfAddress lines, Counts counts, bool is_hybrid);

// Those of the calls and of the samples.
std::vector<std::uint64_t> addresses_in(const JobTrace& trace);

}  // namespace forkjoin::ranks
