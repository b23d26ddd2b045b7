// Operators that apply to any code: conditions, rounding, initial values and arithmetic.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator remove_bounds_check{
    .name = "remove-bounds-check",
    .weight = 8,
    .lesson = "12-kernels#grid-size-and-bounds-checks",
    .if_wrong =
        "Not every thread has an element to work on. The threads that this check kept out "
        "now run the same code as the others."};

constexpr MutationOperator remove_condition{
    .name = "remove-condition",
    .weight = 2,
    .if_wrong =
        "The condition separates two cases that need different code, and the tests reach "
        "the one that is no longer handled."};

constexpr MutationOperator round_down{
    .name = "round-down",
    .weight = 4,
    .if_wrong =
        "Integer division rounds down. If the size is not a multiple of the divisor, the "
        "remainder is no longer covered."};

constexpr MutationOperator change_initial_value{
    .name = "initial-value",
    .weight = 1,
    .if_wrong =
        "The code computes with the initial value before anything replaces it, so the "
        "difference is carried forward."};

constexpr MutationOperator narrow_type{
    .name = "narrow-type",
    .weight = 1,
    .if_wrong = "Some of the values do not fit in 32 bits, or other code expects the wider type."};

constexpr MutationOperator longer_range{
    .name = "longer-range",
    .weight = 1,
    .if_wrong =
        "The end of a range is already one past its last element. The algorithm now also processes "
        "an element that is not part of the input."};

constexpr MutationOperator overwrite_total{
    .name = "overwrite",
    .weight = 1,
    .if_wrong = "Each assignment now discards what had been accumulated before it."};

constexpr MutationOperator change_operator{
    .name = "change-operator",
    .weight = 0.7,
    .if_wrong = "The expression now has a different value in a case that the tests reach."};

constexpr MutationOperator commute_operands{
    .name = "swap-operands",
    .weight = 0.3,
    .likely = Effect::harmless,
    .if_harmless =
        "Addition and multiplication are commutative, also in floating point. Only the "
        "grouping of several operations changes the rounding."};

bool ends_operand(const TokenList& code, std::size_t i) {
  return code.is_name(i) || code.is_number(i) || code.is(i, ") ]");
}

void remove_conditions(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t keyword : search.places_of("if")) {
    const TokenRange condition = code.inside(keyword + 1);
    const TokenRange body = code.statement_at(condition.end + 1);
    if (!code.is(keyword + 1, "(") || !code.starts_statement(keyword) ||
        code.is(body.end, "else") || code.has(condition, "; = ++ --") ||
        code.has(body, "throw abort exit MPI_Abort")) {
      continue;
    }
    const std::size_t function = code.function_body(keyword);
    const bool is_bounds_check = code.has({function, keyword}, "threadIdx") &&
                                 code.has(condition, "< >=") && !code.has(condition, "==");
    const MutationOperator& kind = is_bounds_check ? remove_bounds_check : remove_condition;
    const bool has_call = code.has(condition, "(");  // Which may have an effect, so it stays.
    if (code.find_outside_brackets(code.is(body.begin, "{") ? code.inside(body.begin) : body,
                                   "return continue") < code.size()) {
      if (!has_call || code.has(condition, "empty size")) {
        search.add(kind, "the special case for " + code.quote(condition) + " is removed",
                   {code.remove_statement({keyword, body.end})});
      }
    } else if (!has_call && !code.has(body, "break")) {
      search.add(kind,
                 "the check " + code.quote(condition) + " is removed, and its body always runs",
                 {code.replace(condition, "true")});
    }
  }
  for (const std::size_t mark : search.places_of("?")) {
    const TokenRange condition{mark - 3, mark};
    if (search.is_cuda && code.is(mark - 2, "<") && code.is(mark - 4, "= += ( ,")) {
      search.add(remove_bounds_check, "the check " + code.quote(condition) + " is always true",
                 {code.replace(condition, "true")});
    }
  }
}

// (n + b - 1) / b and (n - 1) / b + 1.
void remove_rounding(MutationSearch& search) {
  const TokenList& code = search.code;
  MutationOperator kind = round_down;
  if (search.is_cuda) {
    kind.weight = remove_bounds_check.weight;
    kind.lesson = remove_bounds_check.lesson;
  }
  for (const std::size_t slash : search.places_of("/")) {
    const std::size_t close = slash - 1;
    if (!code.is(close, ")") || code.is_name(code.partner(close) - 1)) {
      continue;
    }
    const std::size_t divisor_end = slash + (code.is(slash + 2, ".") ? 4 : 2);
    const std::size_t length = divisor_end - slash - 1;
    const std::string divisor = code.text({slash + 1, divisor_end});
    const std::size_t plus = close - 3 - length;
    const std::optional<long> number = leading_number<long>(divisor);
    const std::string change = "the division by `" + divisor + "` rounds down instead of up";
    const auto cut_at = [&](std::size_t end) {
      const std::size_t open = code.partner(close);
      return end == open + 2 ? code.replace({open, slash}, code[open + 1])
                             : code.erase({end, close});
    };
    if (number && code.is(close - 2, "+") && code[close - 1] == std::to_string(*number - 1)) {
      search.add(kind, change, {cut_at(close - 2)});
    } else if (!code.has_sequence(close - 2, "- 1")) {
      continue;
    } else if (code.is(plus, "+") && code.text({plus + 1, close - 2}) == divisor) {
      search.add(kind, change, {cut_at(plus)});
    } else if (code.has_sequence(divisor_end, "+ 1")) {
      search.add(kind, change, {cut_at(close - 2), code.erase({divisor_end, divisor_end + 2})});
    }
  }
}

