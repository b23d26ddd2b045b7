#include "checks/finding.hpp"

#include <algorithm>

#include "course/source_code.hpp"

namespace forkjoin {

void quote_line(Place& place, const Strings& lines) {
  place.code = quoted_line(lines, place.line).value_or(place.code);
}

bool is_tool_fault(const CheckResult& check) {
  return !check.findings.empty() && check.findings[0].cause == Cause::tool_failure;
}

CheckResult skipped(Check check, std::string why, SkipReason reason) {
  return {
      .check = check, .status = Status::skipped, .summary = std::move(why), .skip_reason = reason};
}

CheckResult inconclusive(Check check, std::string why) {
  CheckResult result = skipped(check, std::move(why));
  result.verdict = Verdict::inconclusive;
  return result;
}

CheckResult concluded(Check check, std::vector<Finding> findings, std::string summary) {
  std::ranges::stable_sort(findings, is_worse, &Finding::verdict);
  CheckResult result{.check = check, .summary = std::move(summary)};
  if (!findings.empty() && findings[0].verdict != Verdict::passed) {
    result.verdict = findings[0].verdict;
    result.status = result.verdict == Verdict::inconclusive ? Status::skipped : Status::failed;
    result.skip_reason =
        result.status == Status::skipped ? SkipReason::unavailable : SkipReason::none;
    if (result.summary.empty() || result.status == Status::skipped) {
      result.summary = findings[0].message;
    }
  }
  result.findings = std::move(findings);
  return result;
}

}  // namespace forkjoin
