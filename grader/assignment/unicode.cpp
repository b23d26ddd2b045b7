#include "assignment/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/regex.h>
#include <unicode/translit.h>

#include "assignment/icu.hpp"

namespace forkjoin {

std::string fold_case(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  require_success(status);
  return from_icu(normalizer->normalize(to_icu(text), status));
}

std::string to_ascii(std::string_view text) {
  static const std::unique_ptr<icu::Transliterator> transliterator = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made(
        icu::Transliterator::createInstance("Any-Latin; Latin-ASCII", UTRANS_FORWARD, status));
    require_success(status);
    return made;
  }();
  icu::UnicodeString letters = to_icu(fold_case(text));
  transliterator->transliterate(letters);
  return from_icu(letters);
}

struct Pattern::Compiled {
  std::unique_ptr<icu::RegexPattern> pattern;

  // The matcher points into `text`. It gives up on input that makes it backtrack without end.
  std::unique_ptr<icu::RegexMatcher> matcher(const icu::UnicodeString& text) const {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::RegexMatcher> made(pattern->matcher(text, status));
    require_success(status);
    made->setTimeLimit(100, status);
    return made;
  }
};

Pattern::Pattern(const char* expression) {
  UErrorCode status = U_ZERO_ERROR;
  compiled_ = std::make_shared<const Compiled>(Compiled{std::unique_ptr<icu::RegexPattern>(
      icu::RegexPattern::compile(to_icu(expression), UREGEX_CASE_INSENSITIVE, status))});
  require_success(status);
}

std::optional<Strings> Pattern::groups(std::string_view text) const {
  const icu::UnicodeString input = to_icu(text);
  const auto matcher = compiled_->matcher(input);
  UErrorCode status = U_ZERO_ERROR;
  if (matcher->matches(status) == 0) {
    return std::nullopt;
  }
  Strings found;
  for (int group = 0; group <= matcher->groupCount(); ++group) {
    found.push_back(from_icu(matcher->group(group, status)));
  }
  return found;
}

Strings Pattern::find_all(std::string_view text) const {
  const icu::UnicodeString input = to_icu(text);
  const auto matcher = compiled_->matcher(input);
  UErrorCode status = U_ZERO_ERROR;
  Strings found;
  while (matcher->find(status) != 0) {
    found.push_back(from_icu(matcher->group(status)));
  }
  return found;
}

}  // namespace forkjoin
