// A gradebook as results.json, and what has changed since the last one.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// The field names are a contract; docs/assignments.md lists them.
std::string results_json(const Gradebook& book);

struct Change {
  std::string student;
  std::string what;  // An exercise, an item, or "total".
  std::string before;
  std::string after;
};

// For the student `always`, also what stayed as it was.
std::vector<Change> changes_since(const std::string& earlier_json, const Gradebook& book,
                                  const std::string& always);

}  // namespace forkjoin
