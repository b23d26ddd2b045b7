#include "intake/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/clone.hpp"
#include "intake/download.hpp"
#include "intake/roster.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

Submission submission_from(const Collector& files, const std::vector<Exercise>& exercises) {
  Submission submission{.refusal = files.refusal(), .answers = files.answers()};
  if (submission.refusal.empty() && submission.answers.size() < exercises.size() &&
      !files.other_sources().empty() && !contains(files.other_sources()[0], "chapters/")) {
    submission.notes.push_back(
        "Files such as these are named after no exercise of this "
        "assignment, and were not graded: " +
        join(files.other_sources(), ", "));
  }
  return submission;
}

void enrol(Submission& submission, const Enrolled& student) {
  submission.aliases = Strings{submission.id} + student.aliases;
  submission.id = student.id;
  submission.name = student.name;
  submission.section = student.section;
  submission.shows_lateness |= student.late.has_value();
  for (auto& entry : submission.answers) {
    entry.second.late |= student.late.value_or(false);
  }
}

// Students are matched first, since an extension may use the roster's name for one.
void match_roster(Submissions& work, const fs::path& file) {
  const std::vector<Enrolled> roster = parse_roster(read_file(file), display_path(file));
  std::map<const Enrolled*, std::vector<Submission*>> claims;
  std::map<std::string, Submission*> unknown;
  Strings unknown_ids;
  for (Submission& submission : work.students) {
    const Enrolled* student = find_enrolled(roster, submission.id);
    student = student == nullptr ? find_enrolled(roster, submission.name) : student;
    if (student == nullptr) {
      unknown[submission.id] = &submission;
      unknown_ids.push_back(submission.id);
    } else {
      claims[student].push_back(&submission);
    }
  }
  const std::map<std::string, const Enrolled*> found = find_after_prefix(roster, unknown_ids);
  for (const auto& [id, submission] : unknown) {
    claims[found.contains(id) ? found.at(id) : nullptr].push_back(submission);
  }
  if (found.size() == 1) {
    const auto& [id, student] = *found.begin();
    work.warnings.push_back(fmt::format("{} was taken for the work of {} ({}), by how it ends.", id,
                                        student->name, student->id));
  }
  for (const auto& [student, submissions] : claims) {
    for (Submission* submission : submissions) {
      if (student == nullptr) {
        work.warnings.push_back(fmt::format("{} is not on the roster.", submission->id));
      } else if (submissions.size() == 1 || submission->id == student->id) {
        enrol(*submission, *student);
      } else {
        work.warnings.push_back(
            fmt::format("{} is one of several submissions that fit {} on the "
                        "roster. It is graded under its own name.",
                        submission->id, student->id));
      }
    }
  }
  for (const Enrolled& student : roster) {
    if (!claims.contains(&student)) {
      work.students.push_back({.handed_in = false});
      enrol(work.students.back(), student);
    }
  }
}

std::map<std::string, std::time_t> extensions_by_id(const Assignment& assignment,
                                                    Submissions& work) {
  std::map<std::string, std::time_t> extensions;
  for (const auto& [name, moment] : assignment.extensions) {
    try {
      extensions[find_student(work.students, name).id] = moment;
    } catch (const UsageError& error) {  // They may well have handed in nothing yet.
      work.warnings.push_back(fmt::format("An extension was not used: {}", error.what()));
    }
  }
  return extensions;
}

// What was there at the deadline counts. Work begun after it is late, if late work is taken.
void hold_clone_to(std::time_t deadline, bool takes_late_work, const Machine& machine,
                   const fs::path& clone, const std::vector<Exercise>& exercises,
                   Submission& submission) {
  Collector then(exercises);
  const std::string commit = collect_commit(machine, clone, deadline, then);
  const std::map<std::string, Answer> newest = std::exchange(submission.answers, then.answers());
  submission.shows_lateness = true;
  submission.refusal = then.refusal();
  if (!submission.refusal.empty()) {
    return;
  }
  submission.notes.push_back(commit.empty()
                                 ? "No commit was made before the deadline."
                                 : "The last commit before the deadline is " + commit + ".");
  for (const Exercise& exercise : exercises) {
    const auto now = newest.find(exercise.id);
    const auto due = submission.answers.find(exercise.id);
    const bool was_begun = has_begun(submission, exercise);
    if (now == newest.end() || is_stub(now->second.source, exercise) ||
        (was_begun && has_same_tokens(now->second.source, due->second.source))) {
      continue;
    }
    if (takes_late_work && !was_begun) {
      submission.answers[exercise.id] = now->second;
      submission.answers[exercise.id].late = true;
    } else {
      submission.notes.push_back(
          fmt::format("Changes to {} after the deadline were not graded.", now->second.path));
    }
  }
}

