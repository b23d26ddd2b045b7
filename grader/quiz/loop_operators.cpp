// Operators on `for` loops: their nesting, their direction and their bounds.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator interchange_loops{
    .name = "swap-loops",
    .weight = 10,
    .likely = Effect::costly,
    .lesson = "02-memory#row-major-order",
    .if_wrong =
        "The same iterations now run in a different order, and this code depends on their "
        "order.",
    .if_costly =
        "The same iterations now run in a different order. Consecutive ones no longer use "
        "neighbouring or recently used data, or they depend on each other."};

constexpr MutationOperator reverse_loop{
    .name = "reverse-loop",
    .weight = 2,
    .likely = Effect::harmless,
    .if_wrong =
        "The loop has the same iterations, but their order matters: one of them relies on "
        "what the earlier ones have done.",
    .if_costly =
        "The results are the same, but the compiler or the hardware handles this loop "
        "less well when it counts down.",
    .if_harmless =
        "The loop has the same iterations, and the result does not depend on their "
        "order. At most, a floating-point sum is rounded differently."};

constexpr MutationOperator extra_iteration{
    .name = "extra-iteration",
    .weight = 1,
    .if_wrong =
        "The loop now also runs when its counter equals the bound, which is just outside "
        "its range."};

constexpr MutationOperator missing_iteration{
    .name = "missing-iteration",
    .weight = 1,
    .if_wrong = "The loop now leaves out some of its work, and the result depends on that work."};

// for (TYPE counter = first; counter RELATION bound; step) body
struct CountedLoop {
  TokenRange header;  // Without the parentheses.
  std::size_t counter = 0;
  TokenRange first;
  std::size_t relation = 0;
  TokenRange bound;
  TokenRange step;
  TokenRange body;
};

std::optional<CountedLoop> counted_loop_at(const TokenList& code, std::size_t keyword) {
  const TokenRange header = code.inside(keyword + 1);
  const std::vector<TokenRange> parts = code.split_at(header, ";");
  if (parts.size() != 3) {
    return std::nullopt;
  }
  const std::size_t equals = code.find(parts[0], "=");
  const std::size_t relation = parts[1].begin + 1;
  if (equals == code.size() || code[parts[1].begin] != code[equals - 1] ||
      !code.is(relation, "< <= > >=") ||
      code.find_outside_brackets({header.begin, parts[1].end}, ", && || ?") < code.size()) {
    return std::nullopt;
  }
  return CountedLoop{.header = header,
                     .counter = equals - 1,
                     .first = {equals + 1, parts[0].end},
                     .relation = relation,
                     .bound = {relation + 1, parts[1].end},
                     .step = parts[2],
                     .body = code.statement_at(header.end + 1)};
}

// Only a perfect nest, whose inner bounds do not depend on the outer counter.
void swap_with_inner_loop(MutationSearch& search, const CountedLoop& outer) {
  const TokenList& code = search.code;
  const std::size_t braces = code.is(outer.body.begin, "{") ? 1 : 0;
  const std::size_t keyword = outer.body.begin + braces;
  const std::optional<CountedLoop> inner =
      code.is(keyword, "for") ? counted_loop_at(code, keyword) : std::nullopt;
  if (inner && inner->body.end + braces == outer.body.end &&
      !code.has(inner->header, code[outer.counter])) {
    MutationOperator kind = interchange_loops;
    kind.lesson = search.is_cuda ? "" : kind.lesson;
    search.add(kind,
               fmt::format("the loops over `{}` and `{}` are swapped", code[outer.counter],
                           code[inner->counter]),
               {code.replace(outer.header, code.text(inner->header)),
                code.replace(inner->header, code.text(outer.header))});
  }
}

void run_loop_backwards(MutationSearch& search, const CountedLoop& loop) {
  const TokenList& code = search.code;
  const std::string& counter = code[loop.counter];
  const std::string step = code.text(loop.step);
  const bool is_under_directive = code.is(loop.header.begin - 3, "#pragma");
  // With a branch, the order may matter in a case that the tests lack, such as a tie.
  if (!code.is(loop.relation, "<") || (step != "++" + counter && step != counter + "++") ||
      is_under_directive || code.has(loop.first, "& | ^") || loop.counter == loop.header.begin ||
      code.has(loop.body, "if ? break return continue while #pragma lock pthread_mutex_lock")) {
    return;
  }
  search.add(reverse_loop, "the loop over `" + counter + "` runs backwards",
             {code.replace({loop.first.begin, loop.header.end},
                           fmt::format("{}; {}-- > {};", code.text(loop.bound), counter,
                                       code.text(loop.first)))});
}

void move_loop_bounds(MutationSearch& search, const CountedLoop& loop) {
  const TokenList& code = search.code;
  const std::string& counter = code[loop.counter];
  const std::string& relation = code[loop.relation];
  const std::string loop_name = "the loop over `" + counter + "`";
  // `>` is not widened: a counter that is halved or unsigned would never leave the loop.
  if (relation == "<") {
    search.add(extra_iteration, loop_name + " tests `<=` instead of `<`",
               {code.replace(loop.relation, "<=")});
  } else if (relation != ">") {
    search.add(missing_iteration,
               fmt::format("{} tests `{}` instead of `{}`", loop_name, relation[0], relation),
               {code.replace(loop.relation, relation.substr(0, 1))});
  } else if (code.text(loop.bound) == "0") {
    search.add(missing_iteration, loop_name + " tests `> 1` instead of `> 0`",
               {code.replace(loop.bound, "1")});
  }
  if (relation.starts_with('<') && loop.first.size() == 1 && code.is(loop.first.begin, "0 1")) {
    const char* later = code.is(loop.first.begin, "0") ? "1" : "2";
    MutationOperator kind = missing_iteration;
    kind.if_wrong = "The loop no longer runs for its first value, and the result depends on that.";
    search.add(kind, loop_name + " starts at " + later, {code.replace(loop.first, later)});
  }
}

}  // namespace

void find_loop_mutations(MutationSearch& search) {
  for (const std::size_t keyword : search.places_of("for")) {
    if (const std::optional<CountedLoop> loop = counted_loop_at(search.code, keyword)) {
      swap_with_inner_loop(search, *loop);
      run_loop_backwards(search, *loop);
      move_loop_bounds(search, *loop);
    }
  }
}

}  // namespace forkjoin
