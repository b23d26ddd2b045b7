// Operators on locks, waits, and the variables that threads share.
#include <fmt/format.h>

#include <map>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator remove_lock{
    .name = "remove-lock",
    .weight = 12,
    .lesson = "05-synchronization#mutexes",
    .if_wrong =
        "The lock keeps other threads out of the critical section, and orders the accesses "
        "in it. Without it, another thread can use the same data at the same time."};

constexpr MutationOperator lock_one_by_one{
    .name = "lock-one-by-one",
    .weight = 12,
    .lesson = "05-synchronization#deadlock",
    .if_wrong =
        "A std::scoped_lock of two mutexes avoids deadlock. If they are locked one after "
        "the other, two threads can each hold one and wait for the other."};

constexpr MutationOperator shared_lock_for_writer{
    .name = "shared-lock-for-writer",
    .weight = 8,
    .lesson = "05-synchronization#read-write-locks",
    .if_wrong = "Several threads can hold a shared lock at once, so it does not protect a write."};

constexpr MutationOperator exclusive_lock_for_reader{
    .name = "exclusive-lock-for-reader",
    .weight = 8,
    .likely = Effect::costly,
    .lesson = "05-synchronization#read-write-locks",
    .if_costly = "An exclusive lock is just as safe, but the readers now run one at a time."};

constexpr MutationOperator wait_once{
    .name = "while-to-if",
    .weight = 12,
    .lesson = "05-synchronization#condition-variables",
    .if_wrong =
        "A wait can end while the condition is false: the wake-up may be spurious, or "
        "another thread may have run first. Only a loop checks the condition again."};

constexpr MutationOperator remove_predicate{
    .name = "remove-predicate",
    .weight = 10,
    .lesson = "05-synchronization#condition-variables",
    .if_wrong =
        "Without the predicate, the thread sleeps even if the condition is already true, "
        "and continues after any wake-up even if it is false."};

constexpr MutationOperator capture_by_reference{
    .name = "capture-by-reference",
    .weight = 8,
    .lesson = "04-threads#data-races-and-race-conditions",
    .if_wrong =
        "The thread no longer has its own copy. It uses the variable of the code that "
        "started it, which may have changed, or ended its lifetime, by then."};

constexpr MutationOperator share_variable{
    .name = "static-variable",
    .weight = 4,
    .lesson = "04-threads#thread-safety",
    .if_wrong =
        "A static variable exists once, and is initialised once. All threads and all "
        "calls now share it."};

constexpr std::string_view condition_waits =
    "wait wait_for wait_until pthread_cond_wait pthread_cond_timedwait cnd_wait";

// For a declaration such as `const std::scoped_lock<std::mutex> lock(mutex);`.
void mutate_lock_guard(MutationSearch& search, std::size_t type) {
  const TokenList& code = search.code;
  std::size_t begin = type;
  while (code.is(begin - 1, ":: std const")) {
    --begin;
  }
  const TokenRange whole = code.statement_at(begin);
  const std::size_t open = code.partner(whole.end - 2);
  const std::size_t name = open - 1;
  if (!code.starts_statement(begin) || !code.is(open, "( {") || name <= type ||
      !code.is_name(name)) {
    return;
  }
  const std::vector<TokenRange> mutexes = code.split_at(code.inside(open), ",");
  if (mutexes.empty() || code.has({whole.end, code.partner(code.parent(begin))}, code[name])) {
    return;  // The guard is used again, for example in a wait.
  }
  search.add(remove_lock, "the lock on " + code.quote(code.inside(open)) + " is removed",
             {code.remove_statement(whole)});
  if (code.is(type, "scoped_lock") && mutexes.size() == 2 && name == type + 1) {
    search.add(
        lock_one_by_one, "the two mutexes are locked one after the other",
        {code.replace({open, whole.end},
                      fmt::format("({}); {} second_{}({});", code.text(mutexes[0]),
                                  code.text({begin, name}), code[name], code.text(mutexes[1])))});
  } else if (code.is(type, "shared_lock")) {
    search.add(exclusive_lock_for_reader, "`shared_lock` becomes `unique_lock`",
               {code.replace(type, "unique_lock")});
  } else if (mutexes.size() == 1 && code.has(code.all(), "shared_mutex")) {
    search.add(shared_lock_for_writer, "`" + code[type] + "` becomes `shared_lock`",
               {code.replace(type, "shared_lock")});
  }
}

std::string mutex_of_call(const TokenList& code, const CallTokens& call) {
  if (call.is_member) {
    return call.arguments.empty() ? code.text(call.object()) : "";
  }
  return call.arguments.size() == 1 ? code.text(call.arguments[0]) : "";
}

