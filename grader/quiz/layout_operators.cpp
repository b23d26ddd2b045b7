// Operators on padding and alignment.
#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator remove_row_padding{
    .name = "remove-shared-padding",
    .weight = 14,
    .likely = Effect::costly,
    .lesson = "13-gpu-memory#bank-conflicts",
    .if_wrong = "The extra elements were not just padding: the code relies on the longer rows.",
    .if_costly =
        "The padding puts the elements of a column in different banks. Without it, the "
        "threads of a warp access the same bank, and are served one after another."};

constexpr MutationOperator remove_alignment{
    .name = "remove-alignas",
    .weight = 12,
    .likely = Effect::costly,
    .lesson = "04-threads#false-sharing",
    .if_wrong = "The data now has only the alignment of its type, and the code relies on more.",
    .if_costly =
        "Data that different threads write can now lie in one cache line, which then "
        "moves between the cores at each write. This is false sharing."};

// The last dimension of an array such as `__shared__ float tile[32][32 + 1];`.
void remove_shared_padding(MutationSearch& search, std::size_t shared) {
  const TokenList& code = search.code;
  const std::size_t close = code.find_outside_brackets({shared, code.size()}, ";") - 1;
  const std::size_t open = code.partner(close);
  if (!code.is(close, "]") || !code.is(open - 1, "]")) {
    return;
  }
  if (code.is(close - 2, "+") && close - 2 > open + 1) {
    search.add(remove_row_padding,
               "the rows of the shared array lose " + code.quote({close - 2, close}),
               {code.erase({close - 2, close})});
  } else if (close == open + 2 && code.is(open + 1, "17 33 65")) {
    const std::string shorter = std::to_string(leading_number<int>(code[open + 1]).value_or(1) - 1);
    search.add(remove_row_padding, "the rows of the shared array have " + shorter + " elements",
               {code.replace(open + 1, shorter)});
  }
}

}  // namespace

void find_layout_mutations(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t shared : search.places_of("__shared__")) {
    remove_shared_padding(search, shared);
  }
  MutationOperator kind = remove_alignment;
  if (!search.has_threads) {
    kind.lesson = "";
    kind.if_costly = "An access that is not aligned can span two cache lines, and then costs more.";
  }
  for (const std::size_t i : search.places_of("alignas _Alignas __align__")) {
    const TokenRange whole{i, code.partner(i + 1) + 1};
    search.add(kind, code.quote(whole) + " is removed",
               {code.replace({i, whole.end + 1}, code[whole.end])});
  }
  for (const std::size_t open : search.places_of("[")) {
    const std::size_t name = open - 1;
    std::size_t begin = name;
    while (code.is_name(begin - 1) || code.is(begin - 1, "::")) {
      --begin;
    }
    const bool is_member =
        code.function_body(name) == code.size() && code.is(code.parent(name), "{");
    if (is_member && begin < name && contains(lower_case(code[name]), "pad")) {
      search.add(kind, "the member `" + code[name] + "` is removed",
                 {code.replace(code.statement_at(begin), "")});
    }
  }
}

}  // namespace forkjoin
