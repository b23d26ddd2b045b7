#include "course/verdict.hpp"

#include <algorithm>

namespace forkjoin {
namespace {

template <typename Enum>
std::optional<Enum> named(const Strings& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace

const Strings& check_names() {
  static const Strings names = words_of("build rules tests races parallelism budget speed");
  return names;
}

const Strings& verdict_names() {
  static const Strings names = words_of(
      "grader-error missing compile-error rule-broken race memory-error deadlock resource-limit "
      "timeout crash wrong-answer not-parallel over-budget too-slow inconclusive passed");
  return names;
}

const std::string& name_of(Check check) {
  return check_names().at(static_cast<std::size_t>(check));
}

const std::string& name_of(Verdict verdict) {
  return verdict_names().at(static_cast<std::size_t>(verdict));
}

std::optional<Check> check_named(std::string_view name) {
  return named<Check>(check_names(), name);
}

std::optional<Verdict> verdict_named(std::string_view name) {
  return named<Verdict>(verdict_names(), name);
}

std::string suite_of(Check check) {
  if (check == Check::parallelism) {
    return "Parallelism";
  }
  return check == Check::budget ? "Budget" : "";
}

int exit_code(Verdict verdict) {
  if (verdict == Verdict::passed) {
    return 0;
  }
  return verdict == Verdict::grader_error || verdict == Verdict::inconclusive ? 3 : 1;
}

Check check_that_finds(Verdict fault) {
  switch (fault) {
    case Verdict::missing:
    case Verdict::compile_error:
      return Check::build;
    case Verdict::rule_broken:
      return Check::rules;
    case Verdict::race:
      return Check::races;
    case Verdict::not_parallel:
      return Check::parallelism;
    case Verdict::over_budget:
      return Check::budget;
    case Verdict::too_slow:
      return Check::speed;
    default:
      return Check::tests;
  }
}

}  // namespace forkjoin
