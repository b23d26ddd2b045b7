// From the checks to a verdict and a score.
#pragma once

#include "course/manifest.hpp"
#include "grading/result.hpp"

namespace forkjoin {

// Sets the verdict and the three scores from `result.checks` and `result.speed`.
void compute_verdict_and_score(Result& result, const Manifest& manifest);

}  // namespace forkjoin
