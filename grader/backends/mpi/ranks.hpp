// Turns what the ranks of an MPI job sent into the records of one program.
#pragma once

#include <vector>

#include "support/text.hpp"

namespace forkjoin {

// Each test is told by one rank: the one that cut the run short, or else the lowest on which the
// test failed, or else rank 0. Its inputs name that rank.
std::vector<Strings> merge_ranks(const std::vector<Strings>& records);

// The same, from each rank's own records and the relay's. The job has finished only if every rank
// has, after the same tests. The ranks can reach the relay, so it is trusted only to explain.
std::vector<Strings> merge_job(const std::vector<std::vector<Strings>>& of_each_rank,
                               const std::vector<Strings>& of_relay);

}  // namespace forkjoin
