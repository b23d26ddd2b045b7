// Operators on atomic operations and their memory orders, in C++, C and CUDA.
#include <fmt/format.h>

#include <set>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

// An order that the student chose is probably needed. If no check objects to a weaker one, the
// checks have probably missed an execution, so this operator has no `if_harmless`.
constexpr MutationOperator weaken_order{
    .name = "weaken-memory-order",
    .weight = 12,
    .lesson = "05-synchronization#acquire-and-release",
    .if_wrong =
        "A relaxed operation is still atomic, but it orders no other access. So a thread "
        "that sees its value may not see the writes that came before it."};

constexpr MutationOperator strengthen_order{
    .name = "strengthen-memory-order",
    .weight = 6,
    .likely = Effect::harmless,
    .lesson = "05-synchronization#sequential-consistency",
    .if_costly = "A stronger order is just as correct, but it needs more synchronization.",
    .if_harmless =
        "A stronger order only rules out some executions and allows no new one, so "
        "correct code stays correct."};

constexpr MutationOperator plain_update{
    .name = "plain-update",
    .weight = 12,
    .lesson = "05-synchronization#atomic-operations",
    .if_wrong =
        "The update is now a read followed by a write. Another thread can update the value "
        "between the two, and its update is then lost."};

constexpr MutationOperator blind_store{
    .name = "store-without-compare",
    .weight = 10,
    .lesson = "05-synchronization#atomic-operations",
    .if_wrong =
        "A compare-and-swap writes only if the value is still the one that was read. A store also "
        "overwrites what another thread has written since then."};

constexpr MutationOperator single_attempt{
    .name = "no-retry",
    .weight = 10,
    .lesson = "05-synchronization#atomic-operations",
    .if_wrong =
        "The atomic operation can find that another thread was first. Without the loop, "
        "the code continues as if it had succeeded."};

void mutate_written_orders(MutationSearch& search) {
  const TokenList& code = search.code;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const bool is_scoped = code.has_sequence(i - 2, "memory_order ::");
    if (!is_scoped && !code[i].starts_with("memory_order_")) {
      continue;
    }
    const std::string prefix = is_scoped ? "" : "memory_order_";
    const std::string order = code[i].substr(prefix.size());
    for (const auto& [kind, other] :
         {std::pair(weaken_order, "relaxed"), {strengthen_order, "seq_cst"}}) {
      if (order != other) {
        search.add(kind, fmt::format("the memory order `{}` becomes `{}`", order, other),
                   {code.replace(i, prefix + other)});
      }
    }
  }
}

// The names that are declared as `std::atomic<T> NAME` or `atomic_int NAME`.
std::set<std::string> atomic_variables(const MutationSearch& search) {
  const TokenList& code = search.code;
  std::set<std::string> names;
  for (std::size_t i = 0; i < code.size(); ++i) {
    std::size_t name = i + 1;
    if (code.has_sequence(i, "atomic <")) {
      name = code.find({i, code.size()}, "> >> ;") + 1;
      name += code.is(name, "&") ? 1 : 0;
    } else if (!code[i].starts_with("atomic_")) {
      continue;
    }
    if (code.is_name(name) && !code.is(name - 1, ">>")) {
      names.insert(code[name]);
      // Further variables of the same declaration. In parentheses, a comma starts a parameter.
      const std::size_t end = code.find_outside_brackets({name, code.size()}, ";");
      if (!code.is(code.parent(name), "(") && !code.is(name + 1, "(")) {
        for (const TokenRange declarator : code.split_at({name, end}, ",")) {
          names.insert(code[declarator.begin]);
        }
      }
    }
  }
  return names;
}

void mutate_default_orders(MutationSearch& search) {
  const TokenList& code = search.code;
  // With several atomic variables, an algorithm can rely on the one order of all their operations
  // in ways that a bounded search misses. So only simple code is called harmless.
  constexpr std::size_t most_variables_in_simple_code = 2;
  const std::set<std::string> variables = atomic_variables(search);
  MutationOperator kind = weaken_order;
  if (!variables.empty() && variables.size() <= most_variables_in_simple_code &&
      !contains(code.text(code.all()), "*>")) {
    kind = harmless_if_passing(
        kind,
        "A relaxed operation is still atomic. No schedule that was tried, with the reorderings "
        "that C++ allows, needed this operation to order any other access.",
        Check::schedules);
    kind.likely = Effect::wrong;
  }
  for (const CallTokens& call :
       search.calls_of("load store exchange fetch_add fetch_sub fetch_or fetch_and test_and_set "
                       "compare_exchange_weak compare_exchange_strong")) {
    std::size_t operands = code.is(call.name, "load test_and_set") ? 0 : 1;
    operands += code[call.name].starts_with("compare") ? 1 : 0;
    if (call.is_member && call.arguments.size() == operands) {
      search.add(kind, fmt::format("this `{}` uses `memory_order_relaxed`", code[call.name]),
                 {code.append(call.whole.end - 2, std::string(operands == 0 ? "" : ", ") +
                                                      "std::memory_order_relaxed")});
    }
  }
  for (const std::size_t equals : search.places_of("=")) {
    const std::size_t name = equals - 1;
    if (variables.contains(code[name]) && code.starts_statement(name)) {
      const TokenRange store{name, code.statement_at(name).end - 1};
      search.add(
          kind, code.quote(store) + " uses `memory_order_relaxed`",
          {code.replace(store, fmt::format("{}.store({}, std::memory_order_relaxed)", code[name],
                                           code.text({equals + 1, store.end})))});
    }
  }
}

