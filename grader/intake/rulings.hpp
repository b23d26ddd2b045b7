// Finds the students that an assignment's `extensions`, `submitted` and `files` speak of.
#pragma once

#include "intake/submission.hpp"

namespace forkjoin {

// An entry of `submitted`. It is for the work that was there when it was first read.
struct SubmittedEntry {
  std::string key;  // Changes with the entry.
  Arrival arrival;
};

// Whether there is an entry, and no earlier run on these deliveries has read it.
bool is_new(const std::optional<SubmittedEntry>& entry, const std::vector<Delivery>& deliveries);

struct StudentRulings {
  std::optional<std::time_t> extension;
  std::optional<SubmittedEntry> submitted;
  FileChoices files;
};

struct Rulings {
  std::map<std::string, StudentRulings> by_submitter;  // By `graded_as`: a team shares them.
  std::optional<SubmittedEntry> others_submitted;
  std::vector<UnknownStudent> unused;  // Each message starts with the entry's place.
};

Rulings resolve_rulings(const Assignment& assignment, const std::vector<Submission>& students);

}  // namespace forkjoin
