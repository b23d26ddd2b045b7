// Runs the tests on a GPU under NVIDIA's compute-sanitizer, which sees every access of a kernel.
#pragma once

#include "checks/program_run.hpp"

namespace forkjoin {

struct MemcheckReport {
  bool has_worked = false;
  std::optional<Finding> finding;
};

MemcheckReport parse_memcheck_report(std::string_view output, const Answer& answer);

// Adds the result to `tests`, which have passed. `program` has no other sanitizer in it.
void add_memcheck(const CheckContext& context, const fs::path& program, CheckResult& tests);

}  // namespace forkjoin
