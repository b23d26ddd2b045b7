#include "intake/rulings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"

namespace forkjoin {
namespace {

// Null if the name fits neither a student nor a team.
template <typename Value>
StudentRulings* rulings_for(const Ruling<Value>& ruling, const std::vector<Submission>& students,
                            Rulings& rulings) {
  try {
    return &rulings.by_submitter[find_student(students, ruling.who).graded_as];
  } catch (const UnknownStudent& error) {
    const auto member = std::ranges::find_if(students, [&](const Submission& student) {
      return !student.team.empty() && name_key(student.team) == name_key(ruling.who);
    });
    if (member != students.end()) {
      return &rulings.by_submitter[member->graded_as];
    }
    rulings.unused.emplace_back(error.reason, fmt::format("{}: {}", ruling.place, error.what()));
    return nullptr;
  }
}

SubmittedEntry submitted_entry_of(const Ruling<Arrival>& ruling) {
  const Arrival& arrival = ruling.value;
  const TimeInterval when = arrival.time.value_or(arrival.overdue.value_or(TimeInterval()));
  return {fmt::format("{} {} {}", ruling.who, when.earliest, when.latest), arrival};
}

}  // namespace

bool is_new(const std::optional<SubmittedEntry>& entry, const std::vector<Delivery>& deliveries) {
  return entry && std::ranges::none_of(deliveries, [&](const Delivery& delivery) {
           return std::ranges::count(delivery.rulings_read, entry->key) > 0;
         });
}

Rulings resolve_rulings(const Assignment& assignment, const std::vector<Submission>& students) {
  Rulings rulings;
  for (const auto& extension : assignment.extensions) {
    if (StudentRulings* const own = rulings_for(extension, students, rulings)) {
      own->extension = std::max(own->extension.value_or(extension.value), extension.value);
    }
  }
  for (const auto& submitted : assignment.submitted) {
    if (submitted.who == other_students) {
      rulings.others_submitted = submitted_entry_of(submitted);
    } else if (StudentRulings* const own = rulings_for(submitted, students, rulings)) {
      own->submitted = submitted_entry_of(submitted);
    }
  }
  for (const auto& files : assignment.files) {
    if (StudentRulings* const own = rulings_for(files, students, rulings)) {
      own->files.insert(files.value.begin(), files.value.end());
    }
  }
  return rulings;
}

}  // namespace forkjoin
