// Every name that the author chose becomes one symbol, and so do all integer types, all strings and
// all numbers but 0 and 1. Keywords and the names of libraries stay, since a copy cannot change
// them. Qualifiers, casts, parentheses and commas are dropped.
//
// No header is read, so a name counts as the author's if it is ever used as only a variable or a
// definition can be. The rule looks at a name's neighbours and not at its spelling. So where it
// takes a library's name for the author's, it does so in the copy too.
#include "similarity/normalise.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace forkjoin::similarity {
namespace {

using NameSet = std::unordered_set<std::string_view>;

bool is_gpu_index(std::string_view token) {
  return token == "threadIdx" || token == "blockIdx" || token == "blockDim" || token == "gridDim";
}

// A word after which a name is used, and not declared.
bool begins_expression(std::string_view token) {
  static const NameSet keywords = {"return", "co_return", "co_await",  "co_yield",
                                   "new",    "delete",    "throw",     "case",
                                   "if",     "else",      "constexpr", "operator"};
  return keywords.contains(token);
}

bool is_reserved(std::string_view token) {
  static const NameSet keywords = {"auto",   "bool",  "break",    "continue", "double",  "false",
                                   "float",  "for",   "nullptr",  "sizeof",   "switch",  "true",
                                   "void",   "while", "template", "try",      "catch",   "default",
                                   "struct", "class", "typename", "using",    "mutable", "alignas"};
  return keywords.contains(token) || begins_expression(token) || is_gpu_index(token) ||
         token.starts_with("MPI_");
}

bool selects_member(std::string_view token) {
  return token == "." || token == "->";
}

struct OwnNames {
  NameSet all;
  NameSet functions;
};

void note_name(const Statement& statement, std::size_t index, OwnNames& names) {
  const std::string_view name = statement.at(index);
  const std::string_view before = statement.at(index - 1);
  const std::string_view next = statement.at(index + 1);
  const bool is_header = statement.kind == StatementKind::block;
  if (next == "(") {
    const bool follows_type =
        (is_word(before) && !begins_expression(before)) || before == ">" ||
        (is_header && statement.tokens.back().text != "]" && (before == "*" || before == "&"));
    if (follows_type) {
      names.all.insert(name);
    }
    if (follows_type && is_header) {
      names.functions.insert(name);
    }
    return;
  }
  const bool may_be_type =
      is_word(next) || next == "<" || next == "*" || next == "&" || next == "&&" || next == "::";
  if (!may_be_type || before == "define" || before == "struct" || before == "class") {
    names.all.insert(name);
  }
}

OwnNames own_names_in(const std::vector<Statement>& statements) {
  OwnNames names;
  for (const Statement& statement : statements) {
    for (std::size_t i = 0; statement.at(1) != "pragma" && i < statement.tokens.size(); ++i) {
      const std::string_view before = statement.at(i - 1);
      if (is_word(statement.at(i)) && before != "::" && !selects_member(before)) {
        note_name(statement, i, names);
      }
    }
  }
  std::erase_if(names.all, is_reserved);
  return names;
}

bool is_own_name(const Statement& statement, std::size_t index, const OwnNames& names) {
  const std::string_view name = statement.at(index);
  const std::string_view before = statement.at(index - 1);
  const std::string_view owner = statement.at(index - 2);
  if (selects_member(before)) {
    return statement.at(index + 1) == "(" ? names.functions.contains(name) : !is_gpu_index(owner);
  }
  if (before == "::") {
    return names.all.contains(name) && owner != "std" &&
           (names.all.contains(owner) || names.functions.contains(name));
  }
  const bool is_clause = statement.at(1) == "pragma" && (is_word(before) || before == ")");
  return !is_clause && names.all.contains(name);
}

bool is_dropped(std::string_view token) {
  return (token.size() == 1 && contains("(){}],.", token)) || token == "->" || token == "this" ||
         is_qualifier(token);
}

std::string_view class_of_token(std::string_view token) {
  if (token.back() == '"' || token.front() == '\'') {
    return "\"";
  }
  if (token[0] >= '0' && token[0] <= '9') {
    const std::string_view digits = token.substr(0, token.find_last_not_of("uUlLfF") + 1);
    if (digits == "0" || digits == "0.0" || digits == "1" || digits == "1.0") {
      return token.substr(0, 1);
    }
    return "2";
  }
  return is_integer_type(token) ? "int" : token;
}

// FNV-1a, which unlike std::hash is the same everywhere.
std::uint64_t hash_of_spelling(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : text) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  }
  return hash;
}

class Normaliser {
 public:
  explicit Normaliser(const std::vector<Statement>& statements)
      : names_(own_names_in(statements)) {}

  void add(const Statement& statement) {
    constexpr std::uint64_t boundary = 0;
    const Token& first = statement.tokens.front();
    const Token& last = statement.tokens.back();
    Fragment symbols = {{boundary, {first.file, first.offset, first.offset}}};
    bool is_in_cast = false;
    for (std::size_t i = 0; i < statement.tokens.size(); ++i) {
      const std::string_view text = statement.at(i);
      is_in_cast = text == "static_cast" || (is_in_cast && text != "(");
      if (!is_in_cast && !is_dropped(text)) {
        add_token(statement, i, symbols);
      }
    }
    if (symbols.size() > 1) {
      const std::size_t end = last.offset + last.text.size();
      symbols.push_back({boundary, {last.file, end, end}});
      form_.statements.push_back(std::move(symbols));
      form_.fingerprint = extend_hash(form_.fingerprint, statement.depth);
    }
  }

  NormalForm take() { return std::move(form_); }

 private:
  void add_token(const Statement& statement, std::size_t index, Fragment& symbols) {
    constexpr std::uint64_t any_name = 1;
    const Token& token = statement.tokens[index];
    const Passage place = {token.file, token.offset, token.offset + token.text.size()};
    if (is_word(token.text) && !is_integer_type(token.text) &&
        is_own_name(statement, index, names_)) {
      // A member is numbered apart from a variable of the same name, which may be renamed alone.
      auto& numbers = selects_member(statement.at(index - 1)) ? members_ : variables_;
      const std::size_t number = numbers.try_emplace(token.text, numbers.size()).first->second;
      form_.fingerprint = extend_hash(form_.fingerprint, number);
      symbols.push_back({any_name, place});
      return;
    }
    form_.fingerprint = extend_hash(form_.fingerprint, hash_of_spelling(token.text));
    // `unsigned long` is one type.
    if (!is_integer_type(token.text) || !is_integer_type(statement.at(index - 1))) {
      symbols.push_back({hash_of_spelling(class_of_token(token.text)), place});
    }
  }

  OwnNames names_;
  NormalForm form_;
  std::unordered_map<std::string_view, std::size_t> variables_;
  std::unordered_map<std::string_view, std::size_t> members_;
};

}  // namespace

NormalForm normalise(const std::vector<Statement>& statements) {
  Normaliser normaliser(statements);
  for (const Statement& statement : statements) {
    normaliser.add(statement);
  }
  return normaliser.take();
}

}  // namespace forkjoin::similarity
