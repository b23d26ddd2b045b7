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

bool includes(const Seats& seats, const Seats& one) {
  return one.size() == 1 && std::ranges::count(seats, one[0]) > 0;
}

Seats both(Seats first, const Seats& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Matcher::Matcher(std::vector<Enrolled>& people, const Roster& roster,
                 const std::vector<Owner>& owners)
    : people_(people), roster_(roster), index_(people) {
  Strings unknown;
  for (const Owner& owner : owners) {
    if (!has_number(owner)) {
      if (index_.called(owner.id).empty()) {
        unknown.push_back(owner.name);
      }
    } else if (const Seats by_name = seats_by_name(owner); includes(by_name, seats_by_id(owner))) {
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
  const auto has_name = [](const Enrolled& student) { return !student.name.empty(); };
  // Moodle numbers the participants anew for each assignment, so no other list has those numbers.
  return roster_.platform == platform || roster_.file_name.empty() ||
         agreement_.agreeing > agreement_.conflicting ||
         (platform != Platform::moodle && std::ranges::none_of(people_, has_name));
}

Seats Matcher::seats_by_id(const Owner& owner) const {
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
Seats Matcher::seats_after_group(const Owner& owner) const {
  const std::string& name = owner.name;
  for (std::size_t end = name.find('-'); end != std::string::npos; end = name.find('-', end + 1)) {
    const std::string group = name.substr(0, end);
    Seats seats = index_.with_name(name.substr(end + 1));
    std::erase_if(seats, [&](std::size_t seat) {
      return !looks_like_team(group) && !names_team(group, people_[seat].group) &&
             !names_team(group, people_[seat].team);
    });
    if (!seats.empty()) {
      return seats;
    }
  }
  return {};
}

// Canvas puts the last name first. The others write a name as a roster does, which tells Li Wei
// from Wei Li.
Seats Matcher::seats_by_name(const Owner& owner) const {
  Seats seats = index_.with_name(owner.name);
  // Without a roster, the people have Canvas's names, which are one word with the last name first.
  for (const std::string& key : name_keys(owner.name)) {
    seats = seats.empty() ? index_.with_name(key) : seats;
  }
  if (seats.empty() && owner.platform == Platform::moodle) {
    return seats_after_group(owner);
  }
  const auto has_comma = [&](std::size_t seat) { return contains(people_[seat].name, ","); };
  if (seats.size() < 2 || owner.platform == Platform::canvas || contains(owner.name, ",") ||
      std::ranges::any_of(seats, has_comma)) {
    return seats;
  }
  Seats exact = seats;
  std::erase_if(exact, [&](std::size_t seat) {
    return name_words(people_[seat].name) != name_words(owner.name);
  });
  // Folding makes Weiß and Weiss one name.
  Seats verbatim = exact;
  std::erase_if(verbatim, [&](std::size_t seat) {
    return lower_case(people_[seat].name) != lower_case(owner.name);
  });
  exact = verbatim.empty() ? exact : verbatim;
  return exact.empty() ? seats : exact;
}

std::string Matcher::describe(const Seats& seats) const {
  Strings names;
  for (const std::size_t seat : seats) {
    const Enrolled& student = people_[seat];
    names.push_back(student.name.empty() ? student.id
                                         : fmt::format("{} ({})", student.name, student.id));
  }
  return join(names, " or ");
}

Seats Matcher::seats_named_in(const std::string& text) const {
  const Strings words = name_words(text);
  Seats seats;
  for (std::size_t seat = 0; seat < people_.size(); ++seat) {
    const Enrolled& student = people_[seat];
    const auto is_named = [&](const std::string& word) {
      return word.size() > 1 && std::ranges::count(words, fold_case(word)) > 0;
    };
    if (std::ranges::any_of(name_words(student.name) + student.aliases, is_named)) {
      seats.push_back(seat);
    }
  }
  return seats;
}

Match Matcher::unmatched(const Owner& owner, const Seats& fitting) const {
  if (!fitting.empty()) {
    return {.doubt = fmt::format("'{}' could be {}", owner.name, describe(fitting)),
            .suspects = fitting};
  }
  Match match{.doubt = fmt::format("'{}' is not on the roster", owner.name)};
  const std::string key = name_key(to_ascii(owner.name));
  for (std::size_t seat = 0; seat < people_.size(); ++seat) {
    const auto is_close = [&](const std::string& other) {
      return other.size() > 4 && (contains(key, other) || edit_distance(key, other) <= 2);
    };
    if (std::ranges::any_of(name_keys(to_ascii(people_[seat].name)), is_close)) {
      match.suspects.push_back(seat);
    }
  }
  if (match.suspects.empty() && owner.platform == Platform::none) {
    match.suspects = seats_named_in(owner.id);
  }
  if (!match.suspects.empty()) {
    match.doubt += ", which has " + describe(match.suspects);
  }
  return match;
}

Match Matcher::match_by_id(const Owner& owner, std::size_t seat, const Seats& by_name) const {
  const Enrolled& student = people_[seat];
  if (!by_name.empty()) {
    return {.doubt = fmt::format("the id {} is that of {}, but the name is that of {}", owner.id,
                                 describe({seat}), describe(by_name)),
            .suspects = both({seat}, by_name)};
  }
  // With blind marking, Moodle calls every folder "Participant".
  const bool is_blind =
      roster_.worksheet &&
      name_key(owner.name + student.id) == name_key(student.cells[roster_.worksheet->identifier]);
  const bool is_canvas = owner.platform == Platform::canvas;
  if (is_blind || (is_canvas && !student.team.empty()) ||
      (student.name.empty() && (is_canvas || !looks_like_team(owner.name)))) {
    return {.seat = seat};
  }
  if (names_overlap(student.name, owner.name) && !looks_like_team(owner.name)) {
    return {.seat = seat,
            .remark = fmt::format("{} is called '{}' in the download, and was matched by id.",
                                  describe({seat}), owner.name)};
  }
  return {.seat = is_canvas ? std::optional(seat) : std::nullopt,
          .doubt = fmt::format("the id {} is that of {}, but the download has the name '{}'",
                               owner.id, describe({seat}), owner.name),
          .suspects = {seat},
          .may_be_team = true};
}

Match Matcher::match_numbered(const Owner& owner) {
  const Seats by_id = seats_by_id(owner);
  const Seats by_name = seats_by_name(owner);
  if (includes(by_name, by_id)) {
    const bool is_groups = index_.with_name(owner.name).empty();
    return {.seat = by_id[0], .team = is_groups ? find_team(people_[by_id[0]].group, people_) : ""};
  }
  const bool is_canvas = owner.platform == Platform::canvas;
  if (const std::string team = by_name.empty() ? find_team(owner.name, people_) : "";
      !team.empty()) {
    // Canvas gives a team's upload the id of one member, and Moodle that of the group.
    const bool has_member = is_canvas && by_id.size() == 1 && people_[by_id[0]].team == team;
    if (has_member || !is_canvas || by_id.empty() || !shares_ids(owner.platform)) {
      return {.seat = has_member ? std::optional(by_id[0]) : std::nullopt, .team = team};
    }
    return {.doubt = fmt::format("it is named after the team {}, but has the id of {}", team,
                                 describe(by_id)),
            .suspects = by_id};
  }
  if (by_id.size() == 1 && (shares_ids(owner.platform) ||
                            (is_canvas && by_name.empty() && agreement_.conflicting == 0))) {
    return match_by_id(owner, by_id[0], by_name);
  }
  if (by_name.size() == 1 && shares_ids(owner.platform)) {
    return {.doubt = fmt::format("the name is that of {}, but the download has the id {}",
                                 describe(by_name), owner.id),
            .suspects = by_name};
  }
  if (by_name.size() == 1) {
    return {.seat = by_name[0]};
  }
  Match match = unmatched(owner, by_name);
  match.may_be_team = looks_like_team(owner.name);
  return match;
}

Match Matcher::match_plain(const Owner& owner) {
  Seats seats = index_.with_id_or_alias(owner.id);
  const Seats by_name = seats_by_name(owner);
  if (owner.platform == Platform::blackboard && seats.size() == 1 && !by_name.empty() &&
      !includes(by_name, seats)) {
    return match_by_id(owner, seats[0], by_name);
  }
  seats = seats.empty() ? index_.with_id_or_alias(owner.name) : seats;
  seats = seats.empty() ? by_name : seats;
  if (seats.empty() && after_prefix_.contains(owner.name)) {
    seats = {after_prefix_.at(owner.name)};
  }
  // One student's id may be another's user name.
  if (seats.size() == 1 && owner.name.ends_with(people_[seats[0]].id) &&
      index_.with_alias(people_[seats[0]].id).size() > 1) {
    seats = index_.with_alias(people_[seats[0]].id);
  }
  // Teams may be numbered as students are.
  for (std::size_t seat = 0; seats.size() == 1 && seat < people_.size(); ++seat) {
    if (people_[seat].team == owner.id && people_[seats[0]].team != owner.id) {
      seats.push_back(seat);
    }
  }
  const Seats inner = index_.called(owner.other_name);
  if (inner.size() == 1 && !includes(seats, inner)) {
    seats = both(seats, inner);
  }
  // Such as "20260001 Ada Archer".
  for (const std::string& word : seats.empty() ? name_words(owner.id) : Strings()) {
    const Seats with_id = index_.with_id(word);
    if (with_id.size() == 1 &&
        includes(index_.with_name(replace_all(fold_case(owner.id), word, "")), with_id)) {
      seats = with_id;
    }
  }
  if (seats.size() == 1) {
    return {.seat = seats[0]};
  }
  const std::string team = seats.empty() ? find_team(owner.id, people_) : "";
  return team.empty() ? unmatched(owner, seats) : Match{.team = team};
}

Match Matcher::match(const Owner& owner) {
  if (owner.is_loose_file) {
    Match match = unmatched(owner, {});
    match.doubt = fmt::format("the file {} is in no student's folder", owner.id);
    return match;
  }
  return has_number(owner) ? match_numbered(owner) : match_plain(owner);
}

Match Matcher::named(const std::string& name) {
  const Seats seats = index_.called(name);
  return seats.size() == 1 ? Match{.seat = seats[0]} : Match{.team = find_team(name, people_)};
}

}  // namespace forkjoin
