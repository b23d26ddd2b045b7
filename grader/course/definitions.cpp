// The tokens outside directives are cut into declarations, each of which ends at a semicolon or an
// opening brace. The braces of a namespace or a class are entered, and all others are skipped. A
// declaration's name is the word before its first "(", "=" or "[", or else its last word. A
// function is defined if a brace follows, and a variable unless it is `extern`.
#include "course/definitions.hpp"

#include <algorithm>
#include <cctype>

#include "course/source_code.hpp"

namespace forkjoin {
namespace {

bool has_any(const Strings& declaration, std::string_view words) {
  const Strings wanted = words_of(words);
  return std::ranges::find_first_of(declaration, wanted) != declaration.end();
}

bool is_identifier(const std::string& token) {
  return std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_';
}

class DeclarationReader {
 public:
  LinkedNames read(std::string_view source) {
    int skipped_depth = 0;
    const std::vector<bool> is_directive = directive_lines_of(source);
    std::vector<Token> tokens = tokenize(source);
    std::erase_if(tokens, [&](const Token& token) { return is_directive.at(token.line); });
    for (const auto& [token, line, offset, file] : tokens) {
      if (skipped_depth > 0) {
        skipped_depth += (token == "{" ? 1 : 0) - (token == "}" ? 1 : 0);
        continue;
      }
      if (token == "{") {
        skipped_depth = open_brace() ? 0 : 1;
      } else if (token == ";") {
        add_name(false);
      } else if (token != "}") {
        declaration_.push_back(token);
        continue;
      } else if (!scopes_.empty()) {
        scopes_.pop_back();
      }
      declaration_.clear();
    }
    return names_;
  }

 private:
  // Whether its contents are declarations that matter.
  bool open_brace() {
    if (declaration_ == Strings{"extern"} ||
        (has_any(declaration_, "namespace") && declaration_.size() > 1)) {
      scopes_.emplace_back();
      return true;
    }
    const Strings keys = words_of("class struct");
    const auto key = std::ranges::find_first_of(declaration_, keys);
    if (declaration_.end() - key > 1 && !has_any(declaration_, "( = enum template")) {
      scopes_.push_back(key[1]);
      return true;
    }
    add_name(true);
    return false;
  }

  void add_name(bool has_braces) {
    const std::string owner = scopes_.empty() ? "" : scopes_.back();
    const Strings ends = words_of("( = [");
    const auto end = std::ranges::find_first_of(declaration_, ends);
    if (end - declaration_.begin() < 2 || !is_identifier(end[-1]) ||
        has_any(declaration_, "typedef using template enum friend inline constexpr") ||
        (owner.empty() && declaration_[0] == "static")) {
      return;
    }
    const bool is_function = end != declaration_.end() && *end == "(";
    const bool is_forward_declaration =
        declaration_.size() == 2 && has_any(declaration_, "class struct");
    if (is_forward_declaration || (!is_function && !owner.empty())) {
      return;
    }
    const bool is_qualified = end - declaration_.begin() > 2 && end[-2] == "::";
    const std::string scope = is_qualified ? end[-3] : owner;
    const bool is_defined = is_function
                                ? has_braces || has_any(declaration_, "default delete")
                                : !has_any(declaration_, "extern") || has_any(declaration_, "=");
    (is_defined ? names_.defined : names_.declared)
        .insert(scope.empty() ? end[-1] : scope + "::" + end[-1]);
  }

  LinkedNames names_;
  Strings scopes_;  // The name of each open class, and nothing for a namespace.
  Strings declaration_;
};

}  // namespace

LinkedNames linked_names_in(std::string_view source) {
  return DeclarationReader().read(source);
}

}  // namespace forkjoin
