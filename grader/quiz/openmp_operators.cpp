// Operators on OpenMP's directives and their clauses.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

struct RemovableDirective {
  std::string_view names;
  MutationOperator kind;
};

const std::vector<RemovableDirective>& removable_directives() {
  static const std::vector<RemovableDirective> table = {
      {"barrier",
       {.name = "remove-omp-barrier",
        .weight = 12,
        .lesson = "07-openmp#teams-and-parallel-regions",
        .if_wrong = "The barrier keeps each thread in one phase until all have finished it. "
                    "Without it, a thread can use data that another is still working on."}},
      {"taskwait taskgroup",
       {.name = "remove-taskwait",
        .weight = 12,
        .lesson = "07-openmp#tasks",
        .if_wrong = "A task may run at any later time. Without the wait, the code continues while "
                    "the tasks may still be using the data."}},
      {"critical atomic ordered",
       {.name = "remove-critical",
        .weight = 12,
        .lesson = "07-openmp#mutual-exclusion-atomic-critical-and-locks",
        .if_wrong = "The directive lets one thread at a time make this access. Without it, several "
                    "threads can make it at once."}},
      {"single master masked for",
       {.name = "remove-work-sharing",
        .weight = 6,
        .lesson = "07-openmp#work-sharing-constructs",
        .if_wrong = "Every thread of a parallel region runs all of its code, unless a directive "
                    "divides the work. So every thread now does all of this work.",
        .if_costly = "Every thread of the parallel region now repeats all of this work."}},
      {"task",
       {.name = "remove-task",
        .weight = 4,
        .likely = Effect::costly,
        .lesson = "07-openmp#tasks",
        .if_costly = "The thread now runs this code itself before it continues, so there is less "
                     "work for the other threads to take."}},
      {"simd",
       {.name = "remove-simd",
        .weight = 8,
        .likely = Effect::costly,
        .lesson = "03-simd#obstacles-to-vectorisation",
        .if_costly = "The directive allows the compiler to run iterations together, and to reorder "
                     "a reduction. Without it, the compiler must prove that this is safe."}}};
  return table;
}

constexpr MutationOperator remove_parallel{
    .name = "remove-parallel",
    .weight = 2,
    .likely = Effect::costly,
    .lesson = "07-openmp#teams-and-parallel-regions",
    .if_costly = "No team of threads is started, so one thread does all of this work."};

constexpr MutationOperator unshare_loop{
    .name = "parallel-without-for",
    .weight = 5,
    .lesson = "07-openmp#work-sharing-constructs",
    .if_wrong =
        "`parallel` starts the threads, and `for` divides the iterations among them. "
        "Without `for`, every thread runs every iteration."};

constexpr MutationOperator remove_from_reduction{
    .name = "remove-from-reduction",
    .weight = 14,
    .lesson = "07-openmp#reductions",
    .if_wrong =
        "A reduction gives each thread or SIMD lane its own copy, and combines the copies "
        "at the end. Without it, nothing combines their updates safely."};

constexpr MutationOperator remove_from_private{
    .name = "remove-from-private",
    .weight = 12,
    .lesson = "07-openmp#data-sharing-attributes",
    .if_wrong =
        "The clause gives each thread or task its own copy of the variable. Without it, "
        "they share one variable."};

constexpr MutationOperator remove_dependence{
    .name = "remove-depend",
    .weight = 12,
    .lesson = "07-openmp#dependences-between-tasks",
    .if_wrong =
        "The clause orders this task with others that use the same data. Without it, they "
        "can run in any order, or at the same time."};

constexpr MutationOperator add_nowait{
    .name = "add-nowait",
    .weight = 10,
    .lesson = "07-openmp#work-sharing-constructs",
    .if_wrong =
        "`nowait` removes the barrier at the end of the construct. A thread can then start "
        "the code after it while others are still inside."};

constexpr MutationOperator remove_nowait{
    .name = "remove-nowait",
    .weight = 6,
    .likely = Effect::harmless,
    .lesson = "07-openmp#work-sharing-constructs",
    .if_costly = "The threads now wait for each other at the end of the construct.",
    .if_harmless =
        "The construct now ends with a barrier, which every thread reaches. That adds "
        "waiting, but changes no result."};

constexpr MutationOperator remove_schedule{
    .name = "remove-schedule",
    .weight = 10,
    .likely = Effect::costly,
    .lesson = "07-openmp#schedules",
    .if_costly =
        "Each thread now gets one contiguous block of iterations. If the blocks differ in "
        "cost, the other threads wait for the slowest."};

constexpr MutationOperator cyclic_schedule{
    .name = "cyclic-schedule",
    .weight = 6,
    .likely = Effect::harmless,
    .lesson = "07-openmp#schedules",
    .if_wrong =
        "The iterations now go to the threads round-robin. This code relies on which "
        "thread gets which iterations.",
    .if_costly =
        "Neighbouring iterations now go to different threads. The results are the same, "
        "but no thread works on a contiguous block.",
    .if_harmless =
        "A schedule only decides which thread runs which iteration, and these "
        "iterations are independent. A floating-point sum may be rounded differently.",
    .evidence = Check::races};

constexpr MutationOperator skip_transfer{
    .name = "remove-transfer",
    .weight = 12,
    .lesson = "21-portability#mapping-data",
    .if_wrong =
        "The host and the device have separate copies of the data. Without this transfer, "
        "one of them uses a copy that is out of date or undefined."};

