// Finds out whether a launch uses the undefined value that a shuffle gives for an absent lane.
//
// Getting such a value is common and harmless; using it is a bug. So a copy of the process runs the
// rest of the launch with another value, and the two compare their memory at the end.
#pragma once

#include <cstdint>

namespace gpusim {

struct Lane;

// What `lane` gets when it shuffles from the absent lane `source`.
std::uint64_t undefined_value(const Lane& lane, unsigned source);

// At the end of a launch.
void conclude_trial();

}  // namespace gpusim
