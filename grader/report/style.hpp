// How text is presented on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace forkjoin {

// Marks a line that watch mode must not wrap. It takes no column, and fold_text() removes it.
constexpr const char* preformatted_mark = "\x1b[10m";

struct Style {
  bool colour = false;
  bool has_keys = false;  // In watch mode, advice names a key instead of a command.

  std::string good(std::string_view text) const { return paint("32", text); }
  std::string bad(std::string_view text) const { return paint("31", text); }
  std::string doubtful(std::string_view text) const { return paint("33", text); }
  std::string strong(std::string_view text) const { return paint("1", text); }
  std::string faint(std::string_view text) const { return paint("2", text); }
  std::string paint(std::string_view code, std::string_view text) const;

  // For the lines of a diagram, a table or code.
  std::string preformatted(std::string_view text) const;
};

// Whether it is a terminal that understands control codes.
bool is_terminal(int descriptor);

// Colour on a terminal, unless NO_COLOR is set.
Style style_for_output();

}  // namespace forkjoin
