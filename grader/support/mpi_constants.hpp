// The values that MPI's constants have in the checked build of an answer. Open MPI's are 0, -1 and
// -2, which a wrong calculation gives too easily. Shared by the grader and the harness.
#pragma once

namespace forkjoin::checked_constants {

constexpr int any_source = -70'001;
constexpr int null_rank = -70'002;
constexpr int any_tag = -70'003;
constexpr int tag_limit_key = -80'000;

}  // namespace forkjoin::checked_constants
