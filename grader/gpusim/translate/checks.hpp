// Adds to a kernel the checks that keep faults visible in optimised PTX.
#pragma once

#include <string>

namespace gpusim {

// The text is what nvcc has preprocessed for the device, with gpusim/checks.cuh. Every line keeps
// its number. The result does not compile if a declaration has been taken for an expression.
std::string add_checks(std::string_view preprocessed);

}  // namespace gpusim
