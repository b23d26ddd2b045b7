// What the functions that the instrumented code calls have in common.
#pragma once

#include "gpusim/native/lane.hpp"

// The instruction after the call of the function that this stands in.
#define GPUSIM_CALLER gpusim::address_of(__builtin_return_address(0))

namespace gpusim {

// While a device variable is being constructed.
extern constinit thread_local bool is_unobserved;

// An access by device or host code, at `pc`. On the device it returns when the warp gets to it.
void observe(Address address, std::size_t bytes, Use use, unsigned widest, Address pc);

[[noreturn]] void report_misaligned(Address address, std::size_t alignment, Address pc);

}  // namespace gpusim
