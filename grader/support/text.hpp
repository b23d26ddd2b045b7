// Small string helpers.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin {

using Strings = std::vector<std::string>;

bool contains(std::string_view text, std::string_view part);
std::string_view trim(std::string_view text);
Strings split(std::string_view text, char separator);
Strings lines_of(std::string_view text);
Strings words_of(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
std::string listed_in_words(const Strings& items);  // "a, b and c"
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string lower_case(std::string_view text);  // Of ASCII letters.
Strings operator+(Strings first, const Strings& second);

// What follows or precedes the first `marker`. Without one: nothing, and everything.
std::string_view after(std::string_view text, std::string_view marker);
std::string_view before(std::string_view text, std::string_view marker);

// "1 test", "2 tests".
std::string count_of(std::size_t count, std::string_view noun);

// How many letters must be added, removed or changed. Case does not count.
std::size_t edit_distance(std::string_view from, std::string_view to);

// The choice that is close to `word`; empty if none is.
std::string closest_choice(std::string_view word, const Strings& choices);

// "did you mean 'x'?" if a choice is close to `word`, else `otherwise`, else the choices.
std::string suggestion(std::string_view word, const Strings& choices,
                       std::string_view otherwise = {});

// The number that `text` starts with.
template <typename Number>
std::optional<Number> leading_number(std::string_view text) {
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  return result.ec == std::errc() ? std::optional(value) : std::nullopt;
}

}  // namespace forkjoin
