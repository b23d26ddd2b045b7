// It works on tokens, so it cannot always tell a declaration from an expression. In doubt it
// changes nothing, which costs one check.
#include "gpusim/translate/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "gpusim/library_files.hpp"
#include "gpusim/translate/code.hpp"

namespace gpusim {
namespace {

class CheckAdder {
 public:
  explicit CheckAdder(std::string_view preprocessed)
      : code_(preprocessed, is_library_file), openers_(code_.size()), enclosing_(code_.size()) {
    std::vector<std::size_t> open = {code_.size()};
    for (std::size_t i = 0; i < code_.size(); ++i) {
      openers_[i] = i;
      if (code_.end_of(open.back()) == i) {
        openers_[i] = open.back();
        open.pop_back();
      }
      enclosing_[i] = open.back();
      if (code_.end_of(i) != i) {
        open.push_back(i);
      }
      if (code_.is_name(i) &&
          (code_.is_any_of(i - 1, {"typename", "class", "struct", "union", "using"}) ||
           (code_.is_name(i + 1) && !is_keyword(i) &&
            !code_.is_any_of(i + 1, {"and", "or", "xor"})))) {
        types_.insert(code_[i]);
      }
      has_wide_integers_ |= code_.is_any_of(i, {"__int128", "__int128_t", "__uint128_t"});
    }
  }

  std::string changed_text() {
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (code_.is_any_of(i, {"for", "while"}) && code_[i + 1] == "(") {
        mark_loop(i);
      } else if (code_.is_any_of(i, {"asm", "__asm", "__asm__"})) {
        mark_assembly(i);
      } else if (code_[i] == "shared" && code_[i - 3] == "__attribute__") {
        keep_shared_variables(i);
      } else if (code_[i] == "global" && code_[i - 3] == "__attribute__") {
        mark_wide_integers(i);
      } else if (code_.is_name(i) && !is_member(i) && !is_keyword(i)) {
        note_function(i);
        check_indices(i);
      }
    }
    return code_.changed_text();
  }

 private:
  bool is_keyword(std::size_t i) const {
    return code_.is_any_of(i, {"return", "else", "do", "case", "if", "switch", "sizeof", "throw",
                               "constexpr", "operator", "new", "delete"});
  }

  bool is_member(std::size_t i) const {
    return code_.is_any_of(i - 1, {".", "::"}) || (code_[i - 1] == ">" && code_[i - 2] == "-");
  }

  bool is_type(std::size_t i) const {
    return types_.contains(code_[i]) ||
           code_.is_any_of(i, {"const", "volatile", "auto", "void", "char", "short", "int", "long",
                               "unsigned", "float", "double"});
  }

  // As in `struct { ... } cells[4];`.
  bool ends_class(std::size_t brace) const {
    std::size_t i = openers_[brace] - 1;
    while (i < code_.size() && !code_.is_any_of(i, {";", "{", "}", "struct", "union", "class"})) {
      i = openers_[i] - 1;
    }
    return code_.is_any_of(i, {"struct", "union", "class"}) && !code_.is_any_of(i - 1, {"<", ","});
  }

  // As in `T (&tile)[4][8]` and `T (*rows)[8]`.
  bool is_in_declarator(std::size_t name) const {
    return code_.is_any_of(name - 1, {"&", "*"}) && code_[name - 2] == "(" &&
           code_[name + 1] == ")" && code_[name + 2] == "[";
  }

  // Of the name after `*`, `&` or `>`, which may end a type or be operators.
  bool follows_operand(std::size_t name) const {
    std::size_t i = name - 1;
    bool has_names = false;
    for (; (code_.is_name(i) && !is_keyword(i)) || code_.is_any_of(i, {"*", "&", "<", ">", "::"});
         --i) {
      has_names |= code_.is_name(i);
      if (is_type(i)) {
        return false;
      }
    }
    // A number or a comma may be a template's argument.
    const bool may_be_in_template = code_[name - 1] == ">" && !code_.is_any_of(i, {"(", "=", "]"});
    return !has_names ? !may_be_in_template && code_[i] != "," && follows_operator(i + 1)
                      : !may_be_in_template && !code_.is_any_of(i, {";", "{", "}", ":"}) &&
                            follows_operator(i + 1);
  }

