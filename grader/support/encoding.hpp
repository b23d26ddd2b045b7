// Turns bytes from editors and from untrusted programs into clean UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace forkjoin {

// A text file as any editor saves it (UTF-8 or UTF-16, with or without a byte order mark, or
// Latin-1; any line ending), as UTF-8 with '\n'.
std::string decode_text(std::string_view bytes);

// Valid UTF-8 that is safe to print: invalid bytes and control characters other than newline and
// tab become \xNN.
std::string printable(std::string_view bytes);

// A character, and the columns that it takes on a terminal: none for an accent, two for an
// ideograph.
struct Glyph {
  std::string_view bytes;
  std::size_t columns = 1;
};

// `text` must not be empty.
Glyph first_character(std::string_view text);

// As printable(), for a file's or a person's name, in UTF-8 or Latin-1. It stays on one line.
std::string printable_name(std::string_view bytes);

// Printable text that stays text in XML and HTML, in an attribute too.
std::string escape_markup(std::string_view bytes);

}  // namespace forkjoin
