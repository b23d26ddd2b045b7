// Reads what Nsight Compute prints with --csv.
#pragma once

#include "course/answer.hpp"
#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

// Those that read_ncu_report needs, besides the section SourceCounters.
Strings ncu_metrics();

// From `--page raw --print-units base`, and from `--page source --print-source cuda,sass`. The
// longest kernel comes first. There is none if the first text has no table.
std::vector<Kernel> read_ncu_report(std::string_view raw_page, std::string_view source_page,
                                    const Answer& answer);

// Completes "Nsight Compute ...", from what it printed in a run that gave no report.
std::string why_ncu_failed(std::string_view output);

}  // namespace forkjoin::gpu_profile
