// Case folding, transliteration and regular expressions for UTF-8 text, from ICU.
#pragma once

#include <memory>

#include "support/text.hpp"

namespace forkjoin {

// NFKC with case folding. Two texts that a reader takes for the same give the same bytes.
std::string fold_case(std::string_view text);

// Folded, and in Latin letters without accents.
std::string to_ascii(std::string_view text);

// A regular expression that ignores case.
class Pattern {
 public:
  explicit Pattern(const char* expression);

  // If the whole text matches: the text, and then each group. A group that is absent is empty.
  std::optional<Strings> groups(std::string_view text) const;
  bool matches(std::string_view text) const { return groups(text).has_value(); }
  Strings find_all(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace forkjoin
