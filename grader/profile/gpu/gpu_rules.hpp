// Names the bottleneck of a call on a GPU.
#pragma once

#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

// What the model expects of the call if one kind of waste were removed, and all else stayed.
struct Remedy {
  Bottleneck cause = Bottleneck::unknown;
  double speed_up = 1;
  std::size_t kernel = 0;  // The one that gains most, if any does.
};

Diagnosis diagnose_call(const Call& call, const std::vector<Remedy>& remedies);

}  // namespace forkjoin::gpu_profile
