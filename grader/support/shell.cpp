#include "support/shell.hpp"

#include <algorithm>
#include <cctype>

namespace forkjoin {

std::string shell_line(const Strings& arguments) {
  Strings words;
  for (const std::string& word : arguments) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             contains("-_./=:,+", std::string(1, static_cast<char>(letter)));
    });
    words.push_back(is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'");
  }
  return join(words, " ");
}

}  // namespace forkjoin
