#include "assignment/person_name.hpp"

#include <algorithm>

#include "assignment/unicode.hpp"

namespace forkjoin {

Strings name_words(std::string_view name) {
  static const Pattern word(R"([\p{L}\p{M}\p{N}]+)");
  return word.find_all(fold_case(name));
}

std::string name_key(std::string_view name) {
  return join(name_words(name), "");
}

Strings name_keys(std::string_view name) {
  constexpr std::size_t most_words = 16;
  Strings words = name_words(name);
  Strings keys;
  while (keys.size() < std::min(words.size(), most_words)) {
    keys.push_back(join(words, ""));
    std::ranges::rotate(words, words.begin() + 1);
  }
  return keys;
}

bool names_overlap(std::string_view name, std::string_view other) {
  const Strings theirs = name_words(to_ascii(other));
  return std::ranges::any_of(name_words(to_ascii(name)), [&](const std::string& word) {
    const bool is_at_an_end =
        theirs.size() == 1 && (theirs[0].starts_with(word) || theirs[0].ends_with(word));
    return word.size() > 1 && (is_at_an_end || std::ranges::count(theirs, word) > 0);
  });
}

}  // namespace forkjoin
