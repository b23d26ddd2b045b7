// What `explore` prints after the program's own output.
#pragma once

#include "backends/host/explore_program.hpp"
#include "report/style.hpp"

namespace forkjoin {

std::string format_explored_program(const ExploredProgram& explored, const Style& style,
                                    bool verbose);
std::string format_explored_program_json(const ExploredProgram& explored);

}  // namespace forkjoin
