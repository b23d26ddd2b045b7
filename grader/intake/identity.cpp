#include "intake/identity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "intake/matching.hpp"
#include "intake/mixed_work.hpp"
#include "intake/teams.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

class Identifier {
 public:
  Identifier(std::vector<Delivery>& deliveries, const Roster& roster, const Assignment& assignment)
      : deliveries_(deliveries),
        roster_(roster),
        assignment_(assignment),
        platform_(platform_of(deliveries)),
        found_{.people = roster.students} {}

  Identities run() {
    add_people_without_roster();
    assign_teams(assignment_, found_.people);
    match_all();
    for (auto& [delivery, match] : matches_) {
      deliveries_[delivery].is_identified = match.is_found() && match.hold_reason.empty();
      if (!match.is_found()) {
        match.roster_row = add_unmatched_person(deliveries_[delivery].owner);
      }
    }
    form_submitters();
    for (const auto& [delivery, match] : matches_) {
      hold_candidates(deliveries_[delivery].owner, match);
    }
    for (Submitter& submitter : found_.submitters) {
      hold_namesakes(submitter);
    }
    return std::move(found_);
  }

 private:
  bool has_roster() const { return !roster_.file_name.empty(); }
  bool has_person(const std::string& id) const {
    return std::ranges::count(found_.people, id, &RosterEntry::id) > 0;
  }

  bool is_declared_team(const std::string& name) const {
    return std::ranges::any_of(assignment_.teams,
                               [&](const auto& team) { return names_team(name, team.who); });
  }

  // Whether a folder or an archive is named after somebody in the platform's download.
  bool has_account(const Owner& owner) const {
    return owner.platform == Platform::none &&
           std::ranges::any_of(deliveries_, [&](const Delivery& other) {
             return other.owner.platform != Platform::none &&
                    std::ranges::count(name_keys(owner.name), name_key(other.owner.name)) > 0;
           });
  }

  // With a roster, only those that the instructor has said to grade under their own names.
  void add_people_without_roster() {
    for (const Delivery& delivery : deliveries_) {
      const Owner& owner = delivery.owner;
      const auto* const ruling = ruling_on(owner, assignment_);
      const bool is_team =
          owner.platform == Platform::moodle
              ? is_declared_team(owner.name) || looks_like_team(owner.name) || owner.is_anonymous
              : owner.platform != Platform::canvas && is_declared_team(owner.name);
      const bool is_wanted = ruling == nullptr ? !has_roster() && !is_team && !owner.is_loose_file
                                               : ruling->value == ruling->who;
      if (is_wanted && !has_person(owner.id) && (ruling != nullptr || !has_account(owner))) {
        found_.people.push_back({.id = owner.id, .name = owner.name, .aliases = {label_of(owner)}});
      }
    }
    if (has_roster()) {
      return;
    }
    Strings named;
    for (const auto& team : assignment_.teams) {
      named = named + team.value;
    }
    for (const auto& ruling : assignment_.students) {
      if (ruling.value != no_student && !is_declared_team(ruling.value)) {
        named.push_back(ruling.value);
      }
    }
    for (const std::string& name : named) {
      if (RosterIndex(found_.people).called(name).empty()) {
        found_.people.push_back({.id = name});
      }
    }
  }

  void match_all() {
    std::vector<Owner> owners;
    for (const Delivery& delivery : deliveries_) {
      // Earlier downloads must not outvote this one on whether the platform's export fits it.
      const bool has_vote = !delivery.is_remembered || delivery.owner.platform == Platform::none ||
                            delivery.owner.platform != roster_.platform;
      if (has_vote && ruling_on(delivery.owner, assignment_) == nullptr) {
        owners.push_back(delivery.owner);
      }
    }
    Matcher matcher(found_.people, roster_, owners);
    for (std::size_t i = 0; i < deliveries_.size(); ++i) {
      const auto* const ruling = ruling_on(deliveries_[i].owner, assignment_);
      deliveries_[i].ruled_to = ruling == nullptr ? "" : ruling->value;
      if (ruling == nullptr) {
        matches_[i] = matcher.match(deliveries_[i].owner);
        hold_mixed_work(deliveries_[i], matcher, matches_[i]);
      } else if (ruling->value != no_student) {
        matches_[i] = matcher.named(ruling->value);
        if (!matches_[i].is_found()) {
          throw UsageError(fmt::format("{}: '{}' is not the id of a student, a team's name or '{}'",
                                       ruling->place, ruling->value, no_student));
        }
      }
    }
    require_fitting_roster(matcher.agreement());
    for (std::size_t roster_row = 0; roster_row < found_.people.size(); ++roster_row) {
      if (matcher.shares_ids(platform_) && has_platforms_form(found_.people[roster_row].id)) {
        found_.platform_ids[roster_row] = found_.people[roster_row].id;
      }
    }
  }

