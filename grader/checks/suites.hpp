// The checks that run test.cpp: tests, races, parallelism and budget.
#pragma once

#include "checks/program_run.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

// GoogleTest's filter for the tests that belong to no other check.
constexpr const char* ordinary_tests = "-Parallelism.*:Budget.*";

Launch test_launch(const fs::path& program, const std::string& filter);
Strings race_environment(const Model& model, bool lock_order);
CheckResult conclude_tests(const ProgramRun& run);

// Under AddressSanitizer and UndefinedBehaviorSanitizer; if that passes, fully optimised too.
CheckResult check_tests(const Setting& setting, const Product& checked, const Product& optimised);

CheckResult check_tests_without_sanitizers(const Setting& setting, const Product& program);

// `symbols` are those of the answer as it was compiled for `program`.
CheckResult check_races(const Setting& setting, const Product& program,
                        const std::vector<Symbol>& symbols);

// One run on the simulator serves for both.
struct SimulatedChecks {
  CheckResult tests;
  CheckResult races;
};
SimulatedChecks check_on_simulator(const Setting& setting, const Product& program);

// The race check beside a GPU: it has every fault that the simulator itself finds.
CheckResult second_opinion(const Setting& setting, const Product& program);

// These run the suites called Parallelism and Budget.
CheckResult check_parallelism(const Setting& setting, const Product& checked);
CheckResult check_budget(const Setting& setting, const Product& checked);

}  // namespace forkjoin
