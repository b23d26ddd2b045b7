// Conversions to and from ICU's strings and error codes.
#pragma once

#include <unicode/unistr.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace forkjoin {

inline icu::UnicodeString to_icu(std::string_view text) {
  return icu::UnicodeString::fromUTF8(text);
}

inline std::string from_icu(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

inline void require_success(UErrorCode status) {
  if (U_FAILURE(status)) {
    throw std::runtime_error(std::string("ICU failed: ") + u_errorName(status));
  }
}

}  // namespace forkjoin