void mutate_accumulators(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t equals : search.places_of("= {")) {
    const std::size_t name = equals - 1;
    if (!code.is_name(name) || !code.is_name(name - 1) || !code.is(code.parent(name), "{") ||
        !code.is(equals + 1, "0 0.0 0.0f 0.0F 0.f") || !code.is(equals + 2, "; }")) {
      continue;
    }
    const TokenRange scope{equals, code.partner(code.parent(name))};
    std::size_t use = code.find(scope, code[name]);
    while (use < code.size() && !code.is(use + 1, "+= ++") && !code.is(use - 1, "++")) {
      use = code.find({use + 1, scope.end}, code[name]);
    }
    if (use == code.size()) {
      continue;
    }
    search.add(change_initial_value, "`" + code[name] + "` starts at 1",
               {code.replace(equals + 1, "1")});
  }
  for (const std::size_t i : search.places_of("+=")) {
    if (code.is(code.parent(i), "{")) {
      search.add(overwrite_total, "`+=` becomes `=`", {code.replace(i, "=")});
    }
  }
}

void narrow_types(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t i : search.places_of("int64_t uint64_t")) {
    // The tests declare the parameters of the task's functions, and a functor's are the answer's.
    const bool is_of_functor = code.has_sequence(code.parent(i) - 3, "operator ( )");
    if (code.function_body(i) < code.size() || is_of_functor) {
      const std::string narrow = replace_all(code[i], "64", "32");
      search.add(narrow_type, fmt::format("this `{}` becomes `{}`", code[i], narrow),
                 {code.replace(i, narrow)});
    }
  }
}

// Arguments of the form `first, first + count`.
void lengthen_ranges(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t comma : search.places_of(",")) {
    if (code.is_name(comma - 1) && code[comma - 1] == code[comma + 1] && code.is(comma + 2, "+") &&
        code.is(comma + 4, ", )")) {
      search.add(longer_range,
                 "the range " + code.quote({comma - 1, comma + 4}) + " has one more element",
                 {code.append(comma + 3, " + 1")});
    }
  }
}

void mutate_arithmetic(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t i : search.places_of("+ - * /")) {
    // In the header of a loop, another operator may keep the loop from ending.
    if (code.function_body(i) == code.size() || code.is(code.parent(i) - 1, "for while") ||
        !ends_operand(code, i - 1) || !(ends_operand(code, i + 1) || code.is(i + 1, "("))) {
      continue;
    }
    const bool is_whole_expression = code.is(i - 2, "= += return ( [") && code.is(i + 2, "; ) ]") &&
                                     !code.is(i - 1, ") ]") && !code.is(i + 1, "( ) ]");
    if (code.is(i, "+ -") && code.is(i + 1, "1") && code.is(i + 2, "; ) ] ,")) {
      search.add(change_operator, code.quote({i, i + 2}) + " is left out",
                 {code.erase({i, i + 2})});
    } else if (!code.is(i, "*") && !code.is(i + 1, ") ]")) {
      const std::string other = code.is(i, "/") ? "*" : (code.is(i, "+") ? "-" : "+");
      search.add(change_operator, fmt::format("this `{}` becomes `{}`", code[i], other),
                 {code.replace(i, other)});
    }
    // Parallel code has better harmless changes.
    if (search.is_serial && code.is(i, "+ *") && is_whole_expression &&
        code[i - 1] != code[i + 1]) {
      const std::string swapped = fmt::format("{} {} {}", code[i + 1], code[i], code[i - 1]);
      search.add(commute_operands, code.quote({i - 1, i + 2}) + " becomes `" + swapped + "`",
                 {code.replace({i - 1, i + 2}, swapped)});
    }
  }
}

}  // namespace

void find_expression_mutations(MutationSearch& search) {
  remove_conditions(search);
  remove_rounding(search);
  mutate_accumulators(search);
  narrow_types(search);
  lengthen_ranges(search);
  mutate_arithmetic(search);
}

}  // namespace forkjoin