  // Where no roster vouches for a folder's name, it may be that of a section or of a download.
  void hold_mixed_work(const Delivery& delivery, const Matcher& matcher, Match& match) const {
    if (delivery.owner.platform != Platform::none || (has_roster() && match.is_found())) {
      return;
    }
    if (const Strings inside = students_inside(delivery, assignment_); !inside.empty()) {
      match.hold_reason = fmt::format(
          "'{}' seems to hold the work of several students, such as {}; if so, grade it as a "
          "download of its own",
          delivery.owner.id, listed_in_words(inside));
    }
    for (const DeliveredFile& file : delivery.attempts.back().files) {
      const RosterRows named = has_roster() ? matcher.rows_named_in(file.path) : RosterRows();
      match.candidates.insert(match.candidates.end(), named.begin(), named.end());
    }
  }

  // A roster may have the platform's ids in a column other than its own ids'.
  bool has_platforms_form(const std::string& id) const {
    static const Pattern number("[0-9]+");
    const auto is_own_id = [&](const auto& entry) {
      const Owner& owner = deliveries_[entry.first].owner;
      return owner.platform == platform_ && entry.second.roster_row &&
             found_.people[*entry.second.roster_row].id == owner.id;
    };
    const auto is_other_entry = [&](const Delivery& delivery) {
      return delivery.owner.id == id &&
             (delivery.owner.platform != platform_ || delivery.owner.is_anonymous);
    };
    return number.matches(id) && (!has_roster() || std::ranges::any_of(matches_, is_own_id)) &&
           (has_roster() || std::ranges::none_of(deliveries_, is_other_entry));
  }

  void require_fitting_roster(const Agreement& agreement) {
    const std::string& file = roster_.file_name;
    if (!has_roster()) {
      return;
    }
    if (agreement.conflicting > agreement.agreeing && roster_.platform == platform_) {
      throw UsageError(fmt::format(
          "{} is {}: {}. Export it again, from where this download came", file,
          roster_.worksheet ? "the worksheet of another assignment" : "from another Canvas",
          agreement.example));
    }
    const bool has_any = std::ranges::any_of(matches_, [](const auto& entry) {
      return entry.second.is_found() || !entry.second.candidates.empty();
    });
    if (!has_any && matches_.size() > 1) {
      const Owner& owner = deliveries_[matches_.begin()->first].owner;
      throw UsageError(fmt::format(
          "{} has none of the students in the download, such as '{}'. {}", file, label_of(owner),
          owner.is_anonymous
              ? "Turn anonymous grading off and download again, or leave the roster out"
              : "Use this class's roster, with a column 'username' or 'team' that has those "
                "names"));
    }
    if (agreement.conflicting > 0 && agreement.conflicting >= agreement.agreeing &&
        roster_.platform != platform_) {
      found_.warnings.push_back(
          fmt::format("{} has other ids than the download, so students were matched by name: {}.",
                      file, agreement.example));
    }
  }

  std::size_t add_unmatched_person(const Owner& owner) {
    const auto [stranger, is_new] =
        unmatched_people_.try_emplace(label_of(owner), found_.people.size());
    if (!is_new) {
      return stranger->second;
    }
    std::string id = has_person(owner.id) ? label_of(owner) : owner.id;
    while (has_person(id)) {
      id += "?";
    }
    found_.people.push_back({.id = id, .name = owner.name});
    return found_.people.size() - 1;
  }

