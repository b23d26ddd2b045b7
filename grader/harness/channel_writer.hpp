// Writes records to the result channel, which is a file that the grader made and holds open. Before
// any of the student's code runs, it is mapped into memory, closed and unlinked. So there is no
// descriptor to read or redirect, no name to open, and no system call to stand in for.
#pragma once

#include <string>
#include <vector>

namespace forkjoin::harness {

// Takes the file `prefix` + `rank`, and sends `boot`. Returns once each of the job's `ranks` has
// taken its own, since until then this rank's code could read another's key.
void take_channel(const std::string& prefix, int rank, int ranks);

// Does nothing if no channel was taken, or in a child of the process that took it.
void write_record(const std::vector<std::string>& fields);

}  // namespace forkjoin::harness
