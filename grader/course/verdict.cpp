#include "course/verdict.hpp"

#include <algorithm>

namespace forkjoin {
namespace {

struct VerdictRow {
  Verdict verdict;
  std::string name;
  VerdictKind kind;
  Check found_by = Check::tests;
};

// The worst first. A cause stands above its symptoms: a race can show as any fault below it.
const std::vector<VerdictRow>& verdict_table() {
  static const std::vector<VerdictRow> table = {
      {Verdict::grader_error, "grader-error", VerdictKind::grader_fault},
      {Verdict::missing, "missing", VerdictKind::not_built, Check::build},
      {Verdict::compile_error, "compile-error", VerdictKind::not_built, Check::build},
      {Verdict::rule_broken, "rule-broken", VerdictKind::not_allowed, Check::rules},
      {Verdict::race, "race", VerdictKind::unsafe, Check::races},
      {Verdict::memory_error, "memory-error", VerdictKind::unsafe},
      {Verdict::deadlock, "deadlock", VerdictKind::unsafe},
      {Verdict::resource_limit, "resource-limit", VerdictKind::incorrect},
      {Verdict::timeout, "timeout", VerdictKind::incorrect},
      {Verdict::crash, "crash", VerdictKind::incorrect},
      {Verdict::wrong_answer, "wrong-answer", VerdictKind::incorrect},
      {Verdict::not_parallel, "not-parallel", VerdictKind::shortfall, Check::parallelism},
      {Verdict::over_budget, "over-budget", VerdictKind::shortfall, Check::budget},
      {Verdict::too_slow, "too-slow", VerdictKind::shortfall, Check::speed},
      {Verdict::inconclusive, "inconclusive", VerdictKind::undecided},
      {Verdict::passed, "passed", VerdictKind::success},
  };
  return table;
}

auto find_row(Verdict verdict) {
  return std::ranges::find(verdict_table(), verdict, &VerdictRow::verdict);
}

}  // namespace

const Strings& verdict_names() {
  static const Strings names = [] {
    Strings all;
    std::ranges::transform(verdict_table(), std::back_inserter(all), &VerdictRow::name);
    return all;
  }();
  return names;
}

const std::string& name_of(Verdict verdict) {
  return find_row(verdict)->name;
}

std::optional<Verdict> verdict_named(std::string_view name) {
  const auto row = std::ranges::find(verdict_table(), name, &VerdictRow::name);
  return row == verdict_table().end() ? std::nullopt : std::optional(row->verdict);
}

VerdictKind kind_of(Verdict verdict) {
  return find_row(verdict)->kind;
}

bool is_worse(Verdict verdict, Verdict than) {
  return find_row(verdict) < find_row(than);
}

Verdict worse_of(Verdict first, Verdict second) {
  return is_worse(second, first) ? second : first;
}

bool earns_nothing(Verdict verdict) {
  const VerdictKind kind = kind_of(verdict);
  return kind != VerdictKind::shortfall && kind != VerdictKind::undecided &&
         kind != VerdictKind::success;
}

bool was_built(Verdict verdict) {
  return kind_of(verdict) != VerdictKind::grader_fault &&
         kind_of(verdict) != VerdictKind::not_built;
}

int exit_code(Verdict verdict) {
  switch (kind_of(verdict)) {
    case VerdictKind::success:
      return 0;
    case VerdictKind::grader_fault:
    case VerdictKind::undecided:
      return 3;
    default:
      return 1;
  }
}

Check check_that_finds(Verdict fault) {
  return find_row(fault)->found_by;
}

}  // namespace forkjoin
