// Who works with whom: from the roster's columns, and from the assignment's `teams`.
#pragma once

#include "intake/roster_index.hpp"

namespace forkjoin {

// Writes the assignment's teams into the students' `team`. Throws UsageError for a member who is
// not among them, or is in two teams.
void assign_teams(const Assignment& assignment, std::vector<RosterEntry>& students);

// Whether a submission of that name is the team's: "Team Red", "teamred" and "hw1-red" are Red's.
bool names_team(const std::string& name, const std::string& team);

// The team of that name; empty unless there is just one. A group of that name becomes a team.
std::string find_team(const std::string& name, std::vector<RosterEntry>& students);

// Such as "Group 7".
bool looks_like_team(const std::string& name);

}  // namespace forkjoin
