// Looks up one delivery's owner among the people of a class.
#pragma once

#include "intake/delivery.hpp"
#include "intake/roster_index.hpp"

namespace forkjoin {

struct Match {
  std::optional<std::size_t> roster_row;
  std::string team;         // If the delivery is named after one. There need be no row then.
  std::string hold_reason;  // Why it is held. With a row, it is held under that student's name.
  RosterRows candidates;    // Whose it may be.
  bool may_be_team = false;
  std::string remark;  // For the instructor.

  bool is_found() const { return roster_row || !team.empty(); }
};

// Of the deliveries whose name is on the roster: does the platform's id lead to the same row?
struct Agreement {
  std::size_t agreeing = 0;
  std::size_t conflicting = 0;
  std::string example;  // Of a conflict.
};

class Matcher {
 public:
  // `people` must outlive it. Groups that deliveries are named after become teams there.
  Matcher(std::vector<RosterEntry>& people, const Roster& roster, const std::vector<Owner>& owners);

  Match match(const Owner& owner);

  // The student or team that the instructor calls so.
  Match named(const std::string& name);

  // Those who have a word of the text as an id, a user name or a part of their name.
  RosterRows rows_named_in(const std::string& text) const;

  const Agreement& agreement() const { return agreement_; }
  bool shares_ids(Platform platform) const;

 private:
  RosterRows rows_by_id(const Owner& owner) const;
  RosterRows rows_after_group(const Owner& owner) const;
  RosterRows rows_by_name(const Owner& owner) const;
  std::string describe(const RosterRows& roster_rows) const;
  Match match_by_id(const Owner& owner, std::size_t roster_row, const RosterRows& by_name) const;
  Match match_numbered(const Owner& owner);
  Match match_plain(const Owner& owner);
  Match unmatched(const Owner& owner, const RosterRows& fitting) const;

  std::vector<RosterEntry>& people_;
  const Roster& roster_;
  RosterIndex index_;
  Agreement agreement_;
  std::map<std::string, std::size_t> after_prefix_;
};

}  // namespace forkjoin
