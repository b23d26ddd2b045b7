#include "intake/roster_index.hpp"

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"

namespace forkjoin {
namespace {

void add_seat(Seats& seats, std::size_t seat) {
  if (seats.empty() || seats.back() != seat) {
    seats.push_back(seat);
  }
}

Seats seats_at(const std::map<std::string, Seats>& lookup, const std::string& key) {
  const auto found = lookup.find(key);
  return found == lookup.end() || key.empty() ? Seats() : found->second;
}

// A spreadsheet drops the zeros before a number.
std::string id_key(const std::string& id) {
  static const Pattern padded("0+([0-9]+)");
  const auto parts = padded.groups(id);
  return parts ? (*parts)[1] : fold_case(id);
}

}  // namespace

RosterIndex::RosterIndex(const std::vector<Enrolled>& students) {
  for (std::size_t seat = 0; seat < students.size(); ++seat) {
    add_seat(ids_[students[seat].id], seat);
    for (const std::string& alias : Strings{students[seat].id} + students[seat].aliases) {
      add_seat(aliases_[id_key(alias)], seat);
    }
    for (const std::string& key : name_keys(students[seat].name)) {
      add_seat(names_[key], seat);
    }
  }
}

Seats RosterIndex::with_id(const std::string& id) const {
  return seats_at(ids_, id);
}

Seats RosterIndex::with_alias(const std::string& id) const {
  return seats_at(aliases_, id_key(id));
}

Seats RosterIndex::with_id_or_alias(const std::string& id) const {
  const Seats seats = with_id(id);
  return seats.empty() ? with_alias(id) : seats;
}

Seats RosterIndex::with_name(const std::string& name) const {
  return seats_at(names_, name_key(name));
}

Seats RosterIndex::called(const std::string& name) const {
  const Seats seats = with_id_or_alias(name);
  return seats.empty() ? with_name(name) : seats;
}

std::map<std::string, std::size_t> RosterIndex::after_common_prefix(const Strings& names) const {
  // One name alone proves nothing: ann-lee need not be the work of lee.
  static const Pattern assignment_name(".*[0-9]");
  std::map<std::string, std::map<std::string, std::size_t>> by_prefix;
  for (const std::string& name : names) {
    for (std::size_t end = name.find_first_of("-_"); end != std::string::npos;
         end = name.find_first_of("-_", end + 1)) {
      if (const Seats seats = called(name.substr(end + 1)); seats.size() == 1) {
        by_prefix[lower_case(name.substr(0, end))][name] = seats[0];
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
