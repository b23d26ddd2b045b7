// A profile as JSON. The field names are a contract; docs/grading.md lists them.
#pragma once

#include "grading/result.hpp"
#include "report/profile/report.hpp"

namespace forkjoin {

// As format_json, with `profile` in the result. That is null if there is no report.
std::string format_profile_json(const Result& result, const std::optional<ProfileReport>& report);

}  // namespace forkjoin
