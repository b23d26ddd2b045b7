// A statement ends at a semicolon outside parentheses, at a brace of a block, or at the parenthesis
// that closes the condition of an `if` or a loop. So the result does not depend on the layout, nor
// on whether a body of one statement has braces. Braces with no semicolon between them that follow
// a name or an operator are an initialiser, and stay in their statement.
#include "similarity/statements.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "support/tokens.hpp"

namespace forkjoin::similarity {
namespace {

using Spellings = std::set<std::string_view>;

// tokenize() gives each character of an operator by itself.
bool continues_operator(const Token& first, const Token& second) {
  if (first.text.size() != 1 || second.text.size() != 1 || first.offset + 1 != second.offset) {
    return false;
  }
  const char left = first.text[0];
  const char right = second.text[0];
  return (right == '=' && contains("+-*/%&|^=!<>", first.text)) ||
         (right == left && contains("+-&|", first.text)) || (left == '-' && right == '>');
}

std::vector<Token> tokens_with_operators(const std::string& text, std::size_t file) {
  std::vector<Token> tokens;
  for (Token& token : tokenize(text, 1, Literals::keep)) {
    if (!tokens.empty() && continues_operator(tokens.back(), token)) {
      tokens.back().text += token.text;
    } else {
      token.file = file;
      tokens.push_back(std::move(token));
    }
  }
  return tokens;
}

class StatementSplitter {
 public:
  StatementSplitter(std::vector<Token> tokens, std::vector<Statement>& statements)
      : tokens_(std::move(tokens)), statements_(statements) {}

  void split() {
    while (next_ < tokens_.size()) {
      if (ahead(0) == "#") {
        take_directive();
      } else if (skipped_conditionals_ > 0 || ahead(0) == "\\") {
        ++next_;
      } else if (ahead(0) == "[" && ahead(1) == "[") {
        skip_attribute();
      } else {
        take_token();
        ++next_;
      }
    }
    finish(StatementKind::simple);
  }

 private:
  std::string_view ahead(std::size_t distance) const {
    return next_ + distance < tokens_.size() ? std::string_view(tokens_[next_ + distance].text)
                                             : std::string_view();
  }

  int depth() const { return (blocks_.empty() ? 0 : blocks_.back()) + open_headers_; }

  void skip_attribute() {
    while (next_ < tokens_.size() && ahead(0) != "]" && ahead(0) != ";") {
      ++next_;
    }
    next_ += ahead(0) == "]" && ahead(1) == "]" ? 2 : 0;
  }

  void take_directive() {
    Statement directive{.kind = StatementKind::directive, .depth = depth()};
    for (int line = tokens_[next_].line; next_ < tokens_.size() && tokens_[next_].line <= line;
         ++next_) {
      if (ahead(0) == "\\") {
        ++line;
      } else {
        directive.tokens.push_back(tokens_[next_]);
      }
    }
    const std::string_view name = directive.at(1);
    if (skipped_conditionals_ > 0) {
      const bool ends =
          name == "endif" || (skipped_conditionals_ == 1 && (name == "else" || name == "elif"));
      skipped_conditionals_ += (name.starts_with("if") ? 1 : 0) - (ends ? 1 : 0);
    } else if (name == "if" && directive.at(2) == "0" && directive.at(3).empty()) {
      skipped_conditionals_ = 1;
    } else if (name == "define" || (name == "pragma" && directive.at(2) != "once")) {
      statements_.push_back(std::move(directive));
    }
  }

  // The search is limited, so that a file of opening braces does not take quadratic time.
  bool opens_initialiser() const {
    static const Spellings before_body = {")", "const", "noexcept", "override", "}"};
    if (current_.tokens.empty() || before_body.contains(current_.tokens.back().text) ||
        current_.at(0) == "namespace") {
      return false;
    }
    int open = 0;
    for (std::size_t distance = 0; distance < 200 && ahead(distance) != ";"; ++distance) {
      open += (ahead(distance) == "{" ? 1 : 0) - (ahead(distance) == "}" ? 1 : 0);
      if (open == 0) {
        return true;
      }
    }
    return false;
  }

