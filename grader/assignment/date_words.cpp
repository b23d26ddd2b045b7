#include "assignment/date_words.hpp"

#include <unicode/dtfmtsym.h>
#include <unicode/smpdtfmt.h>

#include <algorithm>
#include <map>
#include <span>

#include "assignment/icu.hpp"
#include "assignment/unicode.hpp"

namespace forkjoin {
namespace {

// A weekday, or a word such as "at", has an entry that means nothing.
using Vocabulary = std::map<std::string, DateWords>;

Strings names_in(const icu::UnicodeString* names, int count) {
  Strings list;
  for (const icu::UnicodeString& name : std::span(names, static_cast<std::size_t>(count))) {
    list.push_back(from_icu(name));
  }
  return list;
}

void add_connectives(Vocabulary& vocabulary, const Strings& texts) {
  for (const std::string& word : words_in_date(join(texts, " "))) {
    vocabulary.try_emplace(word);
  }
}

// Of a name such as "de desembre", the longest word has the meaning.
void add_name(Vocabulary& vocabulary, const std::string& name, const DateWords& meaning) {
  const Strings words = words_in_date(name);
  add_connectives(vocabulary, words);
  if (!words.empty() && name.find_first_of("0123456789") == std::string::npos) {
    vocabulary[*std::ranges::max_element(words, {}, &std::string::size)] = meaning;
  }
}

Vocabulary vocabulary_of(const icu::Locale& locale) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(locale, "gregorian", status);
  require_success(status);
  Vocabulary vocabulary = {{"am", {.meridiem = Meridiem::am}}, {"pm", {.meridiem = Meridiem::pm}}};
  int count = 0;
  for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      const icu::UnicodeString* names = symbols.getWeekdays(count, context, width);
      add_connectives(vocabulary, names_in(names, count));
      names = symbols.getMonths(count, context, width);
      int month = 0;
      for (const std::string& name : names_in(names, std::min(count, 12))) {
        add_name(vocabulary, name, {.month = ++month});
      }
    }
  }
  const icu::UnicodeString* const halves = symbols.getAmPmStrings(count);
  add_name(vocabulary, names_in(halves, count).at(0), {.meridiem = Meridiem::am});
  add_name(vocabulary, names_in(halves, count).at(1), {.meridiem = Meridiem::pm});
  const std::unique_ptr<icu::DateFormat> format(icu::DateFormat::createDateTimeInstance(
      icu::DateFormat::FULL, icu::DateFormat::SHORT, locale));
  icu::UnicodeString sample;
  add_connectives(vocabulary, {format ? from_icu(format->format(0.0, sample)) : ""});
  return vocabulary;
}

std::optional<DateWords> read_with(const Vocabulary& vocabulary, const Strings& words) {
  DateWords all;
  for (const std::string& word : words) {
    const auto entry = vocabulary.find(word);
    if (entry == vocabulary.end() || (entry->second.month != 0 && all.month != 0) ||
        (entry->second.meridiem != Meridiem::none && all.meridiem != Meridiem::none)) {
      return std::nullopt;
    }
    all.month = std::max(all.month, entry->second.month);
    all.meridiem = std::max(all.meridiem, entry->second.meridiem);
  }
  return all;
}

std::vector<Vocabulary> all_vocabularies() {
  std::vector<Vocabulary> all;
  int count = 0;
  const icu::Locale* const locales = icu::Locale::getAvailableLocales(count);
  for (const icu::Locale& locale : std::span(locales, static_cast<std::size_t>(count))) {
    if (*locale.getCountry() == '\0') {
      all.push_back(vocabulary_of(locale));
    }
  }
  return all;
}

}  // namespace

Strings words_in_date(std::string_view text) {
  static const Pattern word(R"([ap]\. ?m\b|[\p{L}\p{M}]+)");
  Strings words = word.find_all(fold_case(text));
  for (std::string& found : words) {
    std::erase_if(found, [](char letter) { return letter == '.' || letter == ' '; });
  }
  return words;
}

std::optional<DateWords> read_date_words(const Strings& words) {
  static const Vocabulary english = [] {
    Vocabulary vocabulary = vocabulary_of(icu::Locale::getEnglish());
    add_connectives(vocabulary, {"t at of st nd rd th"});
    vocabulary["sept"] = {.month = 9};
    return vocabulary;
  }();
  std::optional<DateWords> meaning = read_with(english, words);
  if (meaning) {
    return meaning;
  }
  static const std::vector<Vocabulary> others = all_vocabularies();
  for (const Vocabulary& vocabulary : others) {
    if (const auto reading = read_with(vocabulary, words)) {
      if (meaning && meaning != reading) {
        return std::nullopt;
      }
      meaning = reading;
    }
  }
  return meaning;
}

}  // namespace forkjoin
