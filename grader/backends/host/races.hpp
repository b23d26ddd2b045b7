// The race check on this machine's processor, by ThreadSanitizer.
#pragma once

#include "checks/check_run.hpp"

namespace forkjoin {

CheckResult find_races_with_thread_sanitizer(CheckRun& run);

}  // namespace forkjoin
