// The user's tokens in a preprocessed file, and changes to them.
#pragma once

#include <map>

#include "support/tokens.hpp"

namespace gpusim {

class Code {
 public:
  // System headers and pragmas are left out, and so are the files that `is_library` picks.
  explicit Code(std::string_view preprocessed, bool (*is_library)(std::string_view file) = nullptr);

  std::size_t size() const { return tokens_.size(); }

  // Empty outside the code, so that a search may run off either end.
  const std::string& operator[](std::size_t index) const;
  int line_of(std::size_t index) const { return tokens_.at(index).line; }
  std::string file_of(std::size_t index) const { return files_.at(tokens_.at(index).file); }
  bool is_name(std::size_t index) const;
  bool is_any_of(std::size_t index, std::initializer_list<std::string_view> texts) const;

  // The bracket that closes the one at `index`; for any other token, `index` itself.
  std::size_t end_of(std::size_t index) const;

  // The first of `texts` from `index` on that is not inside brackets, or else size().
  std::size_t find(std::size_t index, std::initializer_list<std::string_view> texts) const;

  // What lies between two tokens, literals too, on one line.
  std::string text_between(std::size_t first, std::size_t last) const;

  void insert_before(std::size_t index, const std::string& text);
  void insert_after(std::size_t index, const std::string& text);
  void replace(std::size_t index, const std::string& text);

  // From the one token through the other, with the literals between them.
  void erase(std::size_t first, std::size_t last);

  std::string changed_text() const;

 private:
  std::size_t end_offset(std::size_t index) const;

  std::string_view original_;
  std::string text_;  // With blanks instead of what has been erased.
  std::vector<forkjoin::Token> tokens_;
  std::vector<std::string> files_;
  std::vector<std::size_t> ends_;
  std::map<std::size_t, std::string> insertions_;  // By offset.
};

}  // namespace gpusim