// All of a function's calls on one mutex are removed together, so that they stay in pairs.
void remove_lock_calls(MutationSearch& search) {
  const TokenList& code = search.code;
  struct LockCalls {
    std::vector<SourceEdit> edits;
    bool locks = false;
    bool unlocks = false;
  };
  std::map<std::pair<std::size_t, std::string>, LockCalls> by_function_and_mutex;
  for (const CallTokens& call : search.calls_of(
           "lock unlock lock_shared unlock_shared pthread_mutex_lock pthread_mutex_unlock "
           "pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock pthread_spin_lock "
           "pthread_spin_unlock mtx_lock mtx_unlock omp_set_lock omp_unset_lock")) {
    LockCalls& calls =
        by_function_and_mutex[{code.function_body(call.name), mutex_of_call(code, call)}];
    calls.edits.push_back(call.is_statement ? code.remove_statement(call.statement())
                                            : code.replace(call.whole, "0"));
    const bool unlocks = contains(code[call.name], "unlock") || contains(code[call.name], "unset");
    (unlocks ? calls.unlocks : calls.locks) = true;
  }
  for (const auto& [place, calls] : by_function_and_mutex) {
    const auto& [body, mutex] = place;
    if (calls.locks && calls.unlocks && !mutex.empty() &&
        !code.has(code.inside(body), condition_waits)) {
      search.add(remove_lock,
                 fmt::format("this function no longer locks and unlocks `{}`",
                             mutex.substr(mutex.starts_with('&') ? 1 : 0)),
                 calls.edits);
    }
  }
}

void mutate_waits(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t loop : search.places_of("while")) {
    const TokenRange body = code.statement_at(code.partner(loop + 1) + 1);
    const bool is_plain_loop = !code.has(body, "break continue while for") && body.size() > 1 &&
                               !code.is(loop + 2, "true 1");
    if (is_plain_loop && code.has(body, condition_waits)) {
      search.add(wait_once, "the `while` around the wait becomes `if`", {code.replace(loop, "if")});
    }
  }
  for (const CallTokens& call : search.calls_of("wait")) {
    const TokenRange rest{call.arguments.empty() ? 0 : call.arguments[0].end, call.whole.end - 1};
    if (call.is_member && call.is_statement && call.arguments.size() == 2 &&
        !contains(code.text(rest), "memory_order")) {
      search.add(remove_predicate, "the wait has no predicate", {code.replace(rest, "")});
    }
  }
}

void mutate_captures(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t open : search.places_of("[")) {
    const std::size_t call = code.parent(open);
    const bool starts_thread =
        code.is(open - 1, "( { ,") && (code.is(call - 1, "emplace_back thread jthread async") ||
                                       code.is(call - 2, "thread jthread"));
    if (!starts_thread) {
      continue;
    }
    const std::vector<TokenRange> captures = code.split_at(code.inside(open), ",");
    for (const TokenRange capture : captures) {
      const std::size_t name = capture.begin;
      if (capture.size() != 1 || !code.is_name(name) || code.is(name, "this")) {
        continue;
      }
      const bool has_default = captures[0].size() == 1 && code.is(open + 1, "&");
      search.add(capture_by_reference, "the lambda captures `" + code[name] + "` by reference",
                 {has_default ? code.replace({name - 1, name + 1}, "")
                              : code.replace(name, "&" + code[name])});
    }
  }
}

// The candidates are local accumulators: declared as 0, and added to later.
void mutate_local_variables(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t addition : search.places_of("+=")) {
    std::size_t name = addition - 1;
    const std::string& wanted = code[name];
    const std::size_t body = code.function_body(addition);
    while (name > body && !(code[name] == wanted && code.is_name(name - 1))) {
      --name;
    }
    std::size_t begin = name;
    while (code.is_name(begin - 1) || code.is(begin - 1, "::")) {
      --begin;
    }
    if (name > body && code.starts_statement(begin) && code.has_sequence(name + 1, "= 0 ;") &&
        !code.has({begin, name}, "static thread_local")) {
      search.add(share_variable, "`" + wanted + "` is declared `static`",
                 {code.replace(begin, "static " + code[begin])});
    }
  }
  for (const std::size_t i : search.places_of("thread_local _Thread_local")) {
    const bool is_static = code.is(i - 1, "static") || code.is(i + 1, "static");
    search.add(share_variable, "the variable is `static` instead of `" + code[i] + "`",
               {code.replace(i, is_static ? "" : "static")});
  }
}

}  // namespace

void find_thread_mutations(MutationSearch& search) {
  if (!search.has_threads) {
    return;
  }
  for (const std::size_t type :
       search.places_of("lock_guard scoped_lock unique_lock shared_lock")) {
    mutate_lock_guard(search, type);
  }
  remove_lock_calls(search);
  mutate_waits(search);
  mutate_captures(search);
  mutate_local_variables(search);
}

}  // namespace forkjoin
