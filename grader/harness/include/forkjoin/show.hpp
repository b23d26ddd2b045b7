// Values as the student sees them in feedback. Every test instantiates these templates under the
// sanitizers, which is slow, so they only pick a function of the harness.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace forkjoin {

// The shortest text that reads back as the same number.
std::string show_number(float value);
std::string show_number(double value);

template <typename T>
concept Sequence = requires(const T& values) {
  values.size();
  values[0];
} && !std::is_convertible_v<T, std::string_view>;

namespace detail {

using ShowElement = std::string (*)(const void* sequence, std::size_t index);

std::string show_signed(long long value);
std::string show_unsigned(unsigned long long value);
std::string show_plain(std::string_view text);
std::string show_quoted(const std::string& text);
std::string show_sequence(const void* sequence, std::size_t size, ShowElement show_element);

}  // namespace detail

template <typename T>
std::string show(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return detail::show_plain(value ? "true" : "false");
  } else if constexpr (std::is_unsigned_v<T>) {
    return detail::show_unsigned(value);
  } else if constexpr (std::is_integral_v<T>) {
    return detail::show_signed(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return show_number(value);
  } else if constexpr (std::is_same_v<T, std::nullopt_t>) {
    return detail::show_plain("nothing (std::nullopt)");
  } else if constexpr (std::is_same_v<T, std::string>) {
    return detail::show_quoted(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return detail::show_plain(value);
  } else if constexpr (Sequence<T>) {
    return detail::show_sequence(&value, value.size(), [](const void* sequence, std::size_t index) {
      return show((*static_cast<const T*>(sequence))[index]);
    });
  } else {
    return value.has_value() ? show(*value) : show(std::nullopt);
  }
}

namespace detail {

// Refers to a value of any type that show() takes. It must not outlive the value.
class Showable {
 public:
  template <typename T>
  explicit Showable(const T& value)
      : value_(&value), show_([](const void* any) { return show(*static_cast<const T*>(any)); }) {}
  explicit Showable(const char* text);

  std::string text() const { return show_(value_); }

 private:
  const void* value_;
  std::string (*show_)(const void* value);
};

}  // namespace detail
}  // namespace forkjoin
