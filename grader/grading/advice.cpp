#include "grading/advice.hpp"

#include <algorithm>

#include "checks/backend.hpp"
#include "checks/thread_lifetime.hpp"

namespace forkjoin {
namespace {

// A result that is graded further has its earlier findings completed again.
void append_advice(std::string& advice, const std::string& more) {
  if (!contains(advice, more)) {
    advice = trim(advice + " " + more);
  }
}

void prepend_advice(std::string& advice, const std::string& more) {
  if (!contains(advice, more)) {
    advice = trim(more + " " + advice);
  }
}

// It replaces advice that is the same for every finding of the verdict. That of a crash or a memory
// error depends on what happened, and so comes first.
void add_advice_of_exercise(Finding& finding, const Manifest& manifest) {
  const auto own = manifest.advice.find(finding.verdict);
  if (own == manifest.advice.end() || finding.cause == Cause::simd_dependence) {
    return;
  }
  if (finding.verdict == Verdict::crash || finding.verdict == Verdict::memory_error) {
    append_advice(finding.advice, own->second);
  } else {
    finding.advice = own->second;
  }
}

std::string suspects_when_optimised(Verdict verdict, const Model& model) {
  Strings suspects = {"a variable or an array that is read before it is set"};
  if (verdict == Verdict::timeout || verdict == Verdict::deadlock) {
    suspects.emplace_back("a loop that ends only after a signed integer overflows");
  } else {
    suspects.emplace_back(
        "aliasing, which is a pointer cast to another type or a false __restrict");
  }
  if (verdict == Verdict::crash) {
    suspects.emplace_back("a promise of alignment that the data does not keep");
  }
  if (model.concurrent) {
    suspects.emplace_back(
        "a variable that threads share without an atomic or a lock, which the compiler may read "
        "only once");
  }
  return "That suggests undefined behaviour, which the optimiser assumes never happens. Look for " +
         join(suspects, "; for ") + "." +
         (verdict == Verdict::wrong_answer
              ? " If only the last digits differ, the cause may be FMA contraction: a * b + c is "
                "then rounded once instead of twice."
              : "");
}

void explain_failure_when_optimised(Finding& finding, const CheckContext& context) {
  const Verdict verdict = finding.verdict;
  const bool has_ranks = context.backend().traits().has_ranks;
  // A sanitizer's memory error names its cause, and so do most of the MPI layer's findings.
  const bool is_unexplained = verdict == Verdict::wrong_answer || verdict == Verdict::timeout ||
                              finding.cause == Cause::invalid_address ||
                              (!has_ranks && finding.cause == Cause::other &&
                               (verdict == Verdict::crash || verdict == Verdict::deadlock));
  if (finding.seen_in == SeenIn::any_run || !is_unexplained) {
    return;
  }
  if (context.backend().traits().uses_gpu && finding.cause != Cause::invalid_address) {
    // Kernels are optimised in every build.
    append_advice(
        finding.advice,
        "The same kernels passed an earlier run of the tests. So look for what can differ "
        "between runs: a race, such as a missing atomic or __syncthreads(), or memory that "
        "is read before it is set.");
    return;
  }
  const std::string suspects = suspects_when_optimised(verdict, context.model);
  if (finding.seen_in == SeenIn::benchmark_only) {
    append_advice(
        finding.advice,
        std::string("The tests passed. The benchmark has a larger input, and is built "
                    "with -O3 and no sanitizer. ") +
            (verdict == Verdict::timeout ? "The code may be much too slow for that size. " : "") +
            "If the size is not the cause, the optimisation may be. " + suspects);
  } else if (has_ranks) {
    append_advice(finding.advice,
                  "If the order of the messages is not the cause, -O3 may be. " + suspects);
  } else {
    prepend_advice(finding.advice, "This test passed with -O1, and fails with -O3. " + suspects);
  }
}

bool points_at(const Finding& finding, const Place& line, const Answer& answer) {
  return std::ranges::any_of(finding.places, [&](const Place& place) {
    const SourceFile* file =
        place.file.empty() ? answer.files.data() : answer.find_reported(place.file);
    return place.line == line.line && file != nullptr && file->name == line.file;
  });
}

// Where the finding has the destructor in it, this is its cause. Otherwise it may be another fault.
void explain_outliving_threads(Finding& finding, const std::vector<OutlivingThreads>& suspects,
                               const Answer& answer) {
  for (const OutlivingThreads& threads : suspects) {
    if (std::ranges::any_of(threads.lines,
                            [&](const Place& line) { return points_at(finding, line, answer); })) {
      finding.advice = threads.advice;
      if (!points_at(finding, threads.declaration, answer)) {
        finding.places.push_back(threads.declaration);
      }
      return;
    }
  }
  if (!suspects.empty()) {
    append_advice(finding.advice, "There may be another cause. " + suspects[0].advice);
  }
}

bool can_come_from_outliving_threads(const Finding& finding) {
  constexpr std::array verdicts = {Verdict::race, Verdict::memory_error, Verdict::deadlock,
                                   Verdict::timeout, Verdict::crash};
  return std::ranges::count(verdicts, finding.verdict) > 0 && finding.cause != Cause::misaligned &&
         finding.cause != Cause::simd_dependence;
}

}  // namespace

void complete_advice(std::vector<CheckResult>& checks, const CheckContext& context) {
  std::optional<std::vector<OutlivingThreads>> outliving;
  for (CheckResult& check : checks) {
    for (Finding& finding : check.findings) {
      if (finding.cause == Cause::invalid_address && context.backend().traits().uses_gpu) {
        append_advice(finding.advice, "Is a device pointer used on the host?");
      }
      add_advice_of_exercise(finding, context.exercise.manifest);
      explain_failure_when_optimised(finding, context);
      if (context.model.concurrent && can_come_from_outliving_threads(finding)) {
        if (!outliving) {
          outliving = find_outliving_threads(context.answer);
        }
        explain_outliving_threads(finding, *outliving, context.answer);
      }
    }
  }
}

}  // namespace forkjoin
