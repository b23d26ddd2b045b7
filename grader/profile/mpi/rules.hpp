// Names the bottleneck of an MPI answer.
#pragma once

#include "profile/mpi/summary.hpp"

namespace forkjoin::ranks {

// Whether every rank may be doing all the work. `work_on_half` of both would tell.
bool may_repeat_work(const JobSummary& job, const JobSummary& reference);

// `reference` is null if there is none to compare with.
Diagnosis diagnose_job(const JobSummary& job, const JobSummary* reference);

}  // namespace forkjoin::ranks
