#include "assignment/exercise_keys.hpp"

#include <fmt/format.h>

#include <set>

#include "assignment/late_keys.hpp"
#include "backends/models.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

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

void require_points_for_correctness(const Field& field, const Exercise& exercise) {
  if (points_for_correctness(exercise.manifest) == 0) {
    field.reject(fmt::format(
        "all the points of {0} are for speed, so '{1}' has none to give. Leave it out. To reward "
        "an attempt, add an item with 'exercise: {0}' to the 'rubric'; to reward a smaller "
        "speed-up, lower 'pass_mark'",
        exercise.id, field.name));
  }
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
  assigned.credit.race_penalty = read_race_penalty(fields, race_penalty);
  if (fields.contains("race_penalty") && assigned.credit.race_penalty < 100) {
    require_points_for_correctness(fields.at("race_penalty"), assigned.exercise);
  }
  if (fields.contains("test_groups")) {
    require_points_for_correctness(fields.at("test_groups"), assigned.exercise);
    assigned.credit.groups = read_test_groups(fields.at("test_groups"), assigned.exercise);
  }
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

}  // namespace

fs::path read_path(const Field& field, const fs::path& folder) {
  fs::path path = fs::weakly_canonical(folder / field.text());
  if (!fs::exists(path)) {
    field.reject(fmt::format("there is no '{}'; a path starts from the assignment file's folder",
                             field.text()));
  }
  return path;
}

double read_race_penalty(const std::map<std::string, Field>& fields, double otherwise) {
  return fields.contains("race_penalty")
             ? read_percent(fields.at("race_penalty"), "Write one such as 'race_penalty: 50%'")
             : otherwise;
}

std::vector<Assigned> read_exercises(const Field& field, const std::vector<Exercise>& course,
                                     const fs::path& folder, double race_penalty) {
  std::vector<Assigned> exercises;
  std::set<std::string> ids;
  for (const Field& entry : field.items()) {
    for (const Assigned& assigned : read_exercise_entry(entry, course, folder, race_penalty)) {
      if (!ids.insert(assigned.exercise.id).second) {
        entry.reject(fmt::format("{} is listed twice; keep one", assigned.exercise.id));
      }
      exercises.push_back(assigned);
    }
  }
  return exercises;
}

}  // namespace forkjoin
