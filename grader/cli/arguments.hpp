// The options that several commands share, as they were typed, and their validation.
#pragma once

#include <optional>

#include "grading/grade.hpp"

namespace forkjoin {

// How an answer is graded.
struct GradingArguments {
  std::optional<std::string> seed;
  std::string device = "auto";
  int repeat = 1;
  bool no_timing = false;
};

// The reports that are written besides, or instead of, the text for a person.
struct ReportArguments {
  bool json = false;
  std::optional<std::string> junit;
  bool github = false;
};

// What is assigned: a file, or a list of exercises and chapters.
struct AssignmentArguments {
  std::optional<std::string> file;
  Strings exercises;
};

// These throw UsageError, with a suggestion where there is one.
void require_readable(const fs::path& file);
std::uint64_t parse_seed(const std::string& text);
DeviceChoice parse_device(const std::string& name);
GradeOptions grade_options(const GradingArguments& arguments);

}  // namespace forkjoin
