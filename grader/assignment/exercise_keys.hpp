// Reads the exercises of an assignment file, with their settings.
#pragma once

#include "assignment/assignment.hpp"
#include "course/yaml_field.hpp"

namespace forkjoin {

// Each throws UsageError, which starts with the file and the line. `folder` is that of the file.

fs::path read_path(const Field& field, const fs::path& folder);

// Among the keys of the assignment, or of one exercise.
double read_race_penalty(const std::map<std::string, Field>& fields, double otherwise);

std::vector<Assigned> read_exercises(const Field& field, const std::vector<Exercise>& course,
                                     const fs::path& folder, double race_penalty);

}  // namespace forkjoin
