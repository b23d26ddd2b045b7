// What the instructors' commands share.
#pragma once

#include "assignment/assignment.hpp"
#include "cli/check.hpp"

namespace forkjoin {

// From --assignment or --exercises. Its private folders become secrets of the context's machine.
std::optional<Assignment> named_assignment(Context& context, const AssignmentArguments& arguments);

// Throws UsageError if the course is a handout.
void require_references(const Assignment& assignment);

}  // namespace forkjoin
