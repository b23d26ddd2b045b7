// The programming models for this machine's processor.
#pragma once

#include "checks/model.hpp"

namespace forkjoin {

Model serial_model(const Machine& machine, DeviceChoice device);
Model threads_model(const Machine& machine, DeviceChoice device);
Model openmp_model(const Machine& machine, DeviceChoice device);

}  // namespace forkjoin
