// Profiles answers that run on this machine's cores.
#pragma once

#include "checks/backend.hpp"

namespace forkjoin::cpu {

Profile profile_on_host(const ProfileRequest& request);
Diagnosis diagnose_on_host(const ProfileRequest& request);

}  // namespace forkjoin::cpu
