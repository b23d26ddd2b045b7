#include "report/style.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}

std::string Style::paint(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string Style::preformatted(std::string_view text) const {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) {
    line += has_keys && !line.empty() ? preformatted_mark : "";
  }
  return join(lines, "\n");
}

Style style_for_output() {
  return {.colour = is_terminal(STDOUT_FILENO) && environment_variable("NO_COLOR").empty()};
}

}  // namespace forkjoin
