// Fits a finding's advice to the exercise, to the build in which it was seen, and to the source.
#pragma once

#include "checks/context.hpp"
#include "checks/finding.hpp"

namespace forkjoin {

// The findings' places may name their files as a tool did.
void complete_advice(std::vector<CheckResult>& checks, const CheckContext& context);

}  // namespace forkjoin
