// Operators that replace one name by a related one.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

struct NameReplacement {
  std::string_view pairs;  // Each name, followed by its replacement.
  MutationOperator kind;
};

const std::vector<NameReplacement>& name_replacements() {
  static const std::vector<NameReplacement> table = {
      {"notify_all notify_one pthread_cond_broadcast pthread_cond_signal cnd_broadcast cnd_signal",
       {.name = "notify-one",
        .weight = 8,
        .lesson = "05-synchronization#condition-variables",
        .if_wrong = "Only one waiting thread is woken. Others whose condition is now true continue "
                    "to sleep."}},
      {"notify_one notify_all pthread_cond_signal pthread_cond_broadcast cnd_signal cnd_broadcast",
       {.name = "notify-all",
        .weight = 8,
        .likely = Effect::harmless,
        .lesson = "05-synchronization#condition-variables",
        .if_costly = "Every waiting thread is woken, although most must wait again.",
        .if_harmless = "A thread that is woken checks its condition again, and waits if it is "
                       "false. So waking too many threads can cost time, but changes no result.",
        .evidence = Check::races}},
      {"compare_exchange_weak compare_exchange_strong",
       {.name = "strong-compare-exchange",
        .weight = 4,
        .likely = Effect::harmless,
        .lesson = "05-synchronization#atomic-operations",
        .if_harmless = "The weak form may fail although the values are equal, and the strong form "
                       "may not. So the strong form only does what the weak one may do too."}},
      {"pthread_rwlock_wrlock pthread_rwlock_rdlock",
       {.name = "shared-lock-for-writer",
        .weight = 8,
        .lesson = "05-synchronization#read-write-locks",
        .if_wrong = "Several threads can hold a read lock at once, so it does not protect a "
                    "write."}},
      {"MPI_Send MPI_Ssend MPI_Isend MPI_Issend",
       {.name = "synchronous-send",
        .weight = 10,
        .likely = Effect::harmless,
        .lesson = "09-messages#communication-modes",
        .if_wrong = "A synchronous send completes only when the matching receive has started, so "
                    "it cannot rely on a buffer.",
        .if_harmless = "A synchronous send waits for the matching receive. A standard send may do "
                       "that too, so a safe program is still right, although it may wait longer."}},
      {"MPI_SUM MPI_MAX MPI_MAX MPI_MIN MPI_MIN MPI_MAX",
       {.name = "reduction-operator",
        .weight = 2,
        .lesson = "10-collectives#reductions",
        .if_wrong = "The ranks' values are combined with a different operation. That makes no "
                    "difference on one rank, but it does on several."}},
      {"__syncthreads __syncwarp",
       {.name = "warp-barrier",
        .weight = 5,
        .lesson = "13-gpu-memory#barriers",
        .if_wrong = "`__syncwarp` waits only for the 32 threads of one warp. Threads of different "
                    "warps share this data, and they are no longer ordered."}},
      {"__shfl_xor_sync __shfl_down_sync __shfl_down_sync __shfl_xor_sync",
       {.name = "shuffle-pattern",
        .weight = 8,
        .likely = Effect::harmless,
        .lesson = "13-gpu-memory#warp-shuffles",
        .if_wrong = "The two shuffles read from different lanes. A reduction with XOR leaves the "
                    "result in every lane, and one that shifts down leaves it only in the first.",
        .if_harmless = "The first lane of each group combines the same values in both patterns, "
                       "and only its result is used."}},
      {"par seq par_unseq seq",
       {.name = "sequential-policy",
        .weight = 6,
        .likely = Effect::costly,
        .lesson = "21-portability#standard-parallel-algorithms",
        .if_costly = "With this policy, the calling thread does all of the algorithm's work."}},
      {"inclusive_scan exclusive_scan exclusive_scan inclusive_scan MPI_Exscan MPI_Scan MPI_Scan "
       "MPI_Exscan",
       {.name = "other-scan",
        .weight = 5,
        .lesson = "08-patterns#scans",
        .if_wrong = "An inclusive scan counts each element in its own result, and an exclusive "
                    "scan does not. So the results move by one position."}},
      {"stable_sort sort stable_sort_by_key sort_by_key",
       {.name = "unstable-sort",
        .weight = 2,
        .if_wrong = "An unstable sort may change the order of elements with equal keys."}},
      {"_mm256_loadu_ps _mm256_load_ps _mm256_storeu_ps _mm256_store_ps _mm_loadu_ps _mm_load_ps "
       "_mm256_loadu_si256 _mm256_load_si256 element_aligned vector_aligned",
       {.name = "aligned-access",
        .weight = 6,
        .lesson = "03-simd#intrinsics",
        .if_wrong = "An aligned load or store needs an address that is a multiple of the vector's "
                    "size. Nothing guarantees that for this address."}},
      {"min max max min fmin fmax fmax fmin fminf fmaxf fmaxf fminf minimum maximum maximum "
       "minimum ceil floor floor ceil lower_bound upper_bound upper_bound lower_bound",
       {.name = "opposite-function",
        .weight = 0.7,
        .if_wrong = "The two functions give different values for some arguments, and the tests "
                    "reach such a case."}}};
  return table;
}

// A variable may be called `min` or `par` too.
bool is_library_name(const TokenList& code, std::size_t i) {
  if (code.is(i, "par par_unseq minimum maximum")) {
    return code.is(i - 1, "::");
  }
  return code.call_at(i) || code[i].starts_with("MPI_") || code.is(i, "element_aligned");
}

}  // namespace

void find_replaced_names(MutationSearch& search) {
  for (const NameReplacement& entry : name_replacements()) {
    const Strings names = words_of(entry.pairs);
    for (std::size_t pair = 0; pair + 1 < names.size(); pair += 2) {
      for (const std::size_t i : search.places_of(names[pair])) {
        if (is_library_name(search.code, i)) {
          search.add(entry.kind, fmt::format("`{}` becomes `{}`", names[pair], names[pair + 1]),
                     {search.code.replace(i, names[pair + 1])});
        }
      }
    }
  }
}

}  // namespace forkjoin
