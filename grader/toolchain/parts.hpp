// Builds the parts of the grader that the launcher leaves for later, when a command first needs
// them.
//
// The launcher builds only what every check needs. Any other program or library is a part: a target
// of CMake's that toolchain.txt lists with its file. A part is current if the build folder's
// `ready/` has a mark with its name, or the mark `everything`, which the target `grader` leaves. A
// mark is made only after a build has succeeded, and the launcher removes all marks when a source
// changes. Builds take the launcher's lock. Nothing is written, or locked, while the marks are
// there.
#pragma once

#include "toolchain/toolchain.hpp"

namespace forkjoin {

// Builds those of the files that are parts and are not current. Throws if that fails.
void build_parts(const Toolchain& tools, const Paths& files);

void build_every_part(const Toolchain& tools);

}  // namespace forkjoin