// A marker says that work was late, but not by how much.
void excuse(Submission& submission, Strings& warnings) {
  bool was_late = false;
  for (auto& entry : submission.answers) {
    was_late |= std::exchange(entry.second.late, false);
  }
  if (was_late) {
    warnings.push_back(fmt::format(
        "{} is marked late and has an extension, so nothing is deducted. The download does not "
        "say whether the extension was kept.",
        submission.id));
  }
}

void warn_of_unknown_lateness(Submissions& work) {
  Strings ids;
  for (const Submission& student : work.students) {
    if (!student.answers.empty() && !student.shows_lateness) {
      ids.push_back(student.id);
    }
  }
  if (!ids.empty()) {
    work.warnings.push_back(fmt::format(
        "The work of {} counts as on time, since nothing says whether it was late. That takes a "
        "Canvas download, Moodle's worksheet in English as the roster, or a deadline and clones "
        "with their .git folders, outside any archive.",
        ids.size() > 4 ? count_of(ids.size(), "student") : join(ids, ", ")));
  }
}

// The only submission may be a folder or an archive that holds the whole class.
void warn_of_class_in_one(const Submission& only, Strings& warnings) {
  if (std::ranges::any_of(only.answers,
                          [](const auto& entry) { return entry.second.candidates > 1; })) {
    warnings.push_back(fmt::format(
        "{0} is the only student, and has several files for one exercise. If {0} is the whole "
        "class, name that as the submissions.",
        only.id));
  }
}

}  // namespace

Submissions read_submissions(const Machine& machine, const fs::path& path,
                             const Assignment& assignment, const fs::path& results) {
  const std::vector<Exercise> exercises = assignment.plain_exercises();
  const Download download = read_download(path, exercises, results);
  Submissions work;
  Paths clones;
  for (const auto& [id, delivery] : download.students) {
    work.students.push_back(submission_from(delivery.files, exercises));
    work.students.back().id = id;
    work.students.back().name = delivery.name;
    work.students.back().shows_lateness = delivery.shows_lateness;
    clones.push_back(delivery.clone);
  }
  for (const std::string& stray : download.strays) {
    work.warnings.push_back(fmt::format("The file {} belongs to no student.", stray));
  }
  if (!assignment.roster.empty()) {
    match_roster(work, assignment.roster);
  }
  const auto extensions = extensions_by_id(assignment, work);
  for (std::size_t i = 0; i < clones.size(); ++i) {
    Submission& submission = work.students[i];
    const bool is_extended = extensions.contains(submission.id);
    if (!clones[i].empty() && (is_extended || assignment.deadline)) {
      hold_clone_to(is_extended ? extensions.at(submission.id) : *assignment.deadline,
                    assignment.late_penalty.has_value(), machine, clones[i], exercises, submission);
    } else if (is_extended) {
      excuse(submission, work.warnings);
    }
  }
  if (assignment.deadline && !assignment.late_penalty &&
      std::ranges::all_of(clones, &fs::path::empty)) {
    work.warnings.emplace_back(
        "The deadline has no effect: these are not clones with their .git folders, and there is "
        "no late_penalty.");
  } else if (assignment.deadline || assignment.late_penalty) {
    warn_of_unknown_lateness(work);
  }
  if (download.students.size() == 1) {
    warn_of_class_in_one(work.students[0], work.warnings);
  }
  std::ranges::sort(work.students, {}, &Submission::id);
  return work;
}

Submission read_submission(const fs::path& folder, const std::vector<Exercise>& exercises) {
  if (!fs::is_directory(folder)) {
    throw UsageError(fmt::format("there is no folder '{}'", folder.string()));
  }
  Collector files(exercises);
  files.add_folder(folder, "", {});
  return submission_from(files, exercises);
}

bool has_begun(const Submission& student, const Exercise& exercise) {
  const auto answer = student.answers.find(exercise.id);
  return answer != student.answers.end() && !is_stub(answer->second.source, exercise);
}

const Submission& find_student(const std::vector<Submission>& students, const std::string& name) {
  if (const auto exact = std::ranges::find(students, name, &Submission::id);
      exact != students.end()) {
    return *exact;
  }
  Strings choices;
  std::vector<const Submission*> meant;
  for (const Submission& student : students) {
    const Strings names = Strings{student.id, student.name} + student.aliases;
    choices.insert(choices.end(), names.begin(), names.end());
    if (std::ranges::count(names, lower_case(name), lower_case) > 0) {
      meant.push_back(&student);
    }
  }
  if (meant.size() > 1) {
    throw UsageError(
        fmt::format("'{}' could be {} or {}; use the id", name, meant[0]->id, meant[1]->id));
  }
  if (meant.empty()) {
    throw UsageError(fmt::format("no student is called '{}'; {}", name,
                                 suggestion(name, choices, "grades.csv has the ids")));
  }
  return *meant[0];
}

}  // namespace forkjoin
