// A whole profile as one HTML page, which needs no other file and no network.
#pragma once

#include "report/profile/report.hpp"

namespace forkjoin {

// The style sheet and the script are read from the grader's sources, below `source_folder`.
std::string format_profile_page(const ProfileReport& report, const fs::path& source_folder);

}  // namespace forkjoin
