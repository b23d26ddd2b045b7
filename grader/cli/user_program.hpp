// What the commands `simulate` and `explore` share.
#pragma once

#include "backends/stand_alone/stand_alone.hpp"
#include "cli/commands.hpp"

namespace forkjoin {

// Throws UsageError unless the file can be read, and confined if it is to be.
void require_runnable(Context& context, const ProgramArguments& arguments);

StandAloneOptions stand_alone_options(const ProgramArguments& arguments,
                                      const Paths& header_folders);

// Prints the program's output, which files it wrote, and then `report`. Returns the exit code.
int print_program_result(const StandAloneResult& result, const ProgramArguments& arguments,
                         const std::string& report);

}  // namespace forkjoin
