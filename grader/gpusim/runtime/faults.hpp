// The faults that each front end detects in its own way. Their places are left to the caller.
#pragma once

#include "gpusim/runtime/regions.hpp"

namespace gpusim {

Finding unwritten_read(const Region& region, Address address);
Finding misaligned_access(Address address, std::size_t alignment);
Finding shuffle_from_absent_lane();
Finding shuffle_of_bad_width(int width);
Finding index_out_of_bounds(const std::string& index, const std::string& array);
Finding shift_too_far(const std::string& type, const std::string& distance);
Finding division_by_zero();
Finding atomic_on_local_variable();
Finding stack_overflow();
Finding failed_assertion(const std::string& condition);
Finding trapped();

}  // namespace gpusim
