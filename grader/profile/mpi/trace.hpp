// What one rank did in one call of the answer, as harness/mpi/trace.cpp records it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "support/text.hpp"

namespace forkjoin::ranks {

struct Step {
  enum class Kind : char {
    send = 's',
    end_of_send = 'w',
    receive = 'r',
    probe = 'p',
    join = 'j',  // A collective call.
    leave = 'l',
  };

  Kind kind = Kind::send;
  std::size_t partner = 0;  // The receiver, the sender, or the root. No rank's if there is no root.
  std::uint64_t id = 0;  // A message's number among its sender's, from 1; or a collective call's.
  double messages = 0;   // As a budget counts them.
  double bytes = 0;
  // The rest are for joining.
  std::size_t members = 0;
  double rounds = 0;
  double bytes_through_port = 0;  // One after another, in or out.
  double bytes_taken = 0;
};

struct TracedCall {
  std::string name;
  std::uint64_t address = 0;
  double work_before = 0;  // In CPU seconds.
  std::vector<Step> steps;
};

struct WorkSample {
  double weight = 0;
  bool is_in_parallel_region = false;
  std::vector<std::uint64_t> addresses;  // The innermost first.
};

struct RankTrace {
  char pass = 't';  // See harness/mpi/trace.hpp.
  std::vector<TracedCall> calls;
  double last_work = 0;
  std::vector<WorkSample> samples;
  int threads = 1;
  bool is_cut = false;        // It has only the first calls.
  bool has_chosen = false;    // Among messages, by their time in the model.
  bool is_unordered = false;  // What it did may depend on which rank had a core.

  double work() const;
};

// One for each rank.
using JobTrace = std::vector<RankTrace>;

// From a record `rank-trace`. Nothing if it is not valid.
std::optional<RankTrace> read_rank_trace(const Strings& record);

// The pass with the least work, in which each stretch of work has the least time that it took in
// any pass with the same calls. It has the samples and the threads of all. `passes` is not empty.
JobTrace combine_passes(const std::vector<JobTrace>& passes);

}  // namespace forkjoin::ranks
