#include "intake/teams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "support/error.hpp"

namespace forkjoin {

void assign_teams(const Assignment& assignment, std::vector<RosterEntry>& students) {
  // "Red" and "red" in a column are one team.
  std::map<std::string, std::string> spellings;
  const auto spelling_of = [&](const std::string& team) {
    return spellings.try_emplace(join(name_words(team), " "), team).first->second;
  };
  for (RosterEntry& student : students) {
    student.team = spelling_of(student.team);
  }
  const RosterIndex index(students);
  std::set<std::size_t> placed;
  for (const auto& [team, members, place] : assignment.teams) {
    for (const std::string& member : members) {
      const RosterRows roster_rows = index.called(member);
      if (roster_rows.size() != 1) {
        throw UsageError(fmt::format("{}: '{}' names {} on the roster; use an id from there", place,
                                     member, roster_rows.empty() ? "nobody" : "several students"));
      }
      if (!placed.insert(roster_rows[0]).second) {
        throw UsageError(fmt::format("{}: '{}' is in the teams twice; keep one", place, member));
      }
      students[roster_rows[0]].team = spelling_of(team);
    }
  }
}

bool names_team(const std::string& name, const std::string& team) {
  static const Pattern prefixed(R"([^-]*[0-9]-(.+))");
  const std::string wanted = name_key(team);
  const std::string key = name_key(name);
  const auto parts = prefixed.groups(name);
  return !wanted.empty() && (key == wanted || key == "team" + wanted || key == "group" + wanted ||
                             (parts && names_team((*parts)[1], team)));
}

std::string find_team(const std::string& name, std::vector<RosterEntry>& students) {
  std::set<std::string> all;
  for (const RosterEntry& student : students) {
    all.insert(student.team.empty() ? student.group : student.team);
  }
  Strings fitting;
  std::ranges::copy_if(all, std::back_inserter(fitting),
                       [&](const std::string& team) { return names_team(name, team); });
  if (fitting.size() > 1) {
    std::erase_if(fitting, [&](const std::string& team) { return team != name; });
  }
  if (fitting.size() != 1) {
    return "";
  }
  for (RosterEntry& student : students) {
    student.team = student.team.empty() && student.group == fitting[0] ? fitting[0] : student.team;
  }
  return fitting[0];
}

bool looks_like_team(const std::string& name) {
  static const Pattern word(
      "(teams?|groups?|gruppe|groupe|grupo|gruppo|groep|[ée]quipe|equipo)[0-9]*");
  return std::ranges::any_of(name_words(name), [](const auto& part) { return word.matches(part); });
}

}  // namespace forkjoin