  bool follows_operator(std::size_t name) const {
    const std::size_t before = name - 1;
    if (code_[before] == ")") {
      return !code_.is_any_of(openers_[before] - 1, {"__attribute__", "alignas", "decltype"});
    }
    if (code_[before] == "}") {
      return !ends_class(before);
    }
    if (code_[before] == ",") {
      return code_.is_any_of(enclosing_[before], {"(", "["});
    }
    return code_.is_name(before) ? code_.is_any_of(before, {"return", "else", "do"})
                                 : before < code_.size();
  }

  bool starts_expression(std::size_t name) const {
    const bool follows_type = code_.is_any_of(name - 1, {"&", "*"}) && code_[name - 2] == "(" &&
                              is_type(name - 3) &&
                              code_.is_any_of(code_.end_of(name - 2) + 1, {"(", "["});
    if (follows_type || is_in_declarator(name + 3) || (is_type(name) && code_[name + 1] != "::")) {
      return false;
    }
    if (code_.is_any_of(name - 1, {"*", "&", ">"})) {
      return follows_operand(name) ||
             (code_[name - 1] == "&" && code_[name - 2] == "," && follows_operator(name - 1));
    }
    return follows_operator(name);
  }

  // In `a.b[i][j].c[k]`: every index after the name of an array, or after another index.
  void check_indices(std::size_t start) {
    if (code_[start + 1] == "[" && !starts_expression(start)) {
      arrays_.insert(code_[start]);
      return;
    }
    if (is_in_declarator(start) && code_[start - 1] == "&") {
      arrays_.insert(code_[start]);
    }
    for (std::size_t i = start + 1; i < code_.size(); i = code_.end_of(i) + 1) {
      if (code_[i] == "[" && (code_[i - 1] == "]" || arrays_.contains(code_[i - 1]))) {
        check_index(start, i);
      } else if (!code_.is_any_of(i, {"[", "(", ".", "::"}) &&
                 !(code_.is_name(i) && is_member(i)) && !is_member(i + 1) &&
                 !(code_[i] == "-" && code_[i + 1] == ">")) {
        return;
      }
    }
  }

  void check_index(std::size_t start, std::size_t bracket) {
    const std::size_t end = code_.end_of(bracket);
    const std::string array = code_[start] + code_.text_between(start, bracket);
    if (end == bracket + 1 || code_[bracket + 1] == "{" || array.find('{') != std::string::npos ||
        !starts_expression(start)) {
      return;
    }
    const bool takes_address = code_[start - 1] == "&" && code_[end + 1] != "[";
    code_.insert_after(bracket, fmt::format(" ::gpusim::checked_index<decltype({}), {}>((", array,
                                            takes_address ? 1 : 0));
    code_.insert_before(end, "))");
  }

  bool has_barrier(std::size_t first, std::size_t last) const {
    for (std::size_t i = first; i < last; ++i) {
      if (with_barriers_.contains(code_[i]) && code_.is_any_of(i + 1, {"(", "<"})) {
        return true;
      }
    }
    return false;
  }

  void note_function(std::size_t name) {
    const std::size_t body = code_.end_of(name + 1) + 1;
    if (code_[name + 1] == "(" && code_[body] == "{" && has_barrier(body, code_.end_of(body))) {
      with_barriers_.insert(code_[name]);
    }
  }

  // The first and the last token of the loop's body.
  std::pair<std::size_t, std::size_t> body_of(std::size_t keyword) const {
    if (code_[keyword - 1] == "}" && code_[openers_[keyword - 1] - 1] == "do") {
      return {openers_[keyword - 1], keyword - 1};
    }
    const std::size_t first = code_.end_of(keyword + 1) + 1;
    return {first, code_.end_of(code_.find(first, {"{", ";"}))};
  }

