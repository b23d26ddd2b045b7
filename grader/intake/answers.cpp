#include "intake/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "intake/file_choice.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// Whether `later` makes `earlier` pointless to grade.
bool replaces(const SubmittedAnswer& later, const SubmittedAnswer& earlier) {
  const Lateness& now = later.lateness;
  const Lateness& then = earlier.lateness;
  if (now.is_left_to_canvas && !then.late) {
    return false;
  }
  return now.doubt.empty() ? now.percent == 0 || (then.doubt.empty() && now.percent <= then.percent)
                           : now.doubt == then.doubt;
}

// `answers` has the latest attempt first.
void add_attempt(std::vector<SubmittedAnswer>& answers, std::vector<SubmittedAnswer> newer,
                 const Exercise& exercise, Strings& notes) {
  const SubmittedAnswer& latest = newer[0];
  if (!answers.empty() && !is_begun(latest.source, exercise)) {
    return;
  }
  std::erase_if(answers, [&](const SubmittedAnswer& earlier) {
    return replaces(latest, earlier) || !is_begun(earlier.source, exercise);
  });
  const auto is_the_same = [&](const SubmittedAnswer& earlier) {
    return earlier.choice == Choice::chosen && has_same_tokens(earlier.source, latest.source);
  };
  if (std::ranges::any_of(answers, is_the_same)) {
    return;
  }
  if (!answers.empty() && latest.lateness.doubt.empty() && latest.lateness.percent >= 100) {
    notes.push_back(fmt::format("Changes to {} came too late, and were not graded.", latest.path));
    return;
  }
  answers.insert(answers.begin(), newer.begin(), newer.end());
}

