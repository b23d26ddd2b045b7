// What the commands `simulate` and `explore` share.
#pragma once

#include "backends/stand_alone/stand_alone.hpp"
#include "cli/commands.hpp"

namespace forkjoin {

// Throws UsageError unless the file can be read, and confined if it is to be.
void require_runnable(Context& context, const ProgramArguments& arguments);

StandAloneOptions stand_alone_options(const ProgramArguments& arguments,
                                      const Paths& header_folders);

// And which files it wrote.
void print_program_output(const StandAloneResult& result, const ProgramArguments& arguments);

}  // namespace forkjoin
