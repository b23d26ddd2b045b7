#include "intake/submissions.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "intake/all_deliveries.hpp"
#include "intake/answers.hpp"
#include "intake/collector.hpp"
#include "intake/folder_hash.hpp"
#include "intake/identity.hpp"
#include "intake/submitter_work.hpp"
#include "intake/walk.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::time_t time_saved(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? status.st_mtime : 0;
}

std::vector<Submission> students_of(const Identities& identities, const Submissions& work,
                                    const std::vector<Delivery>& deliveries) {
  std::vector<Submission> students(identities.people.size());
  for (const Submitter& submitter : identities.submitters) {
    for (const std::size_t roster_row : submitter.members) {
      const RosterEntry& person = identities.people[roster_row];
      Submission& student = students[roster_row];
      student = {.id = person.id,
                 .name = person.name.empty() ? person.id : person.name,
                 .aliases = person.aliases,
                 .team = person.team,
                 .graded_as = identities.people[submitter.members[0]].id,
                 .handed_in = !submitter.deliveries.empty(),
                 .holds = submitter.holds};
      if (roster_row < work.roster.students.size()) {
        student.enrolled = person;
      }
      if (identities.platform_ids.contains(roster_row)) {
        student.platform_id = identities.platform_ids.at(roster_row);
        student.aliases.push_back(student.platform_id);
      }
      for (const std::size_t delivery : submitter.deliveries) {
        if (submitter.members.size() == 1) {
          student.aliases.push_back(deliveries[delivery].owner.id);
        }
      }
    }
  }
  return students;
}

// Of a team, the latest that the roster gives for any member.
Arrival listed_arrival(const Submitter& submitter, const std::vector<RosterEntry>& people) {
  const auto order = [&](std::size_t roster_row) {
    const Arrival& arrival = people[roster_row].arrival;
    return std::tuple(arrival.is_marked_late(), arrival.time.value_or(TimeInterval()).earliest,
                      arrival.is_known(), !arrival.unreadable.empty());
  };
  return people[std::ranges::max(submitter.members, {}, order)].arrival;
}

bool is_anybody_marked_late(const std::vector<Delivery>& deliveries, const Roster& roster) {
  const auto is_late = [](const auto& one) { return one.arrival.is_marked_late(); };
  return std::ranges::any_of(roster.students, is_late) ||
         std::ranges::any_of(deliveries, [&](const Delivery& delivery) {
           return std::ranges::any_of(delivery.attempts, is_late);
         });
}

// The roster may say that a student has handed in, although no download has their work. In a
// worksheet, that is the status which most of those with work have.
void hold_missing_work(const Assignment& assignment, Rulings& rulings, Submissions& work) {
  const std::optional<Worksheet>& sheet = work.roster.worksheet;
  const auto status_of = [&](const Submission& student) {
    const bool is_listed = sheet && student.enrolled && student.enrolled->arrival.is_known();
    const std::string cell = is_listed ? cell_at(student.enrolled->cells, sheet->status) : "";
    return std::string(before(cell, " - "));
  };
  std::map<std::string, std::size_t> counts;
  std::size_t with_work = 0;
  for (const Submission& student : work.students) {
    counts[status_of(student)] += student.handed_in ? 1 : 0;
    with_work += student.handed_in ? 1 : 0;
  }
  for (Submission& student : work.students) {
    if (student.handed_in || !student.holds.empty() || !student.enrolled) {
      continue;
    }
    const std::string status = status_of(student);
    const bool is_listed = sheet ? status.starts_with("Submitted") || status.starts_with("Draft") ||
                                       (!status.empty() && 2 * counts[status] > with_work)
                                 : student.enrolled->arrival.time.has_value();
    const std::string reason = "the roster lists a submission, but the download has none";
    student.unsearched = is_listed && assignment.exercises.empty() ? reason : "";
    for (const std::string& exercise : is_listed ? assignment.ids() : Strings()) {
      if (!rulings.by_submitter[student.graded_as].files.contains(exercise)) {
        student.holds.push_back(
            {HoldKind::file, exercise, reason,
             "grade a download that has it, or " + file_remedy(student, exercise, no_file)});
      }
    }
  }
}

bool is_penalised(const Submission& student) {
  const auto is_late = [](const auto& entry) { return entry.second[0].lateness.percent > 0; };
  return std::ranges::any_of(student.answers, is_late) ||
         std::ranges::any_of(student.written, is_late);
}

// A misspelt name could cost somebody their extension. Without a roster, the name may be that of a
// student who has handed in nothing yet, unless it is close to another's.
void report_unused(const Rulings& rulings, Submissions& work) {
  for (const UnknownStudent& problem : rulings.unused) {
    const bool is_mistake =
        !work.roster.file_name.empty() || problem.reason != UnknownStudent::Reason::no_match;
    if (is_mistake && std::ranges::any_of(work.students, is_penalised)) {
      throw UsageError(problem.what());
    }
    work.warnings.push_back(fmt::format("An entry was not used: {}", problem.what()));
  }
}