  // The optimiser unrolls a loop until a thread that skips its barrier looks like one that returns.
  // And it drops a loop that only waits for a plain variable, and the race with it.
  void mark_loop(std::size_t keyword) {
    const std::size_t close = code_.end_of(keyword + 1);
    const bool is_for = code_[keyword] == "for";
    const std::size_t before = is_for ? code_.find(keyword + 2, {";", ")"}) : keyword + 1;
    const std::size_t after = is_for && before < close ? code_.find(before + 1, {";", ")"}) : close;
    const auto [first, last] = body_of(keyword);
    const bool declares = is_type(before + 1) && !code_.is_any_of(before + 2, {"(", "::"});
    if (after <= before + 1 || declares) {
      return;
    }
    if (has_barrier(first, last)) {
      ++loops_;
      code_.insert_after(before, fmt::format(" (::gpusim::mark_loop<{}>(), (", loops_));
      code_.insert_before(after,
                          fmt::format(") ? true : (::gpusim::mark_loop<-{}>(), false))", loops_));
    } else if (!is_for && last <= first + 1) {
      code_.insert_after(before, " ::gpusim::mark_loop<0>(), ");
    }
  }

  // PTX's own shifts are defined for every distance, and its barriers go by their numbers.
  void mark_assembly(std::size_t keyword) {
    const std::size_t open = code_.find(keyword, {"(", ";"});
    const std::string text = code_[open] == "(" ? code_.text_between(open, code_.end_of(open)) : "";
    if (std::ranges::any_of(
            std::array{"shl.", "shr.", "bar.", "barrier."},
            [&](const char* opcode) { return text.find(opcode) != std::string::npos; })) {
      code_.insert_after(open, "\"{.reg .b32 gpusim_assembly; mov.b32 gpusim_assembly, 0;}\"");
    }
  }

  // A shift of them looks like one of 64 bits that goes too far.
  void mark_wide_integers(std::size_t attribute) {
    const std::size_t body = code_.find(attribute + 3, {"{", ";"});
    if (has_wide_integers_ && code_[body] == "{") {
      code_.insert_after(body, "::gpusim::mark_wide_integers();");
    }
  }

  // Only a load from a constant address is safe to make for all threads.
  void keep_uses_conditional(std::size_t name, std::size_t first, std::size_t last) {
    const bool is_array = code_[name + 1] == "[";
    for (std::size_t i = first; i < last; ++i) {
      if (code_[i] != code_[name] || is_member(i) || !starts_expression(i) ||
          code_[i - 2] == "decltype") {
        continue;
      }
      if (is_array ? code_[i + 1] == "[" && code_[i + 3] == "]" && !code_.is_name(i + 2)
                   : code_[i + 1] != "::") {
        code_.insert_before(i, "(::gpusim::keep_conditional(),");
        code_.insert_after(i, ")");
      }
    }
  }

  void keep_shared_variables(std::size_t attribute) {
    const std::size_t brace = enclosing_[attribute - 3];
    const std::size_t end = code_.find(attribute + 3, {";"});
    const bool is_in_function =
        code_[brace] == "{" && code_.is_any_of(brace - 1, {")", "{", "}", ";", "else", "do"});
    for (std::size_t i = attribute + 3; is_in_function && i < end; i = code_.end_of(i) + 1) {
      if (code_.is_name(i) && (code_[i + 1] == "[" || i + 1 == end) && code_[i + 2] != "]") {
        code_.insert_after(end, fmt::format(" ::gpusim::keep_accesses(&{});", code_[i]));
        keep_uses_conditional(i, end, code_.end_of(brace));
      }
    }
  }

  Code code_;
  std::vector<std::size_t> openers_;    // Of each closing bracket.
  std::vector<std::size_t> enclosing_;  // The innermost open bracket, or else the size.
  std::set<std::string> arrays_;
  std::set<std::string> types_;  // And other words that may start a declaration.
  std::set<std::string> with_barriers_ = {"__syncthreads", "__syncthreads_count",
                                          "__syncthreads_and", "__syncthreads_or", "sync"};
  int loops_ = 0;
  bool has_wide_integers_ = false;
};

}  // namespace

std::string add_checks(std::string_view preprocessed) {
  return CheckAdder(preprocessed).changed_text();
}

}  // namespace gpusim
