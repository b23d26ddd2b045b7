// The program that describes the cases of a whole program: its tests or its benchmark, linked with
// no answer.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// `object` is in the cache, and so is the result. Throws if it does not link.
fs::path link_describer(const Machine& machine, const fs::path& object);

}  // namespace forkjoin