// Such an answer may get 0 for a reason that the instructor would want to know.
void warn_of_shapes(Submissions& work) {
  for (const Submission& student : work.students) {
    for (const auto& [exercise, answers] : student.answers) {
      if (student.id == student.graded_as && !answers[0].shape_problem.empty()) {
        work.warnings.push_back(
            fmt::format("{}, {}: {}.", name_and_id(student), exercise, answers[0].shape_problem));
      }
    }
  }
}

void check_who_deducts(const Assignment& assignment, Submissions& work) {
  if (assignment.late.canvas_deducts && work.platform != Platform::canvas) {
    throw UsageError(
        "'deducted_by: canvas' needs a download from Canvas, or nobody would deduct; leave it out");
  }
  if (work.platform == Platform::canvas && assignment.late.penalty &&
      !assignment.says_who_deducts && std::ranges::any_of(work.students, is_penalised)) {
    work.warnings.emplace_back(
        "The late penalty is deducted in canvas.csv. If the course has a late policy in Canvas, "
        "set 'deducted_by: canvas' before you import; if not, 'deducted_by: forkjoin'.");
  }
}

}  // namespace

Submissions read_submissions(const Machine& machine, const fs::path& path,
                             const Assignment& assignment, const fs::path& results) {
  Submissions work{.roster = load_roster(assignment),
                   .exported = std::max(time_saved(path), time_saved(assignment.roster))};
  std::vector<Delivery> deliveries =
      all_deliveries(machine, path, assignment, results, work.roster, work.warnings);
  const std::time_t now = std::time(nullptr);
  for (Delivery& delivery : deliveries) {
    for (Attempt& attempt : delivery.attempts) {
      attempt.first_seen = delivery.is_remembered ? attempt.first_seen : now;
    }
  }
  work.platform = platform_of(deliveries);
  const Identities identities = identify(deliveries, work.roster, assignment);
  work.warnings = work.warnings + identities.warnings;
  work.students = students_of(identities, work, deliveries);
  const Hash hash = hash_of_folder(results);
  for (Submission& student : work.students) {
    student.hash = hash;
  }
  Rulings rulings = resolve_rulings(assignment, work.students);
  const bool has_due_date = is_anybody_marked_late(deliveries, work.roster);
  const bool is_others_new = is_new(rulings.others_submitted, deliveries);
  for (const Submitter& submitter : identities.submitters) {
    if (submitter.deliveries.empty()) {
      continue;
    }
    Submission& first = work.students[submitter.members[0]];
    const StudentRulings& own = rulings.by_submitter[first.id];
    const std::string& zone = assignment.time_style.zone;
    const SubmitterContext context{machine,
                                   assignment,
                                   own,
                                   rulings.others_submitted,
                                   is_others_new,
                                   listed_arrival(submitter, identities.people),
                                   {own.extension, now, has_due_date, zone.empty() ? "UTC" : zone}};
    std::vector<Delivery> theirs;
    for (const std::size_t delivery : submitter.deliveries) {
      theirs.push_back(std::move(deliveries[delivery]));
    }
    std::ranges::move(read_submitter_work(std::move(theirs), context, first, work.warnings),
                      std::back_inserter(work.deliveries));
    for (const std::size_t roster_row : submitter.members) {
      Submission& member = work.students[roster_row];
      member.is_remembered = first.is_remembered;
      member.refusal = first.refusal;
      member.answers = first.answers;
      member.wrong_shapes = first.wrong_shapes;
      member.holds = first.holds;
      member.notes = first.notes;
      member.written = first.written;
      member.unsearched = first.unsearched;
      member.code_digest = first.code_digest;
    }
  }
  hold_missing_work(assignment, rulings, work);
  report_unused(rulings, work);
  check_who_deducts(assignment, work);
  warn_of_shapes(work);
  if (std::ranges::any_of(work.deliveries, &Delivery::is_from_format_1)) {
    work.warnings.emplace_back(
        "Some students' files and lateness are as an earlier release read them. Grade the whole "
        "class's download to have them read again.");
  }
  std::ranges::sort(work.students, {}, &Submission::id);
  return work;
}

Submission read_submission(const Machine& machine, const fs::path& folder,
                           const Assignment& assignment) {
  if (!fs::is_directory(folder)) {
    throw UsageError(fmt::format("there is no folder '{}'", folder.string()));
  }
  Collector collector(machine, assignment);
  try {
    walk(machine, folder, {.is_instructors = false},
         [&](const ArchiveEntry& entry) { collector.add_entry(entry, {}); });
  } catch (const BadArchive& fault) {
    throw UsageError(fmt::format("'{}' cannot be read: {}", folder.string(), fault.what()));
  }
  Submission student{.refusal = collector.refusal()};
  const std::vector<Attempt> attempts = collector.attempts();
  if (student.refusal.empty() && !attempts.empty()) {
    choose_answers({{attempts.data()}}, assignment, {}, student);
  }
  student.holds.clear();
  for (auto& entry : student.answers) {
    entry.second.resize(1);
  }
  return student;
}

}  // namespace forkjoin
