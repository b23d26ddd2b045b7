// Turns the deliveries of one student or team into their answers, each with its lateness.
#pragma once

#include "intake/rulings.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct PartyContext {
  const Machine& machine;
  const Assignment& assignment;
  StudentRulings rulings;
  std::optional<Settlement> others_submitted;
  bool is_others_new = false;  // No earlier run has read that entry.
  Arrival listed;              // What the roster says.
  LatenessContext lateness;
};

// Completes `work`, which has the party's id. Returns the deliveries to remember.
std::vector<Delivery> read_party_work(std::vector<Delivery> deliveries, const PartyContext& context,
                                      Submission& work, Strings& warnings);

}  // namespace forkjoin
