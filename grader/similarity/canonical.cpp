// These are the edits that a student can make without understanding the code. Each is undone:
//
//   for (a; b; c)                  a;  while (b)  c;
//   int a = x, b, c = y            a = x;  c = y;
//   ++a    a++    a = a + 1        a += 1
//   (int) a    static_cast<T>(a)   a
//   lock_guard<mutex>              lock_guard
#include "similarity/canonical.hpp"

#include <algorithm>
#include <array>

namespace forkjoin::similarity {
namespace {

// Empty beyond either end.
std::string_view text_at(const Lexemes& words, std::size_t index) {
  return index < words.size() ? words[index].text : std::string_view();
}

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, text) != spellings.end();
}

Lexemes part_of(const Lexemes& words, std::size_t begin, std::size_t end) {
  return {words.data() + begin, words.data() + end};
}

// The end of a cast or of a lock's template argument that starts here.
std::size_t end_of_optional_part(const Lexemes& words, std::size_t begin) {
  constexpr std::size_t longest = 16;
  const std::string_view first = words[begin].text;
  const std::string_view before = text_at(words, begin - 1);
  std::size_t end = begin + 1;
  if (first == "static_cast" ||
      (first == "<" && is_any_of(before, {"lock_guard", "scoped_lock", "unique_lock"}))) {
    while (end < begin + longest && text_at(words, end) != ">") {
      ++end;
    }
    return text_at(words, end) == ">" ? end + 1 : begin;
  }
  if (first == "(" && (!is_word(before) || before == "return")) {
    while (is_scalar_type(text_at(words, end))) {
      ++end;
    }
    return end > begin + 1 && text_at(words, end) == ")" ? end + 1 : begin;
  }
  return begin;
}

Lexemes without_optional_parts(const Lexemes& words) {
  Lexemes kept;
  for (std::size_t i = 0; i < words.size();) {
    const std::size_t end = end_of_optional_part(words, i);
    if (end == i) {
      kept.push_back(words[i]);
    }
    i = std::max(end, i + 1);
  }
  return kept;
}

// The number of words before the name that a declaration declares, or 0 if it is none.
std::size_t length_of_type(const Lexemes& words) {
  if (!is_word(text_at(words, 0)) || is_any_of(words[0].text, {"return", "delete", "throw"})) {
    return 0;
  }
  int angles = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view text = words[i].text;
    angles += (text == "<" ? 1 : 0) - (text == ">" ? 1 : 0);
    if (angles == 0 && !is_word(text) && !is_any_of(text, {">", "*", "&", "&&"})) {
      return is_word(words[i - 1].text) ? i - 1 : 0;
    }
  }
  return angles == 0 && is_word(words.back().text) ? words.size() - 1 : 0;
}

Lexemes without_type(const Lexemes& words) {
  return part_of(words, length_of_type(words), words.size());
}

// At each separator from `begin` on that is in no bracket.
std::vector<Lexemes> split_lexemes(const Lexemes& words, std::size_t begin,
                                   std::string_view separator) {
  std::vector<Lexemes> parts(1);
  int depth = 0;
  for (std::size_t i = begin; i < words.size(); ++i) {
    const std::string_view text = words[i].text;
    depth +=
        (is_any_of(text, {"(", "[", "{"}) ? 1 : 0) - (is_any_of(text, {")", "]", "}"}) ? 1 : 0);
    if (depth == 0 && text == separator) {
      parts.emplace_back();
    } else {
      parts.back().push_back(words[i]);
    }
  }
  return parts;
}

Lexemes as_compound_assignment(Lexemes words) {
  if (words.size() > 1 && is_any_of(words[0].text, {"++", "--"})) {
    Lexeme step = words[0];
    words.erase(words.begin());
    words[0].place.begin = step.place.begin;
    step.place = words.back().place;
    words.push_back(step);
  }
  if (words.size() > 1 && is_any_of(words.back().text, {"++", "--"}) &&
      std::ranges::count(words, "=", &Lexeme::text) == 0) {
    words.back().text = words.back().text == "++" ? "+=" : "-=";
    words.push_back({"1", words.back().place});
  }
  const std::size_t equals = std::ranges::find(words, "=", &Lexeme::text) - words.begin();
  const std::size_t sign = (2 * equals) + 1;
  static constexpr std::array<std::string_view, 4> compounds = {"+=", "-=", "*=", "/="};
  for (const std::string_view compound : compounds) {
    if (text_at(words, sign) == compound.substr(0, 1) &&
        std::ranges::equal(part_of(words, 0, equals), part_of(words, equals + 1, sign), {},
                           &Lexeme::text, &Lexeme::text)) {
      words[equals].text = compound;
      words.erase(words.begin() + equals + 1, words.begin() + sign + 1);
      break;
    }
  }
  return words;
}

// An object that is declared without `=` keeps its type, which says what the statement does.
void add_simple_forms(const Lexemes& words, std::vector<Lexemes>& forms) {
  constexpr std::size_t longest_type = 32;
  const std::size_t type = length_of_type(words);
  if (type == 0 || type > longest_type) {
    forms.push_back(as_compound_assignment(words));
    return;
  }
  for (const Lexemes& declarator : split_lexemes(words, type, ",")) {
    if (declarator.size() == 1 && is_scalar_type(words[0].text)) {
      continue;
    }
    Lexemes& form = forms.emplace_back(part_of(words, 0, text_at(declarator, 1) == "=" ? 0 : type));
    form.insert(form.end(), declarator.begin(), declarator.end());
  }
}

Lexemes while_header(const Lexeme& keyword, const Lexemes& condition) {
  Lexemes header = {{"while", keyword.place}};
  if (condition.size() != 1 || !is_any_of(condition[0].text, {"true", "1"})) {
    header.insert(header.end(), condition.begin(), condition.end());
  }
  return header;
}

void add_loop_forms(const Lexemes& words, std::vector<Lexemes>& forms) {
  const Lexemes inside = part_of(words, 2, words.size() - 1);
  const std::vector<Lexemes> parts = split_lexemes(inside, 0, ";");
  if (words[0].text == "while") {
    const bool assigns = text_at(inside, length_of_type(inside) + 1) == "=";
    forms.push_back(while_header(words[0], assigns ? without_type(inside) : inside));
  } else if (parts.size() == 3) {
    add_simple_forms(parts[0], forms);
    forms.push_back(while_header(words[0], parts[1]));
    add_simple_forms(parts[2], forms);
  } else {
    Lexemes& form = forms.emplace_back(without_type(inside));
    form.insert(form.begin(), words[0]);
  }
}

}  // namespace

std::vector<Lexemes> canonical_forms(Lexemes statement, StatementKind kind) {
  std::erase_if(statement, [](const Lexeme& word) { return is_qualifier(word.text); });
  const Lexemes words = without_optional_parts(statement);
  std::vector<Lexemes> forms;
  if (kind == StatementKind::simple) {
    add_simple_forms(words, forms);
  } else if (kind == StatementKind::control && words.size() >= 3 &&
             is_any_of(words[0].text, {"for", "while"})) {
    add_loop_forms(words, forms);
  } else {
    forms.push_back(words);
  }
  return forms;
}

}  // namespace forkjoin::similarity