  void form_submitters() {
    std::map<std::string, std::size_t> teams;
    for (std::size_t roster_row = 0; roster_row < found_.people.size(); ++roster_row) {
      const std::string& team = found_.people[roster_row].team;
      const std::size_t next = found_.submitters.size();
      submitter_of_.push_back(team.empty() ? next : teams.try_emplace(team, next).first->second);
      found_.submitters.resize(std::max(next, submitter_of_.back() + 1));
      found_.submitters[submitter_of_.back()].members.push_back(roster_row);
    }
    for (const auto& [delivery, match] : matches_) {
      const Owner& owner = deliveries_[delivery].owner;
      Submitter& submitter = found_.submitters[match.roster_row ? submitter_of_[*match.roster_row]
                                                                : teams.at(match.team)];
      submitter.deliveries.push_back(delivery);
      if (!match.hold_reason.empty() && submitter.holds.empty()) {
        submitter.holds.push_back(
            {HoldKind::identity, "", reason_for(owner, match), remedy_for(owner, match)});
      } else if (match.hold_reason.empty() && match.roster_row && owner.platform == platform_ &&
                 !owner.is_anonymous) {
        found_.platform_ids[*match.roster_row] = owner.id;
      }
      if (!match.remark.empty() && std::ranges::count(found_.warnings, match.remark) == 0) {
        found_.warnings.push_back(match.remark);
      }
    }
  }

  std::string reason_for(const Owner& owner, const Match& match) const {
    return has_roster() || owner.is_loose_file || match.is_found()
               ? match.hold_reason
               : fmt::format("'{}' looks like a team, and nothing says who is in it", owner.name);
  }

  static std::string remedy_for(const Owner& owner, const Match& match) {
    const std::string label = yaml_text(label_of(owner));
    const std::string as_student =
        fmt::format("students: {{{}: ID}}, or '{}' instead of an id", label, no_student);
    return match.may_be_team ? fmt::format("teams: {{{}: [ID, ID]}} for a team; otherwise {}",
                                           yaml_text(owner.name), as_student)
                             : as_student;
  }

  // Whoever has handed in nothing else cannot get 0 while this may be their work.
  void hold_candidates(const Owner& owner, const Match& match) {
    for (Submitter& submitter : found_.submitters) {
      const bool is_suspect = std::ranges::find_first_of(submitter.members, match.candidates) !=
                              submitter.members.end();
      if (!match.hold_reason.empty() && submitter.deliveries.empty() &&
          (is_suspect || match.may_be_team) && submitter.holds.empty()) {
        submitter.holds.push_back(
            {HoldKind::identity, "",
             fmt::format("'{}' may be their work, or their team's", label_of(owner)),
             remedy_for(owner, match)});
      }
    }
  }

  // Two accounts of one platform are two people, even where the roster has one row for both.
  void hold_namesakes(Submitter& submitter) {
    std::map<std::string, const Owner*> accounts;
    for (const std::size_t delivery : submitter.deliveries) {
      const Owner& owner = deliveries_[delivery].owner;
      const bool is_account = owner.platform == platform_ && platform_ != Platform::none;
      if (is_account && submitter.members.size() == 1 && ruling_on(owner, assignment_) == nullptr) {
        accounts[owner.id] = &owner;
      }
    }
    if (accounts.size() > 1) {
      const Owner& first = *accounts.begin()->second;
      submitter.holds.push_back({HoldKind::identity, "",
                                 fmt::format("both '{}' and '{}' fit this student", label_of(first),
                                             label_of(*accounts.rbegin()->second)),
                                 remedy_for(first, {})});
    }
  }

  std::vector<Delivery>& deliveries_;
  const Roster& roster_;
  const Assignment& assignment_;
  Platform platform_;
  Identities found_;
  std::map<std::size_t, Match> matches_;                 // By delivery. Those to ignore have none.
  std::map<std::string, std::size_t> unmatched_people_;  // Roster rows, by label.
  std::vector<std::size_t> submitter_of_;                // By roster row.
};

}  // namespace

Platform platform_of(const std::vector<Delivery>& deliveries) {
  std::map<Platform, std::size_t> counts = {{Platform::none, 0}};
  for (const Delivery& delivery : deliveries) {
    counts[delivery.owner.platform] += delivery.owner.platform == Platform::none ? 0 : 1;
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

std::string label_of(const Owner& owner) {
  const bool is_numbered =
      owner.platform != Platform::none && owner.platform != Platform::blackboard;
  return is_numbered && !owner.is_anonymous ? owner.name + "_" + owner.id : owner.id;
}

const Ruling<std::string>* ruling_on(const Owner& owner, const Assignment& assignment) {
  for (const std::string& name : {label_of(owner), owner.id, owner.name}) {
    for (const Ruling<std::string>& ruling : assignment.students) {
      if (fold_case(ruling.who) == fold_case(name)) {
        return &ruling;
      }
    }
  }
  return nullptr;
}

Identities identify(std::vector<Delivery>& deliveries, const Roster& roster,
                    const Assignment& assignment) {
  return Identifier(deliveries, roster, assignment).run();
}

}  // namespace forkjoin
