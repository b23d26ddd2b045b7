// This machine's roofline, from the program in harness/limits.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin::cpu {

// A rate of 0 could not be measured.
struct MachineLimits {
  double flops_per_second = 0;
  double bytes_per_second = 0;
  double working_set = 0;  // In bytes: a power of two.
};

// Other programs can only lower a measurement, so this gives the best that the cache has seen.
MachineLimits machine_limits(const Machine& machine, const std::vector<int>& cores, double bytes);

}  // namespace forkjoin::cpu
