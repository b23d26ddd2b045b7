// Makes the zip from which Gradescope builds an assignment's container.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// `sources` is the folder of Forkjoin's own.
void write_autograder(const Assignment& assignment, const fs::path& sources, const fs::path& zip);

}  // namespace forkjoin
