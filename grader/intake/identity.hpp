// Decides whose each delivery is.
//
// A platform gives an id and a name, and each is looked up in the roster. The ids count if the
// roster is that platform's export, or if id and name agree for most of the class. Otherwise the
// roster has ids of its own, and only names count. Whatever is not certain is held, together with
// the students whose work it may be. Without a roster, the download's own names make one.
#pragma once

#include "intake/roster_index.hpp"
#include "intake/submission.hpp"

namespace forkjoin {

// Who hands in together: a team, or one student.
struct Submitter {
  RosterRows members;
  std::vector<std::size_t> deliveries;
  std::vector<Hold> holds;
};

struct Identities {
  std::vector<RosterEntry>
      people;  // The roster's students, and then those that only the download has.
  std::map<std::size_t, std::string> platform_ids;  // By roster row.
  std::vector<Submitter> submitters;
  Strings warnings;
};

// The platform that most of them came from.
Platform platform_of(const std::vector<Delivery>& deliveries);

// How `students` in the assignment file names it.
std::string label_of(const Owner& owner);

// Its entry under `students`, or null.
const Ruling<std::string>* ruling_on(const Owner& owner, const Assignment& assignment);

// Sets `is_identified` and `ruled_to`. Throws UsageError if the roster does not fit the download as
// a whole.
Identities identify(std::vector<Delivery>& deliveries, const Roster& roster,
                    const Assignment& assignment);

}  // namespace forkjoin
