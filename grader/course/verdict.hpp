// The checks and the verdicts: the vocabulary of manifests, results and reports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace forkjoin {

// In the order in which they run.
enum class Check : std::uint8_t { build, rules, tests, races, parallelism, budget, speed };

// Where several apply, the first is the verdict.
enum class Verdict : std::uint8_t {
  grader_error,
  missing,
  compile_error,
  rule_broken,
  race,
  memory_error,
  deadlock,
  resource_limit,
  timeout,
  crash,
  wrong_answer,
  not_parallel,
  over_budget,
  too_slow,
  inconclusive,
  passed,
};

const Strings& check_names();
const Strings& verdict_names();
const std::string& name_of(Check check);
const std::string& name_of(Verdict verdict);
std::optional<Check> check_named(std::string_view name);
std::optional<Verdict> verdict_named(std::string_view name);

// The GoogleTest suite that belongs to `check` alone; empty if there is none.
std::string suite_of(Check check);

// 0 for passed, 1 for a fault in the student's code, 3 if the grader could not tell.
int exit_code(Verdict verdict);

// The check whose job it is to find `fault`.
Check check_that_finds(Verdict fault);

}  // namespace forkjoin
