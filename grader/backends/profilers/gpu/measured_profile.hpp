// Profiles GPU code on a GPU.
#pragma once

#include "checks/backend.hpp"

namespace forkjoin::gpu_profile {

// `simulator` is null for a model that the simulator cannot run beside a GPU. Each throws if there
// can be no profile.
Profile profile_on_gpu(const ProfileRequest& request, const Model* simulator);
Diagnosis diagnose_on_gpu(const ProfileRequest& request, const Model* simulator);

}  // namespace forkjoin::gpu_profile
