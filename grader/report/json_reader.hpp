// Reads JSON that anyone may have edited, and the results that result_json wrote.
#pragma once

#include "report/json.hpp"

namespace forkjoin {

// The library copies, compares and prints values recursively, so depth would overflow the stack.
constexpr int deepest_json = 100;

bool is_nested_too_deeply(std::string_view text);

// A discarded value (see Json::is_discarded) if the text is invalid or nested too deeply.
Json parse_json(std::string_view text);

// Throws Json::exception or std::bad_optional_access if it is not one.
Result parse_result(const Json& json);

}  // namespace forkjoin
