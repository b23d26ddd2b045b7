// Results as JSON. The field names are a contract; docs/grading.md lists them.
#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>

#include "grading/result.hpp"

namespace forkjoin {

using Json = nlohmann::ordered_json;

constexpr int json_schema = 1;

constexpr std::array<const char*, 3> status_names = {"passed", "failed", "skipped"};

// To two decimals, and 10 rather than 10.0.
Json json_number(double value);

Json result_json(const Result& result);
Json schedule_json(const std::string& schedule, const Interleaving& interleaving,
                   const std::string& file);
Json finding_json(const Finding& finding, const std::string& file);
std::string format_json(const std::vector<Result>& results);

// Indented, with a final newline, and valid whatever bytes its strings hold.
std::string to_text(const Json& json);

}  // namespace forkjoin
