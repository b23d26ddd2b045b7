#include "intake/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "intake/answer_assembly.hpp"
#include "intake/file_choice.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// `answers` has the latest attempt first. If the newer ones have an earlier attempt's main file,
// they are a guess at what the student meant, and so replace only what is incomplete.
void add_attempt(std::vector<SubmittedAnswer>& answers, std::vector<SubmittedAnswer> newer,
                 bool has_earlier_main, const Exercise& exercise, Strings& notes) {
  const SubmittedAnswer& latest = newer[0];
  if (!answers.empty() && !is_begun(latest, exercise)) {
    return;
  }
  std::erase_if(answers, [&](const SubmittedAnswer& earlier) {
    return (replaces(latest.lateness, earlier.lateness) &&
            (!has_earlier_main || earlier.is_incomplete)) ||
           !is_begun(earlier, exercise);
  });
  const auto is_the_same = [&](const SubmittedAnswer& earlier) {
    return earlier.choice == Choice::chosen && has_same_tokens(earlier, latest);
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

// Whether it lies in a folder that has exactly the name of another assigned exercise.
bool belongs_to_another(const std::string& path, const Exercise& exercise,
                        const Assignment& assignment) {
  return std::ranges::any_of(assignment.ids(), [&](const std::string& id) {
    return id != exercise.id && contains("/" + path, "/" + id + "/");
  });
}

// The files that fit no exercise and are part of no answer, and the links that are not named after
// another one.
Strings unused_files(const std::vector<AssessedAttempt>& attempts, const Exercise& exercise,
                     const Assignment& assignment, const FileChoices& choices,
                     const std::set<std::string>& parts) {
  Strings paths;
  for (const AssessedAttempt& assessed : attempts) {
    for (const DeliveredFile& file : assessed.attempt->files) {
      const bool is_chosen = std::ranges::any_of(choices, [&](const auto& choice) {
        return ("/" + file.path).ends_with("/" + choice.second);
      });
      const bool is_part = parts.contains(file.path) ||
                           std::ranges::any_of(assignment.exercises, [&](const Assigned& assigned) {
                             return is_known_part(file.path, assigned.exercise);
                           });
      if (!is_chosen && !is_part && !belongs_to_another(file.path, exercise, assignment) &&
          fit_name(file.path, assignment).exercise == nullptr &&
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
    const auto answer = answer_in(*assessed.attempt, exercise, assignment);
    if (answer && is_begun(*answer, exercise)) {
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

// A listed file is missing, and another may be it under a wrong name.
Hold hold_for_incomplete(const Submission& student, const Exercise& exercise,
                         const Strings& unused) {
  const SubmittedAnswer& answer = student.answers.at(exercise.id)[0];
  return {HoldKind::file, exercise.id,
          fmt::format("{}; no exercise fits {}", answer.shape_problem, join(unused, ", ")),
          "grade an archive that has the file under that name, or " +
              file_remedy(student, exercise.id, answer.path) + " to grade it as it is"};
}

std::vector<SubmittedAnswer> answers_with_main_in(std::span<const Attempt* const> attempts,
                                                  std::size_t main_attempt,
                                                  const Exercise& exercise,
                                                  const Assignment& assignment,
                                                  const std::string& path) {
  std::vector<SubmittedAnswer> answers;
  for (const DeliveredFile* file : files_at(*attempts[main_attempt], path)) {
    answers.push_back(assemble_answer(*file, attempts, exercise, assignment));
    answers.back().choice = answers.size() == 1 ? Choice::chosen : Choice::tied;
  }
  return answers.empty() ? answers_by_rule(attempts, main_attempt, exercise, assignment) : answers;
}

// Adds to `parts` the paths of the files that were built with a chosen main file.
std::vector<SubmittedAnswer> answers_to(const Exercise& exercise,
                                        const std::vector<AssessedAttempt>& attempts,
                                        const Assignment& assignment, const std::string& path,
                                        Strings& notes, std::set<std::string>& parts) {
  std::vector<SubmittedAnswer> answers;
  std::vector<const Attempt*> so_far;
  std::optional<std::size_t> main_attempt;  // The latest that has a main file.
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& attempt = *so_far.emplace_back(attempts[i].attempt);
    std::vector<SubmittedAnswer> found =
        answers_with_main_in(so_far, i, exercise, assignment, path);
    if (!found.empty()) {
      main_attempt = i;
    } else if (main_attempt && so_far[*main_attempt]->commit.empty()) {
      found = answers_with_main_in(so_far, *main_attempt, exercise, assignment, path);
    }
    if (found.empty() || found[0].attempt != i) {
      continue;
    }
    for (SubmittedAnswer& answer : found) {
      answer.lateness = attempts[i].lateness;
      answer.attempt = i;
      if (!attempt.commit.empty()) {
        answer.notes.push_back(fmt::format(
            "{} in commit {}.", answer.others.empty() ? "This is the file" : "These are the files",
            attempt.commit));
      }
    }
    for (const OtherFile& file : found[0].others) {
      parts.insert(file.path);
    }
    add_attempt(answers, std::move(found), main_attempt != i, exercise, notes);
  }
  return answers;
}

// Where there is no main file: the code that was handed in for the exercise all the same.
std::string describe_wrong_shape(const Attempt& attempt, const Exercise& exercise,
                                 const Assignment& assignment) {
  Strings paths;
  for (const auto* list : {&attempt.files, &attempt.companions}) {
    for (const DeliveredFile& file : *list) {
      const Exercise* const named = exercise_named_in(file.path, assignment.course);
      const bool is_for_it =
          (named != nullptr && named->id == exercise.id) || is_known_part(file.path, exercise);
      const auto original = try_read_file(exercise.folder() / fs::path(file.path).filename());
      if (is_for_it && !has_same_tokens(file.source, original.value_or(""))) {
        paths.push_back(file.path);
      }
    }
  }
  return paths.empty()
             ? ""
             : fmt::format("there is no file {}. There is {}, but this exercise takes {}",
                           exercise.file_name, listed_in_words(paths), describe_shape(exercise));
}

// For an exercise whose file the instructor has not named. Returns the files that fit no exercise.
Strings hold_for_files(const std::vector<AssessedAttempt>& attempts, const Exercise& exercise,
                       const Assignment& assignment, const FileChoices& choices,
                       const std::set<std::string>& parts, Submission& student) {
  const bool has_answer = student.answers.contains(exercise.id);
  if (has_answer && student.answers.at(exercise.id)[0].is_incomplete) {
    Strings unused = unused_files({attempts.back()}, exercise, assignment, choices, parts);
    if (!unused.empty()) {
      student.holds.push_back(hold_for_incomplete(student, exercise, unused));
    }
    return unused;
  }
  Strings unused = unused_files(attempts_since_answer(attempts, exercise, assignment), exercise,
                                assignment, choices, parts);
  const Strings unreadable = unreadable_files(*attempts.back().attempt, exercise, assignment);
  if (!unused.empty()) {
    student.holds.push_back(hold_for_unused(student, exercise, unused));
  } else if (!has_answer && (!unreadable.empty() || student.wrong_shapes.contains(exercise.id))) {
    student.holds.push_back(
        {HoldKind::file, exercise.id,
         student.wrong_shapes.contains(exercise.id)
             ? student.wrong_shapes.at(exercise.id)
             : fmt::format("there is no answer named {}, but {} may have the code in it",
                           exercise.file_name, join(unreadable, " or ")),
         "grade an archive that has it under that name, or " +
             file_remedy(student, exercise.id, no_file)});
  }
  return unused;
}

void hold_for_lateness(Submission& student) {
  for (const auto& [exercise, answers] : student.answers) {
    const auto doubted = std::ranges::find_if(
        answers, [](const SubmittedAnswer& answer) { return !answer.lateness.doubt.empty(); });
    if (doubted != answers.end()) {
      student.holds.push_back(lateness_hold(student, exercise, doubted->lateness));
    }
  }
}

}  // namespace

bool replaces(const Lateness& now, const Lateness& then) {
  if (now.is_left_to_canvas && !then.late) {
    return false;
  }
  return now.doubt.empty() ? now.percent == 0 || (then.doubt.empty() && now.percent <= then.percent)
                           : now.doubt == then.doubt;
}

Hold lateness_hold(const Submission& student, const std::string& work, const Lateness& lateness) {
  const std::string entry = fmt::format(
      "submitted: {{{}: WHEN}}, where WHEN is a date and a time, 'on time' or '2 days late'",
      yaml_text(student.id));
  return {HoldKind::lateness, work, lateness.doubt,
          lateness.remedy.empty() ? entry : lateness.remedy};
}

std::string file_remedy(const Submission& student, const std::string& exercise,
                        const std::string& path) {
  return fmt::format("files: {{{}: {{{}: {}}}}}", yaml_text(student.id), exercise, yaml_text(path));
}

void choose_answers(const std::vector<AssessedAttempt>& attempts, const Assignment& assignment,
                    const FileChoices& choices, Submission& student) {
  const auto path_for = [&](const Exercise& exercise) {
    return choices.contains(exercise.id) ? choices.at(exercise.id) : "";
  };
  std::set<std::string> parts;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    std::vector<SubmittedAnswer> answers =
        answers_to(exercise, attempts, assignment, path_for(exercise), student.notes, parts);
    if (!answers.empty()) {
      student.answers[exercise.id] = std::move(answers);
    } else if (const std::string problem =
                   describe_wrong_shape(*attempts.back().attempt, exercise, assignment);
               !problem.empty()) {
      student.wrong_shapes[exercise.id] = problem;
    }
  }
  std::set<std::string> not_graded;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    const std::string path = path_for(exercise);
    const auto has_path = [&](const AssessedAttempt& assessed) {
      return !files_at(*assessed.attempt, path).empty();
    };
    if (path.empty()) {
      const Strings unused =
          hold_for_files(attempts, exercise, assignment, choices, parts, student);
      not_graded.insert(unused.begin(), unused.end());
    } else if (path != no_file && std::ranges::none_of(attempts, has_path)) {
      student.holds.push_back({HoldKind::file, exercise.id,
                               fmt::format("'files' names {}, which was not handed in", path),
                               file_remedy(student, exercise.id, "PATH")});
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
