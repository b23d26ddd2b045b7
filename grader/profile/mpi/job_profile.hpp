// A traced call of an MPI answer as the reports show it.
#pragma once

#include "course/answer.hpp"
#include "profile/mpi/summary.hpp"

namespace forkjoin::ranks {

// All but the diagnosis.
RunProfile profile_of_job(const JobSummary& job, const Answer& answer);

}  // namespace forkjoin::ranks
