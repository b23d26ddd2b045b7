#include "grading/score.hpp"

#include <algorithm>
#include <cmath>

namespace forkjoin {
namespace {

Verdict verdict_of(const Result& result) {
  Verdict verdict = Verdict::passed;
  bool decided = false;
  for (const CheckResult& check : result.checks) {
    verdict = worse_of(verdict, check.verdict);
    decided |= check.check == result.deciding_check && check.status != Status::skipped;
  }
  return decided ? verdict : worse_of(verdict, Verdict::inconclusive);
}

double share_of_speed_points(const Result& result, const SpeedMarks& marks) {
  const bool is_known = result.speed && !result.speed->against_stub;
  const double ratio = is_known ? result.speed->comparison.ratio.median : 0;
  return std::clamp((ratio - marks.points_from) / (marks.pass_mark - marks.points_from), 0.0, 1.0);
}

}  // namespace

void compute_verdict_and_score(Result& result, const Manifest& manifest) {
  result.deciding_check = manifest.deciding_check();
  result.verdict = verdict_of(result);
  result.max_score = manifest.max_score();
  result.score = 0;
  result.unassessed = result.verdict == Verdict::grader_error ? result.max_score : 0;
  if (earns_nothing(result.verdict)) {
    return;
  }
  const auto points_of = [&](const CheckResult& check) {
    return manifest.has(check.check) ? manifest.points.at(check.check) : 0;
  };
  // Points that rest on a check with no result are not awarded. All of them rest on a gate.
  bool in_doubt = std::ranges::any_of(result.checks, [&](const CheckResult& check) {
    return check.verdict == Verdict::inconclusive && points_of(check) == 0;
  });
  bool failed = false;
  for (const CheckResult& check : result.checks) {
    const double points = points_of(check);
    in_doubt |= check.verdict == Verdict::inconclusive ||
                (check.check == result.deciding_check && check.status == Status::skipped);
    if (check.status == Status::failed && points == 0) {
      result.score = 0;
      result.unassessed = 0;
      return;
    }
    if (failed) {
      continue;
    }
    if (check.status == Status::failed) {
      failed = true;
      const bool slow = check.verdict == Verdict::too_slow;
      const double earned = slow ? points * share_of_speed_points(result, manifest.speed) : 0;
      (in_doubt ? result.unassessed : result.score) += std::floor(100 * earned) / 100;
    } else {
      // In a handout, meeting the practice target says nothing certain about the mark.
      const bool is_practice = check.check == Check::speed && manifest.speed.practice_targets;
      (in_doubt || is_practice || check.status == Status::skipped ? result.unassessed
                                                                  : result.score) += points;
    }
  }
}

const Result& worst_of(const std::vector<Result>& results) {
  return *std::ranges::min_element(results, is_worse, &Result::verdict);
}

int exit_code(const std::vector<Result>& results) {
  int code = 0;
  for (const Result& result : results) {
    code = code == 1 || exit_code(result.verdict) == 0 ? code : exit_code(result.verdict);
  }
  return code;
}

}  // namespace forkjoin
