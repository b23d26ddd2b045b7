// An owner's id and name are looked up separately, and the two results are compared. First the
// whole class votes on whether the platform's ids are the roster's: they are if id and name lead to
// the same row more often than not.
//
// A numbered upload (Canvas, Moodle, Brightspace) matches if both agree, or else by a team's name,
// by id alone or by name alone, as far as that vote allows. A plain folder is tried as an id, an
// alias, a name and a repository's name. Anything contradictory or ambiguous gets a reason for a
// hold. Similar names, by edit distance without accents, never match: they only choose who is held
// with the work.
#include "intake/matching.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "intake/teams.hpp"

namespace forkjoin {
namespace {

bool has_number(const Owner& owner) {
  return owner.platform != Platform::none && owner.platform != Platform::blackboard;
}

bool includes(const RosterRows& roster_rows, const RosterRows& one) {
  return one.size() == 1 && std::ranges::count(roster_rows, one[0]) > 0;
}

RosterRows both(RosterRows first, const RosterRows& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Matcher::Matcher(std::vector<RosterEntry>& people, const Roster& roster,
                 const std::vector<Owner>& owners)
    : people_(people), roster_(roster), index_(people) {
  Strings unknown;
  for (const Owner& owner : owners) {
    if (!has_number(owner)) {
      if (index_.called(owner.id).empty()) {
        unknown.push_back(owner.name);
      }
    } else if (const RosterRows by_name = rows_by_name(owner);
               includes(by_name, rows_by_id(owner))) {
      ++agreement_.agreeing;
    } else if (by_name.size() == 1) {
      ++agreement_.conflicting;
      agreement_.example = fmt::format("{} is {} in the download and {} there",
                                       people_[by_name[0]].name, owner.id, people_[by_name[0]].id);
    }
  }
  after_prefix_ = index_.after_common_prefix(unknown);
}

bool Matcher::shares_ids(Platform platform) const {
  const auto has_name = [](const RosterEntry& student) { return !student.name.empty(); };
  // Moodle numbers the participants anew for each assignment, so no other list has those numbers.
  return roster_.platform == platform || roster_.file_name.empty() ||
         agreement_.agreeing > agreement_.conflicting ||
         (platform != Platform::moodle && std::ranges::none_of(people_, has_name));
}

RosterRows Matcher::rows_by_id(const Owner& owner) const {
  if (roster_.file_name.empty()) {
    return index_.with_id(owner.id);
  }
  if (owner.is_anonymous) {
    return {};
  }
  return roster_.platform == owner.platform ? index_.with_id(owner.id)
                                            : index_.with_id_or_alias(owner.id);
}

// Before version 4.1, Moodle gives each member of a group a copy of its work, as "GROUP-NAME".
RosterRows Matcher::rows_after_group(const Owner& owner) const {
  const std::string& name = owner.name;
  for (std::size_t end = name.find('-'); end != std::string::npos; end = name.find('-', end + 1)) {
    const std::string group = name.substr(0, end);
    RosterRows roster_rows = index_.with_name(name.substr(end + 1));
    std::erase_if(roster_rows, [&](std::size_t roster_row) {
      return !looks_like_team(group) && !names_team(group, people_[roster_row].group) &&
             !names_team(group, people_[roster_row].team);
    });
    if (!roster_rows.empty()) {
      return roster_rows;
    }
  }
  return {};
}

// Canvas puts the last name first. The others write a name as a roster does, which tells Li Wei
// from Wei Li.
RosterRows Matcher::rows_by_name(const Owner& owner) const {
  RosterRows roster_rows = index_.with_name(owner.name);
  // Without a roster, the people have Canvas's names, which are one word with the last name first.
  for (const std::string& key : name_keys(owner.name)) {
    roster_rows = roster_rows.empty() ? index_.with_name(key) : roster_rows;
  }
  if (roster_rows.empty() && owner.platform == Platform::moodle) {
    return rows_after_group(owner);
  }
  const auto has_comma = [&](std::size_t roster_row) {
    return contains(people_[roster_row].name, ",");
  };
  if (roster_rows.size() < 2 || owner.platform == Platform::canvas || contains(owner.name, ",") ||
      std::ranges::any_of(roster_rows, has_comma)) {
    return roster_rows;
  }
  RosterRows exact = roster_rows;
  std::erase_if(exact, [&](std::size_t roster_row) {
    return name_words(people_[roster_row].name) != name_words(owner.name);
  });
  // Folding makes Weiß and Weiss one name.
  RosterRows verbatim = exact;
  std::erase_if(verbatim, [&](std::size_t roster_row) {
    return lower_case(people_[roster_row].name) != lower_case(owner.name);
  });
  exact = verbatim.empty() ? exact : verbatim;
  return exact.empty() ? roster_rows : exact;
}

std::string Matcher::describe(const RosterRows& roster_rows) const {
  Strings names;
  for (const std::size_t roster_row : roster_rows) {
    const RosterEntry& student = people_[roster_row];
    names.push_back(student.name.empty() ? student.id
                                         : fmt::format("{} ({})", student.name, student.id));
  }
  return join(names, " or ");
}

RosterRows Matcher::rows_named_in(const std::string& text) const {
  const Strings words = name_words(text);
  RosterRows roster_rows;
  for (std::size_t roster_row = 0; roster_row < people_.size(); ++roster_row) {
    const RosterEntry& student = people_[roster_row];
    const auto is_named = [&](const std::string& word) {
      return word.size() > 1 && std::ranges::count(words, fold_case(word)) > 0;
    };
    if (std::ranges::any_of(name_words(student.name) + student.aliases, is_named)) {
      roster_rows.push_back(roster_row);
    }
  }
  return roster_rows;
}

Match Matcher::unmatched(const Owner& owner, const RosterRows& fitting) const {
  if (!fitting.empty()) {
    return {.hold_reason = fmt::format("'{}' could be {}", owner.name, describe(fitting)),
            .candidates = fitting};
  }
  Match match{.hold_reason = fmt::format("'{}' is not on the roster", owner.name)};
  const std::string key = name_key(to_ascii(owner.name));
  for (std::size_t roster_row = 0; roster_row < people_.size(); ++roster_row) {
    const auto is_close = [&](const std::string& other) {
      return other.size() > 4 && (contains(key, other) || edit_distance(key, other) <= 2);
    };
    if (std::ranges::any_of(name_keys(to_ascii(people_[roster_row].name)), is_close)) {
      match.candidates.push_back(roster_row);
    }
  }
  if (match.candidates.empty() && owner.platform == Platform::none) {
    match.candidates = rows_named_in(owner.id);
  }
  if (!match.candidates.empty()) {
    match.hold_reason += ", which has " + describe(match.candidates);
  }
  return match;
}

Match Matcher::match_by_id(const Owner& owner, std::size_t roster_row,
                           const RosterRows& by_name) const {
  const RosterEntry& student = people_[roster_row];
  if (!by_name.empty()) {
    return {.hold_reason = fmt::format("the id {} is that of {}, but the name is that of {}",
                                       owner.id, describe({roster_row}), describe(by_name)),
            .candidates = both({roster_row}, by_name)};
  }
  // With blind marking, Moodle calls every folder "Participant".
  const bool is_blind =
      roster_.worksheet &&
      name_key(owner.name + student.id) == name_key(student.cells[roster_.worksheet->identifier]);
  const bool is_canvas = owner.platform == Platform::canvas;
  if (is_blind || (is_canvas && !student.team.empty()) ||
      (student.name.empty() && (is_canvas || !looks_like_team(owner.name)))) {
    return {.roster_row = roster_row};
  }
  if (names_overlap(student.name, owner.name) && !looks_like_team(owner.name)) {
    return {.roster_row = roster_row,
            .remark = fmt::format("{} is called '{}' in the download, and was matched by id.",
                                  describe({roster_row}), owner.name)};
  }
  return {.roster_row = is_canvas ? std::optional(roster_row) : std::nullopt,
          .hold_reason = fmt::format("the id {} is that of {}, but the download has the name '{}'",
                                     owner.id, describe({roster_row}), owner.name),
          .candidates = {roster_row},
          .may_be_team = true};
}

Match Matcher::match_numbered(const Owner& owner) {
  const RosterRows by_id = rows_by_id(owner);
  const RosterRows by_name = rows_by_name(owner);
  if (includes(by_name, by_id)) {
    const bool is_groups = index_.with_name(owner.name).empty();
    return {.roster_row = by_id[0],
            .team = is_groups ? find_team(people_[by_id[0]].group, people_) : ""};
  }
  const bool is_canvas = owner.platform == Platform::canvas;
  if (const std::string team = by_name.empty() ? find_team(owner.name, people_) : "";
      !team.empty()) {
    // Canvas gives a team's upload the id of one member, and Moodle that of the group.
    const bool has_member = is_canvas && by_id.size() == 1 && people_[by_id[0]].team == team;
    if (has_member || !is_canvas || by_id.empty() || !shares_ids(owner.platform)) {
      return {.roster_row = has_member ? std::optional(by_id[0]) : std::nullopt, .team = team};
    }
    return {.hold_reason = fmt::format("it is named after the team {}, but has the id of {}", team,
                                       describe(by_id)),
            .candidates = by_id};
  }
  if (by_id.size() == 1 && (shares_ids(owner.platform) ||
                            (is_canvas && by_name.empty() && agreement_.conflicting == 0))) {
    return match_by_id(owner, by_id[0], by_name);
  }
  if (by_name.size() == 1 && shares_ids(owner.platform)) {
    return {.hold_reason = fmt::format("the name is that of {}, but the download has the id {}",
                                       describe(by_name), owner.id),
            .candidates = by_name};
  }
  if (by_name.size() == 1) {
    return {.roster_row = by_name[0]};
  }
  Match match = unmatched(owner, by_name);
  match.may_be_team = looks_like_team(owner.name);
  return match;
}

Match Matcher::match_plain(const Owner& owner) {
  RosterRows roster_rows = index_.with_id_or_alias(owner.id);
  const RosterRows by_name = rows_by_name(owner);
  if (owner.platform == Platform::blackboard && roster_rows.size() == 1 && !by_name.empty() &&
      !includes(by_name, roster_rows)) {
    return match_by_id(owner, roster_rows[0], by_name);
  }
  roster_rows = roster_rows.empty() ? index_.with_id_or_alias(owner.name) : roster_rows;
  roster_rows = roster_rows.empty() ? by_name : roster_rows;
  if (roster_rows.empty() && after_prefix_.contains(owner.name)) {
    roster_rows = {after_prefix_.at(owner.name)};
  }
  // One student's id may be another's user name.
  if (roster_rows.size() == 1 && owner.name.ends_with(people_[roster_rows[0]].id) &&
      index_.with_alias(people_[roster_rows[0]].id).size() > 1) {
    roster_rows = index_.with_alias(people_[roster_rows[0]].id);
  }
  // Teams may be numbered as students are.
  for (std::size_t roster_row = 0; roster_rows.size() == 1 && roster_row < people_.size();
       ++roster_row) {
    if (people_[roster_row].team == owner.id && people_[roster_rows[0]].team != owner.id) {
      roster_rows.push_back(roster_row);
    }
  }
  const RosterRows inner = index_.called(owner.other_name);
  if (inner.size() == 1 && !includes(roster_rows, inner)) {
    roster_rows = both(roster_rows, inner);
  }
  // Such as "20260001 Ada Archer".
  for (const std::string& word : roster_rows.empty() ? name_words(owner.id) : Strings()) {
    const RosterRows with_id = index_.with_id(word);
    if (with_id.size() == 1 &&
        includes(index_.with_name(replace_all(fold_case(owner.id), word, "")), with_id)) {
      roster_rows = with_id;
    }
  }
  if (roster_rows.size() == 1) {
    return {.roster_row = roster_rows[0]};
  }
  const std::string team = roster_rows.empty() ? find_team(owner.id, people_) : "";
  return team.empty() ? unmatched(owner, roster_rows) : Match{.team = team};
}

Match Matcher::match(const Owner& owner) {
  if (owner.is_loose_file) {
    Match match = unmatched(owner, {});
    match.hold_reason = fmt::format("the file {} is in no student's folder", owner.id);
    return match;
  }
  return has_number(owner) ? match_numbered(owner) : match_plain(owner);
}

Match Matcher::named(const std::string& name) {
  const RosterRows roster_rows = index_.called(name);
  return roster_rows.size() == 1 ? Match{.roster_row = roster_rows[0]}
                                 : Match{.team = find_team(name, people_)};
}

}  // namespace forkjoin
