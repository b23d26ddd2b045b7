#include "assignment/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "assignment/late_keys.hpp"
#include "backends/models.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

fs::path read_path(const Field& field, const fs::path& folder) {
  fs::path path = fs::weakly_canonical(folder / field.text());
  if (!fs::exists(path)) {
    field.reject(fmt::format("there is no '{}'; a path starts from the assignment file's folder",
                             field.text()));
  }
  return path;
}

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

std::vector<Exercise> read_name(const Field& field, const std::vector<Exercise>& course) {
  const std::string name = field.text();
  try {
    return select_exercises(course, {name});
  } catch (const UsageError& error) {
    field.reject(error.what());
  }
}

void drop_speed(const Field& field, Exercise& exercise) {
  if (exercise.manifest.deciding_check() == Check::speed) {
    field.reject(fmt::format(
        "only speed distinguishes a solved {} from its stub, so it must be timed", exercise.id));
  }
  exercise.manifest.points.erase(Check::speed);
}

void read_speed_choice(const Field& field, Assigned& assigned) {
  const Exercise& exercise = assigned.exercise;
  bool is_timed = true;
  assigned.accepts_estimate = lower_case(trim(field.text())) == "estimated";
  if (assigned.accepts_estimate && !model_info(exercise.manifest.model).can_be_estimated) {
    field.reject(fmt::format(
        "only the speed of CUDA and Thrust code is estimated, and {} is of the model {}",
        exercise.id, exercise.manifest.model));
  }
  if (assigned.accepts_estimate && !exercise.manifest.has(Check::speed)) {
    field.reject(fmt::format("{} is not timed, so leave 'speed' out", exercise.id));
  }
  if (!assigned.accepts_estimate && !YAML::convert<bool>::decode(field.node, is_timed)) {
    field.reject("'speed' must be true, false or estimated");
  }
  if (!is_timed) {
    drop_speed(field, assigned.exercise);
  }
}

void read_marks(const std::map<std::string, Field>& fields, Exercise& exercise) {
  SpeedMarks& marks = exercise.manifest.speed;
  for (const char* key : {"pass_mark", "points_from"}) {
    if (fields.contains(key) && !exercise.manifest.has(Check::speed)) {
      fields.at(key).reject(fmt::format("{} is not timed, so leave '{}' out", exercise.id, key));
    }
  }
  if (fields.contains("pass_mark")) {
    marks.pass_mark = fields.at("pass_mark").number(0.01, 1);
  }
  if (fields.contains("points_from")) {
    marks.points_from = fields.at("points_from").number(0, 1);
  }
  if (exercise.manifest.has(Check::speed) && marks.points_from >= marks.pass_mark) {
    fields.at("id").reject(
        fmt::format("speed earns points from {:g}, which must be below the pass mark of {:g}; set "
                    "'points_from', and keep it above the stub's speed",
                    marks.points_from, marks.pass_mark));
  }
}

fs::path read_hidden_tests(const Field& field, const Exercise& exercise, const fs::path& folder) {
  fs::path file = read_path(field, folder);
  if (!fs::is_regular_file(file)) {
    field.reject("'hidden_tests' takes one file");
  }
  for (const Check check : checks_with_suites()) {
    const bool runs = info_of(check).scope == Scope::explored
                          ? model_info(exercise.manifest.model).explores_schedules
                          : exercise.manifest.has(check);
    if (has_suite(file, info_of(check).suite) && !runs) {
      field.reject(fmt::format("{} has no check '{}', so the suite {} would never run; rename it",
                               exercise.id, name_of(check), info_of(check).suite));
    }
  }
  return file;
}

double read_race_penalty(const std::map<std::string, Field>& fields, double otherwise) {
  return fields.contains("race_penalty")
             ? read_percent(fields.at("race_penalty"), "Write one such as 'race_penalty: 50%'")
             : otherwise;
}

Assigned read_settings(const Field& entry, const std::vector<Exercise>& course,
                       const fs::path& folder, double race_penalty) {
  const auto fields = entry.members({"id", "points", "pass_mark", "points_from", "speed",
                                     "hidden_tests", "test_groups", "race_penalty"},
                                    {"id"});
  const std::vector<Exercise> named = read_name(fields.at("id"), course);
  if (named.size() != 1) {
    fields.at("id").reject("'id' takes one exercise; a whole chapter goes on a line by itself");
  }
  Assigned assigned{.exercise = named[0]};
  if (fields.contains("speed")) {
    read_speed_choice(fields.at("speed"), assigned);
  }
  read_marks(fields, assigned.exercise);
  if (fields.contains("points")) {
    Manifest& manifest = assigned.exercise.manifest;
    const double factor = fields.at("points").number(0.01, 1000) / manifest.max_score();
    for (auto& share : manifest.points) {
      share.second *= factor;
    }
  }
  if (fields.contains("hidden_tests")) {
    assigned.hidden_tests = read_hidden_tests(fields.at("hidden_tests"), assigned.exercise, folder);
  }
  if (fields.contains("test_groups")) {
    assigned.credit.groups = read_test_groups(fields.at("test_groups"), assigned.exercise);
  }
  assigned.credit.race_penalty = read_race_penalty(fields, race_penalty);
  return assigned;
}

std::vector<Assigned> read_exercise_entry(const Field& entry, const std::vector<Exercise>& course,
                                          const fs::path& folder, double race_penalty) {
  if (entry.node.IsMap()) {
    return {read_settings(entry, course, folder, race_penalty)};
  }
  std::vector<Assigned> named = plain_assignment(read_name(entry, course)).exercises;
  for (Assigned& assigned : named) {
    assigned.credit.race_penalty = race_penalty;
  }
  return named;
}

Strings ids_of(const std::vector<Assigned>& exercises) {
  Strings ids;
  for (const Assigned& assigned : exercises) {
    ids.push_back(assigned.exercise.id);
  }
  return ids;
}

std::vector<Assigned> read_exercises(const Field& field, const std::vector<Exercise>& course,
                                     const fs::path& folder, double race_penalty) {
  std::vector<Assigned> exercises;
  for (const Field& entry : field.items()) {
    for (const Assigned& assigned : read_exercise_entry(entry, course, folder, race_penalty)) {
      if (std::ranges::count(ids_of(exercises), assigned.exercise.id) > 0) {
        entry.reject(fmt::format("{} is listed twice; keep one", assigned.exercise.id));
      }
      exercises.push_back(assigned);
    }
  }
  return exercises;
}

// An assignment that people mark needs no exercise.
void read_work_to_mark(const Field& root, const std::map<std::string, Field>& fields,
                       const fs::path& folder, Assignment& assignment) {
  const bool has_rubric = fields.contains("rubric") && !fields.at("rubric").node.IsNull();
  if (!has_rubric) {
    root.members({}, {"exercises"});
  }
  if (fields.contains("exercises") && !(has_rubric && fields.at("exercises").node.IsNull())) {
    assignment.exercises = read_exercises(fields.at("exercises"), assignment.course, folder,
                                          read_race_penalty(fields, 100));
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
  return ids_of(exercises);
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
