// The programming models for MPI.
#pragma once

#include "checks/model.hpp"

namespace forkjoin {

Model mpi_model(const Machine& machine, DeviceChoice device);

// Ranks that each have a team of OpenMP threads.
Model hybrid_model(const Machine& machine, DeviceChoice device);

}  // namespace forkjoin
