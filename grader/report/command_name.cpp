#include "report/command_name.hpp"

#include "support/files.hpp"

namespace forkjoin {

std::string command_name() {
  const std::string launcher = environment_variable("FORKJOIN_COMMAND");
  return launcher.empty() ? "forkjoin" : launcher;
}

}  // namespace forkjoin
