// Every name that the author chose becomes one symbol, and so does every number but 0 and 1, since
// it can be given a name. All integer types are one symbol, and so are all strings. Keywords and
// the names of libraries stay, since a copy cannot change them. Brackets, commas and `&` are
// dropped.
//
// No header is read, so a name counts as the author's if it is ever used as only a variable or a
// definition can be. The rule looks at a name's neighbours and not at its spelling. So where it
// takes a library's name for the author's, it does so in the copy too.
#include "similarity/normalise.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "similarity/canonical.hpp"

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
  // Without `std::`, these look like variables.
  static const NameSet objects = {"nullopt", "cout", "cerr", "endl", "defer_lock", "adopt_lock"};
  return keywords.contains(token) || objects.contains(token) || begins_expression(token) ||
         is_gpu_index(token) || token.starts_with("MPI_") || token.starts_with("memory_order");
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
  const bool is_template_argument =
      (before == "<" && (next == ">" || next == ",")) || (before == "," && next == ">");
  const bool may_be_type = is_template_argument || is_word(next) || next == "<" || next == "*" ||
                           next == "&" || next == "&&" || next == "::";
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
  return (token.size() == 1 && contains("(){}],.&", token)) || token == "->" || token == "this" ||
         token == "public" || is_qualifier(token);
}

constexpr std::string_view any_name = "name?";

std::string_view class_of_token(std::string_view token) {
  if (token.back() == '"' || token.front() == '\'') {
    return "\"";
  }
  if (token == "scoped_lock" || token == "unique_lock") {
    return "lock_guard";
  }
  if (token == "struct") {
    return "class";
  }
  if (token[0] >= '0' && token[0] <= '9') {
    const std::string_view digits = token.substr(0, token.find_last_not_of("uUlLfF") + 1);
    if (digits == "0" || digits == "0.0" || digits == "1" || digits == "1.0") {
      return token.substr(0, 1);
    }
    return any_name;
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
    Lexemes words;
    for (std::size_t i = 0; i < statement.tokens.size(); ++i) {
      const Token& token = statement.tokens[i];
      if (is_word(token.text) && statement.at(i + 1) == "::" && !begins_expression(token.text)) {
        continue;  // A namespace can have an alias, or be left out after `using`.
      }
      words.push_back({token.text,
                       {token.file, token.offset, token.offset + token.text.size()},
                       is_word(token.text) && !is_integer_type(token.text) &&
                           is_own_name(statement, i, names_)});
    }
    extend_fingerprint(words, statement.depth);
    for (const Lexemes& form : canonical_forms(std::move(words), statement.kind)) {
      add_symbols(form);
    }
  }

  NormalForm take() { return std::move(form_); }

 private:
  void extend_fingerprint(const Lexemes& words, int depth) {
    std::uint64_t& hash = form_.fingerprint;
    const std::uint64_t before = hash;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (is_dropped(words[i].text)) {
        continue;
      }
      // A member is numbered apart from a variable of the same name, which may be renamed alone.
      auto& numbers = i > 0 && selects_member(words[i - 1].text) ? members_ : variables_;
      hash =
          extend_hash(hash, words[i].is_own_name
                                ? numbers.try_emplace(words[i].text, numbers.size()).first->second
                                : hash_of_spelling(words[i].text));
    }
    hash = hash == before ? hash : extend_hash(hash, depth);
  }

  void add_symbols(const Lexemes& words) {
    constexpr std::uint64_t boundary = 0;
    Fragment symbols;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string_view text = words[i].text;
      // `unsigned long` is one type.
      const bool continues_type =
          i > 0 && is_integer_type(text) && is_integer_type(words[i - 1].text);
      if (!is_dropped(text) && !continues_type) {
        symbols.push_back({hash_of_spelling(words[i].is_own_name ? any_name : class_of_token(text)),
                           words[i].place});
      }
    }
    if (!symbols.empty()) {
      const Passage first = words.front().place;
      const Passage last = words.back().place;
      symbols.insert(symbols.begin(), {boundary, {first.file, first.begin, first.begin}});
      symbols.push_back({boundary, {last.file, last.end, last.end}});
      form_.statements.push_back(std::move(symbols));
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
