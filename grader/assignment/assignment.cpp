#include "assignment/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "assignment/exercise_keys.hpp"
#include "assignment/late_keys.hpp"
#include "backends/models.hpp"

namespace forkjoin {
namespace {

std::vector<Exercise> with_private(std::vector<Exercise> course, const Field& field,
                                   const fs::path& folder) {
  if (entries_of(folder / "exercises").empty()) {
    field.reject(
        fmt::format("'{}' must hold exercises/ and solutions/, as the course does", field.text()));
  }
  for (const Exercise& own : load_exercises(folder, model_names())) {
    std::erase_if(course, [&](const Exercise& other) { return other.id == own.id; });
    course.push_back(own);
  }
  return course;
}

// An assignment that people mark needs no exercise.
void read_work_to_mark(const Field& root, const std::map<std::string, Field>& fields,
                       const fs::path& folder, Assignment& assignment) {
  const bool has_rubric = fields.contains("rubric") && !fields.at("rubric").node.IsNull();
  if (!has_rubric) {
    root.members({}, {"exercises"});
  }
  const double race_penalty = read_race_penalty(fields, 100);
  if (fields.contains("exercises") && !(has_rubric && fields.at("exercises").node.IsNull())) {
    assignment.exercises =
        read_exercises(fields.at("exercises"), assignment.course, folder, race_penalty);
  }
  if (has_rubric) {
    assignment.rubric = read_rubric(fields.at("rubric"), assignment.ids());
  }
  if (assignment.max_score() == 0 && has_rubric) {
    fields.at("rubric").reject("the assignment is worth 0 points; add an exercise, or an item");
  }
  if (assignment.max_score() == 0) {
    fields.at("exercises").reject("'exercises' is empty; `forkjoin list` shows the choice");
  }
}

Paths read_earlier_folders(const Field& field, const fs::path& folder) {
  Paths folders;
  for (const Field& entry : field.node.IsSequence() ? field.items() : std::vector{field}) {
    folders.push_back(read_path(entry, folder));
  }
  return folders;
}

Override read_override(const Field& entry, const Assignment& assignment) {
  const auto fields = entry.members({"student", "exercise", "score", "reason", "work"},
                                    {"student", "score", "reason"});
  Override change{.student = fields.at("student").text(),
                  .reason = fields.at("reason").text(),
                  .work = fields.contains("work") ? fields.at("work").text() : "",
                  .place = entry.place()};
  double most = assignment.max_score();
  for (const RubricItem& item : assignment.rubric) {
    most += item.kind == ItemKind::bonus ? item.points : 0;
  }
  if (fields.contains("exercise")) {
    const Strings ids = assignment.ids();
    change.exercise = fields.at("exercise").one_of(ids);
    const auto index = std::ranges::find(ids, change.exercise) - ids.begin();
    most = assignment.exercises[index].exercise.manifest.max_score();
  }
  change.score = fields.at("score").number(0, std::round(100 * most) / 100);
  return change;
}

std::uint64_t read_seed(const Field& field) {
  const std::string text = field.text();
  const auto seed = leading_number<std::uint64_t>(text);
  if (!seed || text.find_first_not_of("0123456789") != std::string::npos) {
    field.reject(fmt::format("'seed' must be a whole number, such as 42, not '{}'", text));
  }
  return *seed;
}

void read_option(const std::string& key, const Field& field, const fs::path& folder,
                 Assignment& assignment) {
  if (key == "title") {
    assignment.title = field.text();
  } else if (key == "roster") {
    assignment.roster = read_path(field, folder);
  } else if (key == "hints") {
    assignment.hints = field.truth();
  } else if (key == "seed") {
    assignment.seed = read_seed(field);
  } else if (key == "leaderboard") {
    assignment.leaderboard = field.truth();
  } else if (key == "earlier" && !field.node.IsNull()) {
    assignment.earlier = read_earlier_folders(field, folder);
  } else if (key == "overrides" && !field.node.IsNull()) {
    for (const Field& entry : field.items()) {
      assignment.overrides.push_back(read_override(entry, assignment));
    }
  }
}

FileChoices read_file_choices(const Field& field, const Assignment& assignment) {
  FileChoices choices;
  for (const auto& [exercise, path] : field.members(assignment.ids(), {})) {
    choices[exercise] = path.text();
  }
  return choices;
}

void read_rulings(const std::map<std::string, Field>& fields, Assignment& assignment) {
  for (const auto& [submission, field] : entries_by_student(fields, "students")) {
    assignment.students.push_back({submission, field.text(), field.place()});
  }
  for (const auto& [team, field] : entries_by_student(fields, "teams")) {
    assignment.teams.push_back({team, {}, field.place()});
    for (const Field& member : field.items()) {
      assignment.teams.back().value.push_back(member.text());
    }
  }
  for (const auto& [student, field] : entries_by_student(fields, "files")) {
    assignment.files.push_back({student, read_file_choices(field, assignment), field.place()});
  }
}

}  // namespace

double Assignment::max_score() const {
  double total = 0;
  for (const Assigned& assigned : exercises) {
    total += assigned.exercise.manifest.max_score();
  }
  for (const RubricItem& item : rubric) {
    total += item.kind == ItemKind::points ? item.points : 0;
  }
  return total;
}

Strings Assignment::ids() const {
  Strings ids;
  for (const Assigned& assigned : exercises) {
    ids.push_back(assigned.exercise.id);
  }
  return ids;
}

Assignment plain_assignment(const std::vector<Exercise>& exercises,
                            const std::vector<Exercise>& course) {
  Assignment assignment{.course = course.empty() ? exercises : course};
  for (const Exercise& exercise : exercises) {
    assignment.exercises.push_back({.exercise = exercise});
  }
  return assignment;
}

Assignment load_assignment(const fs::path& file, const std::vector<Exercise>& course) {
  const Field root =
      parse_yaml(read_file(file), "the assignment", display_path(file), "docs/assignments.md");
  if (const auto any = root.members({}, {});
      any.contains("format") && any.at("format").number(1, 1000) > assignment_format) {
    any.at("format").reject("this file is for a later Forkjoin; update the course");
  }
  const auto fields = root.members(
      Strings{"format", "title", "exercises", "private", "hints", "roster", "seed", "students",
              "teams", "files", "overrides", "rubric", "race_penalty", "leaderboard", "earlier"} +
          late_keys,
      {});
  const fs::path folder = fs::absolute(file).parent_path();
  Assignment assignment{.title = file.stem(), .course = course};
  if (fields.contains("private")) {
    assignment.private_course = read_path(fields.at("private"), folder);
    assignment.course = with_private(course, fields.at("private"), assignment.private_course);
  }
  read_work_to_mark(root, fields, folder, assignment);
  for (const auto& [key, field] : fields) {
    read_option(key, field, folder, assignment);
  }
  read_late_keys(fields, assignment);
  read_rulings(fields, assignment);
  return assignment;
}

}  // namespace forkjoin
