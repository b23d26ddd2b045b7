// Makes one result of two gradings of the same file, such as with and without a GPU.
#pragma once

#include "course/manifest.hpp"
#include "grading/result.hpp"

namespace forkjoin {

// Whether it says nothing about the answer: `inconclusive`, or a fault of the grader.
bool is_undecided(Verdict verdict);

// Whether grading again, or elsewhere, could change the score.
bool needs_regrade(const Result& result);

// `other` only fills in what `own` left open, unless it found a fault that `own` could not have.
Result combine(Result own, const Result& other, const Manifest& manifest);

}  // namespace forkjoin
