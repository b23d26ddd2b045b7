// The classic operators of mutation testing, for code to which few others apply: remove a
// statement, negate a comparison, change a constant.
#include <fmt/format.h>

#include <map>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator remove_whole_statement{
    .name = "remove-statement",
    .weight = 1.5,
    .if_wrong = "Other code relies on the effect of this statement."};

constexpr MutationOperator change_comparison{
    .name = "change-comparison",
    .weight = 0.7,
    .if_wrong = "The condition now has the other value in a case that the tests reach."};

constexpr MutationOperator change_constant{
    .name = "change-constant", .weight = 0.5, .if_wrong = "The code relies on this exact value."};

// A change there may keep the loop from ending, and a timeout is slow to grade.
bool steers_loop(const TokenList& code, std::size_t i) {
  const std::size_t open = code.parent(i);
  return code.is(open - 1, "for while do") ||
         (code.is(open, "{") && code.is(code.partner(open - 1) - 1, "while"));
}

bool is_expression_statement(const TokenList& code, TokenRange range) {
  const std::size_t sign = code.find_outside_brackets(range, "= += -= *= /= |= &= ++ -- ;");
  const std::size_t open = code.partner(sign - 1);
  if (code.is(sign, ";")) {
    const std::optional<CallTokens> call = code.call_at(open - 1);
    return call && call->whole.begin == range.begin &&
           !code.has(range, "printf fprintf puts reserve abort exit assert static_assert");
  }
  // Unlike a declaration, an assignment does not start with a type.
  return code.is(range.begin, "++ -- *") ||
         (code.is_name(range.begin) && !code.is(range.begin, "auto") &&
          (sign == range.begin + 1 || code.is(range.begin + 1, ". -> [ (")));
}

void remove_statements(MutationSearch& search) {
  const TokenList& code = search.code;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!code.starts_statement(i) || !code.is(i - 1, "; { }") || steers_loop(code, i)) {
      continue;
    }
    const TokenRange range = code.statement_at(i);
    if (code.is(range.end - 1, ";") && !code.has(range, "{") &&
        is_expression_statement(code, range)) {
      search.add(remove_whole_statement, code.quote({i, range.end - 1}) + " is removed",
                 {code.remove_statement(range)});
    }
  }
}

// `<` and `>` also enclose a template's arguments, which have no spaces around them.
bool is_spaced_comparison(const TokenList& code, std::size_t i) {
  return contains(code.text({i - 1, i + 2}), " " + code[i] + " ");
}

void mutate_conditions(MutationSearch& search) {
  static const std::map<std::string, std::string> opposites = {
      {"==", "!="}, {"!=", "=="}, {"<", ">"},   {">", "<"},
      {"<=", ">"},  {">=", "<"},  {"&&", "||"}, {"||", "&&"}};
  const TokenList& code = search.code;
  for (const std::size_t i : search.places_of("== != < > <= >= && ||")) {
    if (code.function_body(i) < code.size() && !steers_loop(code, i) &&
        (!code.is(i, "< > &&") || is_spaced_comparison(code, i))) {
      const std::string& other = opposites.at(code[i]);
      search.add(change_comparison, fmt::format("this `{}` becomes `{}`", code[i], other),
                 {code.replace(i, other)});
    }
  }
}

void mutate_constants(MutationSearch& search) {
  static const std::map<std::string, std::string> others = {
      {"true", "false"}, {"false", "true"}, {"0", "1"}, {"1", "2"}, {"2", "3"}, {"4", "5"}};
  const TokenList& code = search.code;
  for (const std::size_t i : search.places_of("true false 0 1 2 4")) {
    if (code.function_body(i) < code.size() && !steers_loop(code, i) &&
        (code.is(i, "true false") || code.is(i - 1, "return * / % { ==") || code.is(i + 1, "*"))) {
      const std::string& other = others.at(code[i]);
      search.add(change_constant, fmt::format("this `{}` becomes `{}`", code[i], other),
                 {code.replace(i, other)});
    }
  }
}

}  // namespace

void find_statement_mutations(MutationSearch& search) {
  remove_statements(search);
  mutate_conditions(search);
  mutate_constants(search);
}

}  // namespace forkjoin
