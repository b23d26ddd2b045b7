// The words in a written date, in any language that ICU knows.
#pragma once

#include <cstdint>

#include "support/text.hpp"

namespace forkjoin {

enum class Meridiem : std::uint8_t { none, am, pm };

struct DateWords {
  int month = 0;  // 0 if no word names one.
  Meridiem meridiem = Meridiem::none;

  bool operator==(const DateWords&) const = default;
};

// Folded, and with "p. m." as "pm".
Strings words_in_date(std::string_view text);

// Nothing unless one language has all of the words, and all such languages agree on their meaning.
std::optional<DateWords> read_date_words(const Strings& words);

}  // namespace forkjoin
