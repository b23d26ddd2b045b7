// Tells a misaligned access from the other causes of a segmentation fault.
#pragma once

namespace forkjoin::harness {

// From now on such an access is reported, and then ends the program as it would have anyway.
void report_alignment_faults();

}  // namespace forkjoin::harness
