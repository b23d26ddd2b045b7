#include "forkjoin/show.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace forkjoin {
namespace {

template <typename Number>
std::string shortest(Number value) {
  std::array<char, 64> text{};
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

}  // namespace

std::string show_number(float value) {
  return shortest(value);
}

std::string show_number(double value) {
  return shortest(value);
}

std::string detail::show_signed(long long value) {
  return std::to_string(value);
}

std::string detail::show_unsigned(unsigned long long value) {
  return std::to_string(value);
}

std::string detail::show_plain(std::string_view text) {
  return std::string(text);
}

std::string detail::show_quoted(const std::string& text) {
  return '"' + text + '"';
}

std::string detail::show_sequence(const void* sequence, std::size_t size,
                                  ShowElement show_element) {
  const bool shortened = size > 10;
  std::string text = "[";
  for (std::size_t i = 0; i < size; ++i) {
    if (shortened && i == 4) {
      text += ", ...";
      i = size - 2;
    }
    text += i == 0 ? "" : ", ";
    text += show_element(sequence, i);
  }
  return text + (shortened ? "] (" + std::to_string(size) + " elements)" : "]");
}

detail::Showable::Showable(const char* text)
    : value_(text), show_([](const void* any) { return show(static_cast<const char*>(any)); }) {}

}  // namespace forkjoin