// In parentheses, unless it is a single token.
std::string as_operand(const TokenList& code, TokenRange range) {
  return range.size() == 1 ? code.text(range) : "(" + code.text(range) + ")";
}

// What a pointer such as `&total` or `counts + i` points to.
std::string pointee_of(const TokenList& code, TokenRange pointer) {
  return code.is(pointer.begin, "&") ? code.text({pointer.begin + 1, pointer.end})
                                     : "*" + as_operand(code, pointer);
}

void split_atomic_calls(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call : search.calls_of(
           "fetch_add fetch_sub atomic_fetch_add atomic_fetch_sub atomic_fetch_add_explicit "
           "atomicAdd atomicSub atomicMax atomicMin")) {
    const std::string& name = code[call.name];
    const std::size_t operand = call.is_member ? 0 : 1;
    if (!call.is_statement || call.arguments.size() <= operand) {
      continue;
    }
    const char sign = contains(lower_case(name), "sub") ? '-' : '+';
    const std::string value = as_operand(code, call.arguments[operand]);
    std::string plain;
    if (call.is_member) {
      const std::string object = code.text({call.whole.begin, call.name});
      plain = fmt::format("{0}store({0}load() {1} {2})", object, sign, value);
    } else if (const std::string target = pointee_of(code, call.arguments[0]);
               code.is(call.name, "atomicMax atomicMin")) {
      plain = fmt::format("{0} = {1}({0}, {2})", target, lower_case(name.substr(6)), value);
    } else {
      plain = fmt::format("{0} = {0} {1} {2}", target, sign, value);
    }
    MutationOperator kind = plain_update;
    kind.lesson = search.is_cuda ? "13-gpu-memory#atomic-operations" : kind.lesson;
    search.add(kind, "`" + name + "` becomes a read and then a write",
               {code.replace(call.whole, plain)});
  }
}

// Those whose result is used, where a statement cannot stand.
void split_atomic_expressions(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call :
       search.calls_of("compare_exchange_weak compare_exchange_strong exchange fetch_add")) {
    const bool compares = code[call.name].starts_with("compare");
    if (!call.is_member || call.is_statement || call.arguments.size() < (compares ? 2U : 1U)) {
      continue;
    }
    const std::string object = code.text({call.whole.begin, call.name});
    const std::string value = as_operand(code, call.arguments[compares ? 1 : 0]);
    if (compares) {
      search.add(blind_store, "`" + code[call.name] + "` becomes a `store` that always succeeds",
                 {code.replace(call.whole, fmt::format("({}store({}), true)", object, value))});
    } else {
      search.add(plain_update, "`" + code[call.name] + "` becomes a read and then a write",
                 {code.replace(
                     call.whole,
                     fmt::format("[&] {{ auto was = {0}load(); {0}store({1}{2}); return was; }}()",
                                 object, code.is(call.name, "exchange") ? "" : "was + ", value))});
    }
  }
}

void split_atomic_operators(MutationSearch& search) {
  const TokenList& code = search.code;
  const std::set<std::string> names = atomic_variables(search);
  for (const std::size_t i : search.places_of("++ -- += -=")) {
    const bool is_prefix = code.starts_statement(i);
    const std::size_t name = is_prefix ? i + 1 : i - 1;
    const TokenRange whole = code.statement_at(std::min(i, name));
    const bool is_step = code.is(i, "++ --");
    if (!names.contains(code[name]) || !code.starts_statement(whole.begin) ||
        (is_step && whole.size() != 3)) {
      continue;
    }
    const std::string plain = fmt::format("{0} = {0} {1} {2}", code[name], code[i][0],
                                          is_step ? "1" : as_operand(code, {i + 1, whole.end - 1}));
    const TokenRange update{whole.begin, whole.end - 1};
    search.add(plain_update, code.quote(update) + " becomes `" + plain + "`",
               {code.replace(update, plain)});
  }
}

void remove_retries(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t loop : search.places_of("while")) {
    const bool ends_do_loop = code.is(loop - 1, "}") && code.is(code.partner(loop - 1) - 1, "do");
    if (!ends_do_loop &&
        code.has(code.inside(loop + 1),
                 "compare_exchange_weak compare_exchange_strong exchange test_and_set atomicCAS "
                 "atomic_compare_exchange_weak atomic_compare_exchange_strong") &&
        !code.has(code.statement_at(loop), "break continue")) {
      search.add(single_attempt, "the `while` that retries becomes `if`",
                 {code.replace(loop, "if")});
    }
  }
}

}  // namespace

void find_atomic_mutations(MutationSearch& search) {
  mutate_written_orders(search);
  if (search.has_threads) {
    mutate_default_orders(search);
  }
  split_atomic_calls(search);
  split_atomic_expressions(search);
  split_atomic_operators(search);
  remove_retries(search);
}

}  // namespace forkjoin
