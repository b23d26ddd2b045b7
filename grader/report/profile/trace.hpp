// A profile's timelines in the JSON Trace Event Format, which Perfetto opens.
#pragma once

#include "report/profile/report.hpp"

namespace forkjoin {

// The answer and the reference are processes, their tracks are threads, and messages are flows.
// Empty if neither has a timeline.
std::string format_trace(const ProfileReport& report);

}  // namespace forkjoin
