#include "checks/test_list.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "checks/case_description.hpp"
#include "checks/suites.hpp"
#include "checks/whole_program.hpp"

namespace forkjoin {
namespace {

// `launch` is one that has worked for the same tests.
ProgramRun run_listing(const CheckContext& context, const BuildArtifact& lister, Launch launch) {
  if (!lister.made()) {
    return {.fault = Finding{.message = excerpt(lister.outcome.errors, 1000)}};
  }
  launch.arguments = {lister.file, "--gtest_list_tests"};
  launch.environment.emplace_back("FORKJOIN_LISTING=1");
  launch.ranks = 1;
  launch.explorer.clear();
  return run_program(context, launch);
}

Strings list_tests(const CheckContext& context, const TestsFile& tests, const Launch& launch) {
  const Exercise& exercise = context.exercise;
  const Answer own = read_answer(exercise, exercise.yardstick());
  const Builder builder(context.machine, context.model.build, exercise, own);
  ProgramRun run = run_listing(context, builder.link_tests_alone(tests), launch);
  if (run.fault) {
    // The tests may call the answer as they are registered, so the course's own takes its place.
    run = run_listing(context, builder.link_tests(tests.variant, tests), launch);
  }
  if (run.fault) {
    throw std::runtime_error("the tests cannot be listed: " + run.fault->message);
  }
  return test_names_in(run.records);
}

Strings selected_by(const Launch& launch, Strings tests) {
  std::erase_if(tests,
                [&](const std::string& test) { return !filter_selects(launch.test_filter, test); });
  Strings selected;
  for (int repeat = 0; repeat < launch.repeats; ++repeat) {
    selected = selected + tests;
  }
  return selected;
}

}  // namespace

bool filter_selects(std::string_view filter, const std::string& test) {
  const auto matches = [&](std::string_view patterns) {
    return std::ranges::any_of(split(patterns, ':'), [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), test.c_str(), 0) == 0;
    });
  };
  const std::string_view wanted = before(filter, "-");
  return (wanted.empty() || matches(wanted)) && !matches(after(filter, "-"));
}

Launch restrict_to_selection(Launch launch, const TestSelection& selection) {
  if (selection.names.empty()) {
    return launch;
  }
  const std::string flag = "--gtest_filter=";
  const std::string whole = flag + launch.test_filter;
  Strings names = selection.names;
  std::erase_if(names, [&](const auto& name) { return !filter_selects(launch.test_filter, name); });
  launch.test_filter = names.empty() ? "-*" : join(names, ":");
  std::ranges::replace(launch.arguments, whole, flag + launch.test_filter);
  launch.cores = selection.cores.empty() ? launch.cores : selection.cores;
  return launch;
}

Strings list_all_tests(const CheckContext& context, const BuildArtifact& program) {
  Launch launch = test_launch(program.file, "*");
  launch.environment = launch.environment + sanitizer_environment(context.model);
  if (!context.exercise.manifest.program) {
    return list_tests(context, program.tests, launch);
  }
  Strings names;
  for (const ProgramTest& test :
       describe_cases(context, program.tests_object, context.tests, launch)) {
    names.push_back(test.suite + "." + test.name);
  }
  return names;
}

ProgramRun run_tests(const CheckContext& context, const BuildArtifact& program,
                     const Launch& unrestricted) {
  const Launch launch = restrict_to_selection(unrestricted, context.selection);
  if (context.exercise.manifest.program) {
    return run_cases(context, program.tests_object, launch);
  }
  ProgramRun run = run_program(context, launch);
  if (run.fault || !run.transcript.failures.empty()) {
    return run;
  }
  const Strings started = test_names_in(run.records);
  // The name of a cached object stands for all that went into it.
  const fs::path cached = fs::path(program.tests_object) += ".tests";
  Strings expected = selected_by(launch, lines_of(try_read_file(cached).value_or("")));
  // Nobody is blamed on an earlier list, since the names of tests can depend on the seed.
  if (expected.empty() || started != expected) {
    const Strings listed = list_tests(context, program.tests, launch);
    write_file(cached, join(listed, "\n"));
    expected = selected_by(launch, listed);
  }
  run.transcript.planned = static_cast<int>(expected.size());
  if (started != expected || run.transcript.passed != run.transcript.planned) {
    run.fault = {.verdict = Verdict::rule_broken,
                 .message = fmt::format("the file changes which tests run, or their order: {} ran, "
                                        "and the exercise has {}",
                                        started.size(), expected.size()),
                 .advice = "Do not change GoogleTest, its flags or its environment variables."};
  }
  return run;
}

}  // namespace forkjoin
