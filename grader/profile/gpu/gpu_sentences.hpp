// The evidence, the line, the advice and the lesson for each bottleneck on a GPU.
#pragma once

#include "profile/gpu/gpu_rules.hpp"

namespace forkjoin::gpu_profile {

Bottleneck bottleneck_of(Limit limit);

Diagnosis explain_waste(const Call& call, const Remedy& remedy);
Diagnosis explain_limit(const Call& call, const Kernel& kernel);
Diagnosis explain_pinned_copies(const Call& call);

}  // namespace forkjoin::gpu_profile
