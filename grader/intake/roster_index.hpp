// Looks students up in a roster, by id, alias or name.
#pragma once

#include "assignment/roster.hpp"

namespace forkjoin {

// Places in the roster's list of students, in order and without repeats.
using RosterRows = std::vector<std::size_t>;

class RosterIndex {
 public:
  explicit RosterIndex(const std::vector<RosterEntry>& students);

  bool is_empty() const { return ids_.empty(); }

  RosterRows with_id(const std::string& id) const;

  // The same, and then with that alias.
  RosterRows with_alias(const std::string& id) const;  // An id is an alias too.
  RosterRows with_id_or_alias(const std::string& id) const;

  // In any order of first and last name.
  RosterRows with_name(const std::string& name) const;

  // By id, alias or name, whichever fits first.
  RosterRows called(const std::string& name) const;

  // GitHub Classroom calls a repository ASSIGNMENT-USER, and both parts may have hyphens. This
  // finds the one beginning that leaves the most user names, and returns the names that it
  // explains.
  std::map<std::string, std::size_t> after_common_prefix(const Strings& names) const;

 private:
  using Lookup = std::map<std::string, RosterRows>;

  Lookup ids_;
  Lookup aliases_;
  Lookup names_;
};

}  // namespace forkjoin
