// Profiles GPU code with the simulator and the speed model.
#pragma once

#include "backends/estimate/card_file.hpp"
#include "checks/backend.hpp"
#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

constexpr const char* needs_nvcc =
    "a profile of GPU code needs nvcc, for the kernels' instructions and registers. It needs no "
    "GPU, and `doctor --get-nvcc` downloads the compiler";

// The request is for the simulator's model. Each throws if there can be no profile.
Profile profile_on_simulator(const ProfileRequest& request, const NamedCard& card);
RunProfile profile_answer_on_simulator(const ProfileRequest& request,
                                       const NamedCard& card);  // On the benchmark only.

// What the call moves and computes, beside the limits of the card.
Throughput throughput_of(const Call& call, const NamedCard& card, Origin origin);

}  // namespace forkjoin::gpu_profile
