#include "report/activity.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "report/layout.hpp"
#include "report/style.hpp"

namespace forkjoin {

void show_activity(const std::string& text) {
  if (is_terminal(STDERR_FILENO)) {
    std::fflush(stdout);
    fmt::print(stderr, "\r{:<{}}\r", text.substr(0, report_columns - 1), report_columns - 1);
  }
}

}  // namespace forkjoin
