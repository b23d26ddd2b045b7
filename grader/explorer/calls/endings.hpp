#pragma once

namespace forkjoin::explorer {

// From now on, what would end the process ends the execution that is being explored.
void catch_endings();

// Ends the process itself, at once.
[[noreturn]] void leave_process(int code);

}  // namespace forkjoin::explorer
