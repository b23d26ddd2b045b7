// Tells the author of a slow SIMD answer which of its loops were really vectorised.
#pragma once

#include "checks/finding.hpp"
#include "course/answer.hpp"

namespace forkjoin {

// Adds a place and a fact for each loop worth a word, the worst first, or one fact that says why
// there is nothing to tell. `records` are the compiler's. Of several files, it tells of the one
// with the hottest loop.
void explain_vectorisation(Finding& finding, const Strings& records, const Answer& answer);

}  // namespace forkjoin