// The files that fit no exercise, and the links that are not named after another one.
Strings unused_files(const std::vector<AssessedAttempt>& attempts, const Exercise& exercise,
                     const Assignment& assignment, const FileChoices& choices) {
  Strings paths;
  for (const AssessedAttempt& assessed : attempts) {
    for (const DeliveredFile& file : assessed.attempt->files) {
      const bool is_chosen = std::ranges::any_of(choices, [&](const auto& choice) {
        return ("/" + file.path).ends_with("/" + choice.second);
      });
      if (!is_chosen && fit_name(file.path, assignment.course).exercise == nullptr &&
          !tokenize(decode_text(file.source)).empty()) {
        paths.push_back(file.path);
      }
    }
    for (const std::string& link : assessed.attempt->links) {
      const Exercise* const named = exercise_named_in(link, assignment.course);
      if (named == nullptr || named->id == exercise.id) {
        paths.push_back(link + " (a link)");
      }
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

// Those after the last one with an answer to the exercise, unless they came too late to count.
std::vector<AssessedAttempt> attempts_since_answer(const std::vector<AssessedAttempt>& attempts,
                                                   const Exercise& exercise,
                                                   const Assignment& assignment) {
  std::vector<AssessedAttempt> since;
  for (const AssessedAttempt& assessed : attempts) {
    const DeliveredFile* const file = file_for(*assessed.attempt, exercise, assignment);
    if (file != nullptr && is_begun(file->source, exercise)) {
      since.clear();
    } else if (assessed.lateness.percent < 100) {
      since.push_back(assessed);
    }
  }
  return since;
}

// Where there is no file at all for the exercise: those that may have its code in them.
Strings unreadable_files(const Attempt& attempt, const Exercise& exercise,
                         const Assignment& assignment) {
  Strings paths;
  for (const std::string& path : attempt.unreadable) {
    const Exercise* const named = exercise_named_in(path, assignment.course);
    if (named == nullptr ? attempt.files.empty() : named->id == exercise.id) {
      paths.push_back(path);
    }
  }
  return paths;
}

Hold hold_for_unused(const Submission& student, const Exercise& exercise, const Strings& unused) {
  return {HoldKind::file, exercise.id,
          fmt::format("{} no answer named {}, and no exercise fits {}",
                      has_begun(student, exercise) ? "the latest attempt has" : "there is",
                      exercise.file_name, join(unused, ", ")),
          unused[0].ends_with(" (a link)")
              ? file_remedy(student, exercise.id, no_file)
              : fmt::format("{}, or '{}' if no such file is the answer",
                            file_remedy(student, exercise.id, unused[0]), no_file)};
}

std::vector<SubmittedAnswer> answers_to(const Exercise& exercise,
                                        const std::vector<AssessedAttempt>& attempts,
                                        const Assignment& assignment, const std::string& path,
                                        Strings& notes) {
  std::vector<SubmittedAnswer> answers;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& attempt = *attempts[i].attempt;
    std::vector<SubmittedAnswer> found = answers_by_path(attempt, path);
    if (found.empty()) {
      found = answers_by_rule(attempt, exercise, assignment);
    }
    for (SubmittedAnswer& answer : found) {
      answer.lateness = attempts[i].lateness;
      answer.attempt = i;
      if (!attempt.commit.empty()) {
        answer.notes.push_back(fmt::format("This is the file in commit {}.", attempt.commit));
      }
    }
    if (!found.empty()) {
      add_attempt(answers, std::move(found), exercise, notes);
    }
  }
  return answers;
}

void hold_for_lateness(Submission& student) {
  for (const auto& [exercise, answers] : student.answers) {
    const auto doubted = std::ranges::find_if(
        answers, [](const SubmittedAnswer& answer) { return !answer.lateness.doubt.empty(); });
    if (doubted != answers.end()) {
      const Lateness& lateness = doubted->lateness;
      const std::string entry = fmt::format(
          "submitted: {{{}: WHEN}}, where WHEN is a date and a time, 'on time' or '2 days late'",
          yaml_text(student.id));
      student.holds.push_back({HoldKind::lateness, exercise, lateness.doubt,
                               lateness.remedy.empty() ? entry : lateness.remedy});
    }
  }
}

}  // namespace

std::string file_remedy(const Submission& student, const std::string& exercise,
                        const std::string& path) {
  return fmt::format("files: {{{}: {{{}: {}}}}}", yaml_text(student.id), exercise, yaml_text(path));
}

void choose_answers(const std::vector<AssessedAttempt>& attempts, const Assignment& assignment,
                    const FileChoices& choices, Submission& student) {
  std::set<std::string> not_graded;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    const std::string path = choices.contains(exercise.id) ? choices.at(exercise.id) : "";
    std::vector<SubmittedAnswer> answers =
        answers_to(exercise, attempts, assignment, path, student.notes);
    if (!answers.empty()) {
      student.answers[exercise.id] = std::move(answers);
    }
    const auto has_path = [&](const AssessedAttempt& assessed) {
      return !answers_by_path(*assessed.attempt, path).empty();
    };
    if (!path.empty()) {
      if (path != no_file && std::ranges::none_of(attempts, has_path)) {
        student.holds.push_back({HoldKind::file, exercise.id,
                                 fmt::format("'files' names {}, which was not handed in", path),
                                 file_remedy(student, exercise.id, "PATH")});
      }
      continue;
    }
    const Strings unused = unused_files(attempts_since_answer(attempts, exercise, assignment),
                                        exercise, assignment, choices);
    const Strings unreadable = unreadable_files(*attempts.back().attempt, exercise, assignment);
    if (!unused.empty()) {
      not_graded.insert(unused.begin(), unused.end());
      student.holds.push_back(hold_for_unused(student, exercise, unused));
    } else if (!unreadable.empty() && !student.answers.contains(exercise.id)) {
      student.holds.push_back(
          {HoldKind::file, exercise.id,
           fmt::format("there is no answer named {}, but {} may have the code in it",
                       exercise.file_name, join(unreadable, " or ")),
           "grade an archive that has it under that name, or " +
               file_remedy(student, exercise.id, no_file)});
    }
  }
  if (!not_graded.empty()) {
    student.notes.push_back(
        "These files are named after no exercise, or are links, and were not graded: " +
        join({not_graded.begin(), not_graded.end()}, ", "));
  }
  hold_for_lateness(student);
}

}  // namespace forkjoin
