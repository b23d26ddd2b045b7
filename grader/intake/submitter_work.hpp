// Turns the deliveries of one student or team into their answers, each with its lateness.
#pragma once

#include "intake/rulings.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct SubmitterContext {
  const Machine& machine;
  const Assignment& assignment;
  StudentRulings rulings;
  std::optional<SubmittedEntry> others_submitted;
  bool is_others_new = false;  // No earlier run has read that entry.
  Arrival listed;              // What the roster says.
  LatenessContext lateness;
};

// Completes `work`, which has the submitter's id. Returns the deliveries to remember.
std::vector<Delivery> read_submitter_work(std::vector<Delivery> deliveries,
                                          const SubmitterContext& context, Submission& work,
                                          Strings& warnings);

}  // namespace forkjoin
