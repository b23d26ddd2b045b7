// Asks the back end why an answer is slow, once its checks have run.
#pragma once

#include "checks/programs.hpp"
#include "grading/result.hpp"

namespace forkjoin {

using ProgressCallback = std::function<void(const std::string& activity)>;

// Sets `result.profile`, unless the answer is wrong. The timed program is kept in `folder`.
void add_profile(Result& result, Programs& programs, const fs::path& folder,
                 const ProgressCallback& on_progress);

// Makes the advice of a too-slow verdict fit what limits this answer. It changes no mark.
void explain_slowness(Result& result, Programs& programs, const ProgressCallback& on_progress);

}  // namespace forkjoin
