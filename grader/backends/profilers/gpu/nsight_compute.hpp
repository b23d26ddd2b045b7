// Runs one call of a benchmark under Nsight Compute.
#pragma once

#include "checks/context.hpp"
#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

// Each launch is replayed several times, so only the first ones are measured.
constexpr int most_measured_launches = 8;

struct MeasuredKernels {
  std::vector<Kernel> kernels;
  std::string problem;  // If there are none. It completes "Nsight Compute ...".

  bool may_be_incomplete() const;
};

MeasuredKernels measure_kernels(const CheckContext& context, const fs::path& benchmark);

}  // namespace forkjoin::gpu_profile