  void take_token() {
    static const Spellings controls = {"if", "for", "while", "switch"};
    static const Spellings labels = {"public", "private", "protected", "default", "case"};
    const std::string_view text = ahead(0);
    if (text == "{" && initialisers_ == 0 && !opens_initialiser()) {
      open_block();
    } else if (text == "}" && initialisers_ == 0) {
      close_block();
    } else if (text == ";" && (parentheses_ == 0 || !controls.contains(current_.at(0)))) {
      finish(StatementKind::simple);
      open_headers_ = 0;
    } else if (text == ":" && labels.contains(current_.at(0))) {
      current_.tokens.resize(current_.at(0) == "case" ? current_.tokens.size() : 0);
      finish(StatementKind::simple);
    } else if (current_.tokens.empty() && (text == "else" || text == "do")) {
      ++open_headers_;
    } else {
      current_.tokens.push_back(tokens_[next_]);
      initialisers_ += (text == "{" ? 1 : 0) - (text == "}" ? 1 : 0);
      parentheses_ += (text == "(" ? 1 : 0) - (text == ")" ? 1 : 0);
      if (text == ")" && parentheses_ == 0 && controls.contains(current_.at(0))) {
        finish(StatementKind::control);
        ++open_headers_;
      }
    }
  }

  void open_block() {
    const bool is_namespace = current_.at(0) == "namespace" || current_.at(0) == "extern";
    const int inner = depth() + (current_.tokens.empty() || is_namespace ? 0 : 1);
    finish(StatementKind::block);
    blocks_.push_back(inner);
    open_headers_ = 0;
  }

  void close_block() {
    finish(StatementKind::simple);
    if (!blocks_.empty()) {
      blocks_.pop_back();
    }
    open_headers_ = 0;
  }

  void finish(StatementKind kind) {
    current_.kind = kind;
    current_.depth = depth();
    const bool says_nothing = current_.at(0) == "namespace" || current_.at(1) == "namespace" ||
                              current_.at(0) == "static_assert";
    if (!current_.tokens.empty() && !says_nothing) {
      statements_.push_back(std::move(current_));
    }
    current_ = {};
    parentheses_ = 0;
    initialisers_ = 0;
  }

  std::vector<Token> tokens_;
  std::vector<Statement>& statements_;
  std::size_t next_ = 0;
  Statement current_;
  std::vector<int> blocks_;  // The depth inside each open block.
  int open_headers_ = 0;     // Control statements whose body has not begun.
  int parentheses_ = 0;
  int initialisers_ = 0;
  int skipped_conditionals_ = 0;
};

}  // namespace

std::vector<Statement> split_statements(const std::vector<SourceFile>& files) {
  std::vector<Statement> statements;
  for (std::size_t file = 0; file < files.size(); ++file) {
    StatementSplitter(tokens_with_operators(files[file].text, file), statements).split();
  }
  return statements;
}

bool is_word(std::string_view token) {
  const auto first = static_cast<unsigned char>(token.empty() ? ' ' : token[0]);
  return (std::isalpha(first) != 0 || first == '_' || first == '$' || first >= 0x80) &&
         token.back() != '"';
}

bool is_integer_type(std::string_view token) {
  static const Spellings types = {
      "int",    "long",    "short",   "unsigned", "signed",  "char",     "size_t",   "ptrdiff_t",
      "int8_t", "int16_t", "int32_t", "int64_t",  "uint8_t", "uint16_t", "uint32_t", "uint64_t"};
  return types.contains(token);
}

bool is_scalar_type(std::string_view token) {
  return is_integer_type(token) || token == "float" || token == "double" || token == "bool" ||
         token == "auto";
}

bool is_qualifier(std::string_view token) {
  static const Spellings qualifiers = {"const",    "constexpr", "static",       "inline",
                                       "volatile", "explicit",  "noexcept",     "override",
                                       "final",    "std",       "__restrict__", "::"};
  return qualifiers.contains(token);
}

}  // namespace forkjoin::similarity
