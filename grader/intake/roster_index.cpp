#include "intake/roster_index.hpp"

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"

namespace forkjoin {
namespace {

void add_row(RosterRows& roster_rows, std::size_t roster_row) {
  if (roster_rows.empty() || roster_rows.back() != roster_row) {
    roster_rows.push_back(roster_row);
  }
}

RosterRows rows_at(const std::map<std::string, RosterRows>& lookup, const std::string& key) {
  const auto found = lookup.find(key);
  return found == lookup.end() || key.empty() ? RosterRows() : found->second;
}

// A spreadsheet drops the zeros before a number.
std::string id_key(const std::string& id) {
  static const Pattern padded("0+([0-9]+)");
  const auto parts = padded.groups(id);
  return parts ? (*parts)[1] : fold_case(id);
}

}  // namespace

RosterIndex::RosterIndex(const std::vector<RosterEntry>& students) {
  for (std::size_t roster_row = 0; roster_row < students.size(); ++roster_row) {
    add_row(ids_[students[roster_row].id], roster_row);
    for (const std::string& alias :
         Strings{students[roster_row].id} + students[roster_row].aliases) {
      add_row(aliases_[id_key(alias)], roster_row);
    }
    for (const std::string& key : name_keys(students[roster_row].name)) {
      add_row(names_[key], roster_row);
    }
  }
}

RosterRows RosterIndex::with_id(const std::string& id) const {
  return rows_at(ids_, id);
}

RosterRows RosterIndex::with_alias(const std::string& id) const {
  return rows_at(aliases_, id_key(id));
}

RosterRows RosterIndex::with_id_or_alias(const std::string& id) const {
  const RosterRows roster_rows = with_id(id);
  return roster_rows.empty() ? with_alias(id) : roster_rows;
}

RosterRows RosterIndex::with_name(const std::string& name) const {
  return rows_at(names_, name_key(name));
}

RosterRows RosterIndex::called(const std::string& name) const {
  const RosterRows roster_rows = with_id_or_alias(name);
  return roster_rows.empty() ? with_name(name) : roster_rows;
}

std::map<std::string, std::size_t> RosterIndex::after_common_prefix(const Strings& names) const {
  // One name alone proves nothing: ann-lee need not be the work of lee.
  static const Pattern assignment_name(".*[0-9]");
  std::map<std::string, std::map<std::string, std::size_t>> by_prefix;
  for (const std::string& name : names) {
    for (std::size_t end = name.find_first_of("-_"); end != std::string::npos;
         end = name.find_first_of("-_", end + 1)) {
      if (const RosterRows roster_rows = called(name.substr(end + 1)); roster_rows.size() == 1) {
        by_prefix[lower_case(name.substr(0, end))][name] = roster_rows[0];
      }
    }
  }
  // Of equals the first wins, and a beginning sorts before any that continues it.
  std::map<std::string, std::size_t> most;
  for (const auto& [prefix, explained] : by_prefix) {
    if (explained.size() > most.size() &&
        (explained.size() > 1 || assignment_name.matches(prefix))) {
      most = explained;
    }
  }
  return most;
}

}  // namespace forkjoin
