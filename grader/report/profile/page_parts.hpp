// The parts of a profile's page that each show one run. All return HTML, which is empty if the run
// has nothing of that kind.
#pragma once

#include "report/profile/report.hpp"

namespace forkjoin {

// A badge for what was not measured.
std::string origin_html(Origin origin);

// A link to the line in the annotated source.
std::string place_html(const ProfileSide& side, const SourceLine& place);

// The hottest lines, and then each file with the share of each line.
std::string source_html(const ProfileSide& side);
std::string hot_loop_html(const ProfileSide& side);
std::string tables_html(const ProfileSide& side);

// Its data, which the page's script draws.
std::string timeline_html(const ProfileSide& side);

}  // namespace forkjoin
