// What the checked build of an MPI answer is compiled with, so that the layer can see more than the
// arguments of its calls.
#pragma once

#include "toolchain/flags.hpp"

namespace forkjoin {

CheckedBuild checked_mpi_build();

}  // namespace forkjoin