// `clause` is the index of its name. Each item of its list is taken out in turn.
void remove_clause_items(MutationSearch& search, const TokenList& words, std::size_t clause,
                         const MutationOperator& kind) {
  const TokenRange inside = words.inside(clause + 1);
  const std::size_t colon = words.find_outside_brackets(inside, ":");
  const std::vector<TokenRange> items =
      words.split_at({colon < inside.end ? colon + 1 : inside.begin, inside.end}, ",");
  for (std::size_t i = 0; i < items.size(); ++i) {
    TokenRange removed{clause - (words.is(clause - 1, ",") ? 1 : 0), inside.end + 1};
    if (items.size() > 1) {
      removed = i == 0 ? TokenRange{items[0].begin, items[1].begin}
                       : TokenRange{items[i].begin - 1, items[i].end};
    }
    std::vector<SourceEdit> edits = {words.erase(removed)};
    const std::string& name = words[items[i].begin];
    if (words.has(words.all(), "none") && !words.is(clause, "depend")) {
      edits.push_back(words.append(words.size() - 1, " shared(" + name + ")"));
    }
    search.add(
        kind,
        fmt::format("{} is taken out of the `{}` clause", words.quote(items[i]), words[clause]),
        edits);
  }
}

void mutate_clause(MutationSearch& search, const TokenList& words, std::size_t clause) {
  const std::size_t first = clause + 2;
  if (words.is(clause, "reduction")) {
    remove_clause_items(search, words, clause, remove_from_reduction);
  } else if (words.is(clause, "private firstprivate lastprivate")) {
    remove_clause_items(search, words, clause, remove_from_private);
  } else if (words.is(clause, "depend")) {
    remove_clause_items(search, words, clause, remove_dependence);
  } else if (words.is(clause, "schedule") && !words.has_sequence(first, "static )")) {
    search.add(remove_schedule, "the schedule becomes `static`, with no chunk size",
               {words.replace(words.inside(clause + 1), "static")});
  } else if (words.is(clause, "map") && words.is(first, "to from tofrom") &&
             words.is(first + 1, ":")) {
    std::string type = words.is(first, "tofrom") ? "to" : "alloc";
    type = words.is(2, "exit") ? "release" : type;
    search.add(skip_transfer, fmt::format("the map type `{}` becomes `{}`", words[first], type),
               {words.replace(first, type)});
  }
}

// Whether nothing follows the construct in the block of a `parallel` directive.
bool ends_parallel_region(const MutationSearch& search, const PragmaTokens& pragma) {
  const TokenList& code = search.code;
  const std::size_t end = code.statement_at(pragma.at).end;
  const std::size_t before_block = code.is(end, "}") ? code.partner(end) - 1 : code.size();
  for (const PragmaTokens& outer : search.pragmas) {
    if ((outer.at == before_block || outer.at + 1 == pragma.at) && outer.words.is(1, "parallel") &&
        !outer.words.is(2, "for sections")) {
      return true;
    }
  }
  return false;
}

void mutate_work_sharing(MutationSearch& search, const PragmaTokens& pragma) {
  const TokenList& words = pragma.words;
  const std::size_t last = words.size() - 1;
  const auto has_clause = [&](std::string_view names) {
    return words.find_outside_brackets(words.all(), names) < words.size();
  };
  if (has_clause("nowait") && words.is(1, "for single sections")) {
    const std::size_t clause = words.find_outside_brackets(words.all(), "nowait");
    search.add(remove_nowait, "`nowait` is removed", {words.erase({clause, clause + 1})});
  } else if (words.is(1, "for single sections") && !has_clause("copyprivate")) {
    search.add(ends_parallel_region(search, pragma)
                   ? harmless_if_passing(add_nowait,
                                         "The construct is the last in its parallel region, which "
                                         "ends with a barrier of its own.",
                                         Check::races)
                   : add_nowait,
               "`nowait` is added to `omp " + words[1] + "`", {words.append(last, " nowait")});
  }
  if (has_clause("for") && !has_clause("schedule ordered target")) {
    search.add(cyclic_schedule, "the loop gets `schedule(static, 1)`",
               {words.append(last, " schedule(static, 1)")});
  }
  if (words.has_sequence(1, "parallel for") &&
      !has_clause("schedule collapse simd ordered lastprivate linear")) {
    search.add(unshare_loop, "`omp parallel for` becomes `omp parallel`", {words.erase({2, 3})});
  }
}

void remove_directive(MutationSearch& search, const PragmaTokens& pragma) {
  const TokenList& words = pragma.words;
  const auto remove = [&](const MutationOperator& kind, std::size_t name_words) {
    search.add(kind, "the directive " + words.quote({0, 1 + name_words}) + " is removed",
               {search.code.replace(pragma.at, "")});
  };
  for (const RemovableDirective& entry : removable_directives()) {
    if (words.is(1, entry.names)) {
      remove(entry.kind, 1);
    }
  }
  if (words.has_sequence(1, "target update")) {
    remove(skip_transfer, 2);
  } else if (words.is(1, "parallel")) {
    remove(remove_parallel, words.is(2, "for") ? 2 : 1);
  }
}

}  // namespace

void find_openmp_mutations(MutationSearch& search) {
  for (const PragmaTokens& pragma : search.pragmas) {
    const TokenList& words = pragma.words;
    if (!words.is(0, "omp") || words.is(1, "declare")) {
      continue;
    }
    remove_directive(search, pragma);
    mutate_work_sharing(search, pragma);
    for (std::size_t clause = 2; clause < words.size(); ++clause) {
      if (words.is(clause + 1, "(") && words.parent(clause) == words.size()) {
        mutate_clause(search, words, clause);
      }
    }
  }
}

}  // namespace forkjoin
