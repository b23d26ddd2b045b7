// Decides when the virtual clock moves. For the scheduler.
#pragma once

#include "explorer/execution.hpp"

namespace forkjoin::explorer {

// It never goes back.
void advance_clock(Time time);

// The current thread is about to read it.
void advance_clock_for_reading();

// The current thread has worked for so many steps.
void advance_clock_for_work(int steps);

// Whether a wait may reach this deadline while other threads can still run.
bool may_come_early(Time deadline);

// Makes some thread able to run.
void end_standstill();

}  // namespace forkjoin::explorer
