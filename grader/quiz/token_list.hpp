// The tokens of a source file, with enough structure to find calls and statements without a parser.
#pragma once

#include <optional>
#include <vector>

#include "support/text.hpp"

namespace forkjoin {

// Replaces the bytes from `begin` up to `end`.
struct SourceEdit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

// An operator of several characters is one token, and so is a string.
struct CodeToken {
  std::string text;
  std::size_t begin = 0;  // Offsets in the source.
  std::size_t end = 0;
};

// From `begin` up to `end`, as indices of tokens.
struct TokenRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end > begin ? end - begin : 0; }
};

struct CallTokens {
  TokenRange whole;  // With the object or the namespace before the name.
  std::size_t name = 0;
  std::vector<TokenRange> arguments;
  bool is_member = false;
  bool is_statement = false;  // Its result is not used.

  TokenRange object() const { return {whole.begin, name - 1}; }
  TokenRange statement() const { return {whole.begin, whole.end + 1}; }
};

// Any index may be passed to any method. One outside the list stands for an empty token, and
// size() is returned for "none". A parameter `words` is a list with spaces between its items.
class TokenList {
 public:
  TokenList() = default;
  explicit TokenList(std::vector<CodeToken> tokens);

  std::size_t size() const { return tokens_.size(); }
  TokenRange all() const { return {0, size()}; }
  const std::string& operator[](std::size_t i) const;

  bool is(std::size_t i, std::string_view words) const;
  bool is_name(
      std::size_t i) const;  // An identifier, or a keyword that is no part of control flow.
  bool is_number(std::size_t i) const;
  bool has_sequence(std::size_t i, std::string_view words) const;
  std::size_t find(TokenRange range, std::string_view words) const;
  bool has(TokenRange range, std::string_view words) const { return find(range, words) < size(); }

  // The same, but not inside any brackets that open in the range.
  std::size_t find_outside_brackets(TokenRange range, std::string_view words) const;

  // The bracket that matches this one, and the innermost opening bracket around a token.
  std::size_t partner(std::size_t i) const { return i < size() ? partners_[i] : size(); }
  std::size_t parent(std::size_t i) const { return i < size() ? parents_[i] : size(); }
  TokenRange inside(std::size_t open) const { return {open + 1, partner(open)}; }
  std::vector<TokenRange> split_at(TokenRange range, std::string_view separator) const;

  // The opening brace of the outermost function around a token.
  std::size_t function_body(std::size_t i) const { return i < size() ? bodies_[i] : size(); }
  bool starts_statement(std::size_t i) const;
  TokenRange statement_at(std::size_t i) const;
  std::optional<CallTokens> call_at(std::size_t name) const;

  // On one line, without comments.
  std::string text(TokenRange range) const;
  // The same for a question: in backquotes, and shortened if it is long.
  std::string quote(TokenRange range) const;

  std::size_t offset(std::size_t i) const { return i < size() ? tokens_[i].begin : 0; }
  SourceEdit replace(TokenRange range, std::string text) const;
  SourceEdit replace(std::size_t i, std::string text) const;
  SourceEdit append(std::size_t i, std::string text) const;
  // With the white space before it.
  SourceEdit erase(TokenRange range) const;
  // Leaves an empty block where the grammar needs a statement.
  SourceEdit remove_statement(TokenRange range) const;

 private:
  bool opens_function(std::size_t brace) const;
  bool closes_condition(std::size_t i) const;
  std::size_t start_of_postfix(std::size_t name) const;

  std::vector<CodeToken> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<std::size_t> parents_;
  std::vector<std::size_t> bodies_;
};

}  // namespace forkjoin
