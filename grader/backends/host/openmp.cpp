// ThreadSanitizer cannot see into an OpenMP runtime, and takes its barriers for races. LLVM's
// libomp runs g++'s code too, and its tool Archer tells the sanitizer about every barrier and lock.
// So the race build is linked with libomp, and harness/libomp/ corrects the calls that it gets
// wrong. It also makes sure that a race is found whichever threads ran the code.
#include "backends/host/openmp.hpp"

#include <fmt/format.h>

#include "backends/host/openmp_directives.hpp"
#include "backends/host/probes.hpp"

namespace forkjoin {
namespace {

// Like the harness, it keeps libomp out of /dev/shm.
constexpr const char* starts_openmp = R"(
#include <fcntl.h>
extern "C" int shm_open(const char*, int flags, mode_t mode) { return open("note", flags, mode); }
extern "C" int shm_unlink(const char*) { return 0; }
extern "C" int omp_get_max_threads();
int main() { omp_get_max_threads(); }
)";

// The calls with which g++ reports an access to ThreadSanitizer, without their `__tsan_`.
Strings access_reports() {
  Strings names;
  for (const std::string& size : words_of("1 2 4 8 16 _range")) {
    names = names + Strings{"read" + size, "write" + size};
  }
  return names;
}

// What harness/libomp/ stands in for in the whole program.
Strings libomp_stand_in_flags() {
  Strings functions = words_of(
      "GOMP_taskwait_depend GOMP_taskloop GOMP_taskloop_ull GOMP_sections2_start GOMP_ordered_end "
      "GOMP_doacross_post GOMP_doacross_ull_post GOMP_doacross_wait GOMP_doacross_ull_wait "
      "GOMP_critical_start GOMP_critical_end GOMP_critical_name_start GOMP_critical_name_end "
      "GOMP_atomic_start GOMP_atomic_end GOMP_loop_ull_static_next GOMP_loop_ull_dynamic_next "
      "GOMP_loop_ull_guided_next GOMP_loop_ull_runtime_next GOMP_teams_reg omp_get_num_teams "
      "omp_get_team_num GOMP_parallel GOMP_parallel_sections GOMP_parallel_reductions "
      "GOMP_barrier GOMP_barrier_cancel GOMP_loop_end GOMP_loop_end_cancel GOMP_loop_end_nowait "
      "GOMP_sections_start GOMP_sections_next GOMP_sections_end GOMP_sections_end_cancel "
      "GOMP_single_start GOMP_single_copy_start GOMP_single_copy_end GOMP_taskwait GOMP_taskyield "
      "GOMP_taskgroup_start GOMP_taskgroup_end GOMP_task_reduction_remap omp_get_thread_num "
      "omp_get_ancestor_thread_num pthread_self pthread_getspecific thrd_current tss_get "
      "omp_alloc omp_calloc omp_aligned_alloc omp_aligned_calloc omp_realloc GOMP_alloc");
  for (const std::string& name : access_reports()) {
    functions.push_back("__tsan_" + name);
  }
  for (const std::string& kind :
       words_of("static dynamic guided runtime nonmonotonic_dynamic nonmonotonic_guided "
                "nonmonotonic_runtime maybe_nonmonotonic_runtime")) {
    functions.push_back("GOMP_parallel_loop_" + kind);
    if (kind != "static") {
      functions.push_back("GOMP_loop_" + kind + "_next");
    }
  }
  for (const std::string& action : words_of("init destroy set test unset")) {
    functions = functions + Strings{"omp_" + action + "_lock", "omp_" + action + "_nest_lock"};
  }
  for (const std::string& kind :
       words_of("_ _dynamic_ _guided_ _runtime_ _nonmonotonic_dynamic_ _nonmonotonic_guided_ "
                "_nonmonotonic_runtime_ _maybe_nonmonotonic_runtime_ _ordered_ _ordered_static_ "
                "_ordered_dynamic_ _ordered_guided_ _ordered_runtime_ _doacross_ _doacross_static_ "
                "_doacross_dynamic_ _doacross_guided_ _doacross_runtime_")) {
    functions = functions + Strings{"GOMP_loop" + kind + "start", "GOMP_loop_ull" + kind + "start"};
  }
  return wrap_flags(functions);
}

// What it stands in for in the answer alone.
Strings libomp_renamings() {
  Strings changes;
  for (const std::string& name : words_of("memcpy memmove memset pthread_mutex_lock")) {
    changes.push_back(fmt::format("--redefine-sym={0}=__forkjoin_{0}", name));
  }
  Strings reports = access_reports() + Strings{"atomic_thread_fence"};
  for (const std::string& operation :
       words_of("load store exchange fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_nand "
                "compare_exchange_strong compare_exchange_weak")) {
    for (const int bits : {8, 16, 32, 64}) {
      reports.push_back(fmt::format("atomic{}_{}", bits, operation));
    }
  }
  for (const std::string& name : reports) {
    changes.push_back(fmt::format("--redefine-sym=__tsan_{0}=__forkjoin_{0}", name));
  }
  return changes;
}

bool has_archer(const Toolchain& tools) {
  return !tools.libomp.empty() && !tools.archer.empty();
}

Strings archer_environment(const Toolchain& tools) {
  return {"OMP_TOOL_LIBRARIES=" + tools.archer.string(), "KMP_AFFINITY=disabled",
          "KMP_WARNINGS=off", "OMP_STACKSIZE=16M"};
}

std::optional<std::string> find_archer_defect(const Machine& machine) {
  if (archer_starts(machine)) {
    return std::nullopt;
  }
  return std::string("the race detector cannot follow OpenMP here: ") + archer_fix;
}

}  // namespace

void add_openmp(Model& model, const Toolchain& tools) {
  BuildSettings& build = model.build;
  for (Strings* flags :
       {&build.flags, &build.harness_flags, &build.link_flags, &model.editor_flags}) {
    flags->emplace_back("-fopenmp");
  }
  build.race_link_flags =
      build.race_link_flags + library_flags({tools.libomp}) + libomp_stand_in_flags();
  // For harness/libomp/atomic_loads.cpp.
  build.race_link_flags =
      build.race_link_flags + wrap_flags(words_of("__tsan_atomic8_load __tsan_atomic32_load "
                                                  "__tsan_atomic64_load __tsan_atomic64_exchange"));
  build.race_libraries = {tools.harness_libomp};
  build.race_symbol_changes = libomp_renamings();
  build.race_source_changes = rewrite_openmp_directives;
  build.flags.emplace_back("-Wno-tsan");  // It warns that the sanitizer ignores fences.
  model.concurrent = true;
  model.race_detector = {.environment = archer_environment(tools),
                         .options = ":ignore_noninstrumented_modules=1",
                         .find_defect = find_archer_defect};
  if (!has_archer(tools)) {
    model.unavailable.emplace(Check::races, "needs LLVM's libomp with Archer: install libomp-dev");
  }
}

bool archer_starts(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  if (!has_archer(tools)) {
    return false;
  }
  const std::optional<std::string> output = run_probe(
      machine, starts_openmp, Strings{"-fsanitize=thread"} + library_flags({tools.libomp}),
      archer_environment(tools) + Strings{"ARCHER_OPTIONS=verbose=1"});
  return contains(output.value_or(""), "with TSan");
}

}  // namespace forkjoin
