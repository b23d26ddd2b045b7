// Reads a student's git repository as the attempts that a late policy tells apart.
#pragma once

#include <functional>

#include "intake/delivery.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// Replaces the delivery's files by the last commit at each penalty, and by any changes that were
// not committed. If the history cannot be read, the delivery is refused. git runs confined: a
// repository's settings can start programs.
void read_history(const Machine& machine, const Assignment& assignment,
                  const LatenessContext& context, Delivery& delivery);

}  // namespace forkjoin
