#include "grading/combine.hpp"

#include <algorithm>

#include "grading/score.hpp"

namespace forkjoin {

bool is_undecided(Verdict verdict) {
  return exit_code(verdict) == exit_code(Verdict::inconclusive);
}

bool needs_regrade(const Result& result) {
  return result.unassessed > 0 || is_undecided(result.verdict);
}

Result combine(Result own, const Result& other, const Manifest& manifest) {
  // A measurement replaces an estimate.
  if (own.speed && own.speed->is_estimated() && other.speed && !other.speed->is_estimated()) {
    std::ranges::replace_if(
        own.checks, [](const CheckResult& check) { return check.check == Check::speed; },
        skipped(Check::speed, "timed on a GPU only"));
    own.speed.reset();
    compute_verdict_and_score(own, manifest);
  }
  if (!needs_regrade(own) || other.verdict == Verdict::grader_error) {
    return own;
  }
  if (own.verdict == Verdict::grader_error ||
      (earns_nothing(other.verdict) && other.device != own.device)) {
    return other;
  }
  for (const SubsetResult& theirs : other.subsets) {
    const auto ours = std::ranges::find(own.subsets, theirs.key, &SubsetResult::key);
    if (ours == own.subsets.end()) {
      own.subsets.push_back(theirs);
    } else if (is_undecided(ours->verdict)) {
      *ours = theirs;
    }
  }
  for (CheckResult& check : own.checks) {
    const auto theirs = std::ranges::find(other.checks, check.check, &CheckResult::check);
    if (check.status != Status::skipped || check.is_blocked() || theirs == other.checks.end() ||
        theirs->status == Status::skipped) {
      continue;
    }
    check = *theirs;
    own.speed = check.check == Check::speed ? other.speed : own.speed;
    for (const auto field : {&Result::device, &Result::machine}) {
      own.*field += contains(own.*field, other.*field) ? "" : "; and " + other.*field;
    }
  }
  compute_verdict_and_score(own, manifest);
  return own;
}

}  // namespace forkjoin
