// What a handout says about its assignment. None of it names a student or a hidden test.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// README.md. The manifests of timed exercises must have their practice targets.
std::string front_page(const Assignment& assignment);

// The task, with a section on its points and its practice target before the hints.
std::string assigned_task(std::string_view task, const Assigned& assigned);

}  // namespace forkjoin
