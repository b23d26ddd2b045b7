// The verdicts, and what each means for a mark. The order of the enumerators means nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "course/check.hpp"

namespace forkjoin {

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

enum class VerdictKind : std::uint8_t {
  grader_fault,
  not_built,
  not_allowed,
  unsafe,     // It may give the right results, but only by luck.
  incorrect,  // It gave a wrong result, or none.
  shortfall,  // It is right, but not yet what the task asks for.
  undecided,
  success,
};

// The worst first.
const Strings& verdict_names();

const std::string& name_of(Verdict verdict);
std::optional<Verdict> verdict_named(std::string_view name);
VerdictKind kind_of(Verdict verdict);

// Where several verdicts apply, the worst is the answer's.
bool is_worse(Verdict verdict, Verdict than);
Verdict worse_of(Verdict first, Verdict second);

// Whether the score is 0 whatever the other checks say.
bool earns_nothing(Verdict verdict);

// Whether there was a program that could be run.
bool was_built(Verdict verdict);

// 0 for passed, 1 for a fault in the student's code, 3 if the grader could not tell.
int exit_code(Verdict verdict);

// The check whose job it is to find `fault`.
Check check_that_finds(Verdict fault);

}  // namespace forkjoin
