// Follows a launch for the speed estimate. It takes the place of the checks on memory accesses.
#pragma once

#include "gpusim/ptx/code.hpp"
#include "gpusim/runtime/accesses.hpp"

namespace gpusim::ptx {

class Profiler {
 public:
  virtual ~Profiler() = default;

  // Before the instruction runs, even if its guard leaves no lane active.
  virtual void on_instruction(const Interpreter& machine, const Instruction& instruction,
                              Mask active) = 0;

  // Of that instruction. The lanes in `local` use their own memory, and are not in `access.lanes`.
  virtual void on_access(const Interpreter& machine, const WarpAccess& access, Mask local) = 0;
};

}  // namespace gpusim::ptx
