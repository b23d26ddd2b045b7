#include "support/encoding.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace forkjoin {
namespace {

struct CodePoint {
  UChar32 value = 0;  // Negative if the first byte starts no valid UTF-8 sequence.
  std::string_view bytes;
};

CodePoint first_code_point(std::string_view text) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t length = 0;
  UChar32 value = 0;
  U8_NEXT(bytes, length, text.size(), value);  // NOLINT(bugprone-inc-dec-in-conditions)
  return {value, text.substr(0, value < 0 ? 1 : length)};
}

// Null for other encodings. Without a byte order mark, UTF-16 shows by its zero bytes: every other
// one, in text that is mostly ASCII. ICU's charset detector cannot replace this count, because it
// reads only 30 bytes, and so misses a roster with a Greek heading.
const char* detect_utf16(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<std::int32_t>(bytes.size()), nullptr, &status);
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-16")) {
    return marked;
  }
  std::array<std::size_t, 2> zeros{};  // At even and at odd offsets.
  for (auto at = bytes.find('\0'); at != std::string_view::npos; at = bytes.find('\0', at + 1)) {
    ++zeros.at(at % 2);
  }
  if (std::ranges::max(zeros) <= bytes.size() / 4) {
    return nullptr;
  }
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

// Nothing unless all of it is valid in that encoding.
std::optional<std::string> convert_to_utf8(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                converter.getAlias(), status);
  std::string utf8;
  return U_SUCCESS(status) != 0 ? std::optional(text.toUTF8String(utf8)) : std::nullopt;
}

// Keeps valid UTF-8 and reads every other byte as Latin-1, so a file that mixes both works.
std::string repair_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const CodePoint next = first_code_point(bytes);
    if (next.value < 0) {
      icu::UnicodeString(UChar32{static_cast<unsigned char>(bytes[0])}).toUTF8String(text);
    } else {
      text += next.bytes;
    }
    bytes.remove_prefix(next.bytes.size());
  }
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  const char* const utf16 = detect_utf16(bytes);
  const auto converted = utf16 == nullptr ? std::nullopt : convert_to_utf8(bytes, utf16);
  std::string text = converted ? *converted : repair_utf8(bytes);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (text.starts_with(byte_order_mark)) {
    text.erase(0, byte_order_mark.size());
  }
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const CodePoint next = first_code_point(bytes);
    const bool is_control =
        u_isISOControl(next.value) != 0 && next.value != '\n' && next.value != '\t';
    if (next.value < 0 || is_control) {
      for (const unsigned char byte : next.bytes) {
        text += fmt::format("\\x{:02x}", byte);
      }
    } else {
      text += next.bytes;
    }
    bytes.remove_prefix(next.bytes.size());
  }
  return text;
}

Glyph first_character(std::string_view text) {
  const CodePoint next = first_code_point(text);
  if ((U_GET_GC_MASK(next.value) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) {
    return {next.bytes, 0};
  }
  const int width = u_getIntPropertyValue(next.value, UCHAR_EAST_ASIAN_WIDTH);
  return {next.bytes, width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2U : 1U};
}

std::string printable_name(std::string_view bytes) {
  return replace_all(replace_all(printable(repair_utf8(bytes)), "\n", "\\x0a"), "\t", "\\x09");
}

std::string escape_markup(std::string_view bytes) {
  std::string text = printable(bytes);
  for (const auto& [plain, escaped] : {std::pair("&", "&amp;"),
                                       {"<", "&lt;"},
                                       {">", "&gt;"},
                                       {"\"", "&quot;"},
                                       {"\uFFFE", "\\ufffe"},  // XML has no such characters.
                                       {"\uFFFF", "\\uffff"}}) {
    text = replace_all(std::move(text), plain, escaped);
  }
  return text;
}

}  // namespace forkjoin
