// Reads the keys of an assignment file that concern time.
#pragma once

#include "assignment/assignment.hpp"
#include "course/yaml_field.hpp"

namespace forkjoin {

extern const Strings late_keys;

// The entries of a key such as `extensions`. None if it is absent or empty.
std::map<std::string, Field> entries_by_student(const std::map<std::string, Field>& fields,
                                                const std::string& key);

// From "20%". Throws UsageError, which ends with `examples` if it is no percentage.
double read_percent(const Field& field, const std::string& examples);

// Throws UsageError, which starts with the file and the line.
void read_late_keys(const std::map<std::string, Field>& fields, Assignment& assignment);

}  // namespace forkjoin
