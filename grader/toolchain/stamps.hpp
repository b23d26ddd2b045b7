// Tells whether something that was compiled earlier is still current.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// Changes whenever the file does.
std::string stamp_of(const fs::path& file);

// Changes with the command, the compiler and the processor.
std::string command_key(const Machine& machine, const Strings& command);

// The files that a rule in make's syntax depends on, as written by g++ -MD.
Strings parse_dependencies(std::string_view rule);

// A file that is dated in the future does not count.
bool any_edited_since(const Strings& files, fs::file_time_type time);

}  // namespace forkjoin
