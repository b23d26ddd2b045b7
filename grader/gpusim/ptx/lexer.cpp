#include "gpusim/ptx/lexer.hpp"

#include <algorithm>

namespace gpusim::ptx {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '$' || letter == '%' || letter == '.';
}

std::size_t length_of_word(std::string_view text) {
  const bool is_decimal =
      is_digit(text[0]) && (text.size() < 2 || text[1] <= '9' || text[1] == 'e');
  std::size_t length = 1;
  while (length < text.size()) {
    const char letter = text[length];
    const bool is_exponent_sign =
        is_decimal && (letter == '-' || letter == '+') && (text[length - 1] | 32) == 'e';
    if (is_in_word(letter) || is_exponent_sign) {
      ++length;
    } else if (text.substr(length, 2) == "::") {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

std::size_t length_of_string(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != '"') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return std::min(length + 1, text.size());
}

}  // namespace

void Lexer::skip_space() {
  starts_line_ = false;
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = rest_.find('\n');
    } else if (rest_.starts_with("/*")) {
      length = std::min(rest_.find("*/", 2), rest_.size()) + 2;
    } else if (static_cast<unsigned char>(rest_[0]) > ' ') {
      return;
    }
    starts_line_ |= rest_[0] == '\n';
    rest_.remove_prefix(std::min(length, rest_.size()));
  }
}

void Lexer::advance() {
  skip_space();
  std::size_t length = 0;
  if (rest_.starts_with('"')) {
    length = length_of_string(rest_);
  } else if (!rest_.empty()) {
    length = is_in_word(rest_[0]) ? length_of_word(rest_) : 1;
  }
  token_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

std::string_view Lexer::take() {
  const std::string_view token = token_;
  if (token.empty()) {
    throw Unsupported("PTX that ends too early");
  }
  advance();
  return token;
}

bool Lexer::take_if(std::string_view token) {
  const bool is_next = token_ == token;
  if (is_next) {
    advance();
  }
  return is_next;
}

void Lexer::expect(std::string_view token) {
  if (!take_if(token)) {
    throw Unsupported("PTX with `" + std::string(token_.substr(0, 80)) + "` where it expects `" +
                      std::string(token) + "`");
  }
}

std::string_view Lexer::take_block() {
  const char* start = token_.data();
  for (int depth = 1;;) {
    const std::string_view token = take();
    depth += token == "{" ? 1 : 0;
    if (token == "}" && --depth == 0) {
      return {start, std::to_address(token.begin())};
    }
  }
}

}  // namespace gpusim::ptx
