// Splits PTX into tokens, which are views of the text.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace gpusim::ptx {

// PTX that the simulator cannot read or run. The message names it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A token is a word such as `ld.global.f32` or `%tid.x`, a number, a string or one character.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) { advance(); }

  // Empty at the end of the text.
  std::string_view peek() const { return token_; }

  std::string_view take();
  bool take_if(std::string_view token);
  void expect(std::string_view token);

  // After a `{`: the text up to the `}` that closes it, which is taken too.
  std::string_view take_block();

  // For the directives that end with their line.
  bool starts_line() const { return starts_line_; }

 private:
  void advance();
  void skip_space();

  std::string_view rest_;
  std::string_view token_;
  bool starts_line_ = false;
};

}  // namespace gpusim::ptx
