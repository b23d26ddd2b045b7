#include "classroom/marking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/credit.hpp"
#include "classroom/test_groups.hpp"
#include "grading/combine.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace forkjoin {
namespace {

bool needs_tests(const std::optional<Result>& stored, Redo redo) {
  return !stored || stored->verdict == Verdict::grader_error || redo == Redo::all ||
         (redo == Redo::open && needs_regrade(*stored));
}

bool has_estimate(const Result& result) {
  return result.speed && result.speed->is_estimated();
}

// An estimate is made where the assignment accepts one and there is no measurement. It lasts until
// a GPU can replace it, or the assignment no longer accepts it.
bool needs_timing(const Result& stored, const Job& job, const MarkingOptions& options) {
  if (has_estimate(stored)) {
    const bool can_measure =
        options.gpu && options.gpu->why_unfit(job.exercise().manifest.gpu).empty();
    return can_measure || !job.assigned->accepts_estimate;
  }
  const bool lacks_speed = std::ranges::any_of(stored.checks, [](const CheckResult& check) {
    return check.check == Check::speed && check.status == Status::skipped;
  });
  return awaits_timing(stored) || (job.assigned->accepts_estimate && options.has_nvcc &&
                                   !stored.speed && lacks_speed && is_fit_for_timing(stored));
}

void test_one(const Machine& machine, const Store& store, const Job& job,
              const MarkingOptions& options) {
  const GradeOptions untimed{.seed = options.seed,
                             .timing = false,
                             .device = options.device,
                             .hidden_tests = job.assigned->hidden_tests};
  Result result =
      grade(machine, job.exercise(), StagedAnswer(*job.answer, job.exercise()).file(), untimed)[0];
  result.file = job.answer->path;
  // What another machine assessed stays, unless this one is about to.
  const std::optional<Result> earlier = store.load_current(job);
  if (earlier && !(options.timing && (awaits_timing(result) || has_estimate(*earlier)))) {
    result = combine(result, *earlier, job.exercise().manifest);
  }
  store.save(job, result);
}

void run_phase(const std::vector<Job>& jobs, const std::string& phase,
               const MarkingOptions& options, const std::function<void(const Job&)>& process) {
  options.on_progress(phase, 0, jobs.size());
  for_each_in_parallel(
      jobs.size(), options.workers, [&](std::size_t i) { process(jobs[i]); },
      [&](std::size_t done) { options.on_progress(phase, done, jobs.size()); });
}

void time_all(const Machine& machine, const Store& store, std::vector<Job> jobs,
              const MarkingOptions& options) {
  std::erase_if(jobs, [&](const Job& job) {
    const std::optional<Result> stored = store.load_current(job);
    return !stored || !needs_timing(*stored, job, options);
  });
  for (std::size_t done = 0; done < jobs.size(); ++done) {
    options.on_progress("timing", done, jobs.size());
    const Job& job = jobs[done];
    Result result = store.load_current(job).value();
    add_timing(machine, job.exercise(), StagedAnswer(*job.answer, job.exercise()).file(),
               options.device, job.assigned->accepts_estimate, result);
    store.save(job, result);
  }
  options.on_progress("timing", jobs.size(), jobs.size());
}

// After the timings, since a benchmark too can show that an answer is wrong.
void run_all_test_groups(const Machine& machine, const Store& store, std::vector<Job> jobs,
                         const MarkingOptions& options) {
  std::erase_if(jobs, [&](const Job& job) { return !lacks_credit(store, job); });
  if (jobs.empty()) {
    return;
  }
  std::map<const Assigned*, TestSubsets> subsets;
  for (const Job& job : jobs) {
    if (!subsets.contains(job.assigned)) {
      subsets[job.assigned] = find_test_groups(machine, *job.assigned, options);
    }
  }
  run_phase(jobs, "partial credit", options, [&](const Job& job) {
    if (std::optional<Result> result = store.load_current(job)) {
      run_test_groups(machine, job, subsets.at(job.assigned), options, *result);
      store.save(job, *result);
    }
  });
}

}  // namespace

void require_isolation(const Isolation& isolation, const Assignment& assignment, Consent consent) {
  if (consent.unconfined) {
    return;
  }
  if (!isolation.landlock || !isolation.seccomp) {
    throw UsageError(fmt::format(
        "this machine lacks {}, so students' code could {}. `forkjoin doctor` says how to get it. "
        "In a virtual machine that holds nothing else, add --allow-unconfined",
        isolation.landlock ? "seccomp" : "Landlock",
        isolation.landlock ? "reach the network" : "read and change your files"));
  }
  for (const Assigned& assigned : assignment.exercises) {
    if (model_info(assigned.exercise.manifest.model).uses_network && !isolation.namespaces &&
        !consent.network) {
      throw UsageError(fmt::format(
          "this machine forbids namespaces, so answers to {} could reach the network. Cut it off, "
          "as `docker run --network none` does, and add --allow-network",
          assigned.exercise.id));
    }
  }
}

void try_hidden_tests(const Machine& machine, const Assigned& assigned,
                      const MarkingOptions& options) {
  if (assigned.hidden_tests.empty()) {
    return;
  }
  const Result result = grade_reference_with_hidden_tests(
      machine, assigned.exercise,
      {.seed = options.seed, .device = options.device, .hidden_tests = assigned.hidden_tests});
  if (is_worse(result.verdict, Verdict::inconclusive)) {
    throw UsageError(fmt::format("the reference does not pass the hidden tests in {}:\n\n{}",
                                 display_path(assigned.hidden_tests),
                                 trim(format_checks(result, {}, false))));
  }
}

bool lacks_credit(const Store& store, const Job& job) {
  const auto stored = job.assigned->credit.is_offered() ? store.load(job) : std::nullopt;
  return stored && !credit_for(stored->result, job).missing.empty();
}

bool needs_marking(const Store& store, const Job& job, const MarkingOptions& options) {
  const std::optional<Result> stored = store.load_current(job);
  return needs_tests(stored, options.redo) || lacks_credit(store, job) ||
         (options.timing && needs_timing(*stored, job, options));
}

std::size_t mark(const Machine& machine, const Store& store, const std::vector<Job>& jobs,
                 MarkingOptions options) {
  const bool has_gpu_code = std::ranges::any_of(
      jobs, [](const Job& job) { return job.exercise().language() == Language::cuda; });
  if (has_gpu_code && machine.uses_gpu(options.device)) {
    options.gpu = machine.gpu();
  }
  options.has_nvcc = !machine.tools().nvcc.empty();
  std::vector<Job> due;
  std::vector<Job> untested;
  for (const Job& job : jobs) {
    if (options.tries_hidden_tests) {
      try_test_groups_once(machine, store, job, options);
    }
    if (!needs_marking(store, job, options)) {
      continue;
    }
    due.push_back(job);
    if (needs_tests(store.load_current(job), options.redo)) {
      if (options.tries_hidden_tests &&
          (untested.empty() || untested.back().assigned != job.assigned)) {
        try_hidden_tests(machine, *job.assigned, options);
      }
      untested.push_back(job);
    }
  }
  run_phase(untested, "testing", options,
            [&](const Job& job) { test_one(machine, store, job, options); });
  if (options.timing) {
    time_all(machine, store, due, options);
  }
  run_all_test_groups(machine, store, due, options);
  return due.size();
}

}  // namespace forkjoin
