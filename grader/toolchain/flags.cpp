#include "toolchain/flags.hpp"

namespace forkjoin {
namespace {

Strings sanitizer_flags(Variant variant) {
  switch (variant) {
    case Variant::checked:
      return {"-fsanitize=address", "-fsanitize=undefined", "-fsanitize=float-cast-overflow",
              "-fno-sanitize-recover=all", "-fno-omit-frame-pointer"};
    case Variant::race:
      return {"-fsanitize=thread"};
    default:
      return {};
  }
}

// The standard parallel algorithms then link, and run serially, whether or not TBB is installed.
// ThreadSanitizer cannot see into TBB, and would accuse right code.
constexpr const char* no_tbb = "-D_GLIBCXX_USE_TBB_PAR_BACKEND=0";

// The harness supplies __wrap_main, so a `main` in the student's file is never called.
// For the other two, see harness/thread_exit.cpp.
const Strings common_link_flags = {"-pthread",
                                   "-Wl,--wrap=main,--wrap=pthread_exit,--wrap=thrd_exit"};

// g++ optimises before it adds ThreadSanitizer's calls, and may remove the accesses that race.
const Strings keep_shared_accesses = {
    // Once each read of a static variable is replaced by the value just stored, it has only stores.
    "-fno-ipa-reference-addressable",
    // Stores that a later one overwrites.
    "-fno-tree-dse",
    // Short calls of these would become moves that are not instrumented.
    "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-U_FORTIFY_SOURCE"};

Strings wrap_flags(const Strings& functions) {
  Strings flags;
  for (const std::string& function : functions) {
    flags.push_back("-Wl,--wrap=" + function);
  }
  return flags;
}

// What harness/libomp/ stands in for.
Strings libomp_stand_in_flags(const Model& model) {
  Strings functions = words_of(
      "GOMP_taskwait_depend GOMP_taskloop GOMP_taskloop_ull GOMP_sections2_start GOMP_ordered_end "
      "GOMP_doacross_post GOMP_doacross_ull_post GOMP_doacross_wait GOMP_doacross_ull_wait "
      "GOMP_critical_start GOMP_critical_end GOMP_critical_name_start GOMP_critical_name_end "
      "GOMP_atomic_start GOMP_atomic_end GOMP_loop_ull_static_next GOMP_loop_ull_dynamic_next "
      "GOMP_loop_ull_guided_next GOMP_loop_ull_runtime_next GOMP_teams_reg omp_get_num_teams "
      "omp_get_team_num");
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
  if (model.ranks > 0) {  // The MPI layer has a sched_yield of its own.
    return wrap_flags(functions);
  }
  return wrap_flags(functions + Strings{"sched_yield"}) +
         Strings{
             "-Wl,--undefined=forkjoin_libomp_yield,--defsym=sched_yield=forkjoin_libomp_yield"};
}

}  // namespace

bool runs_on_libomp(const Model& model, Variant variant) {
  return variant == Variant::race && !model.race_link_flags.empty();
}

Strings library_flags(const Paths& libraries) {
  Strings flags;
  for (const fs::path& library : libraries) {
    flags.push_back(library);
    flags.push_back("-Wl,-rpath," + library.parent_path().string());
  }
  return flags;
}

Strings answer_compile_command(const Model& model, Variant variant, bool strict) {
  const bool optimised = variant == Variant::optimised;
  // Every variant has the same instruction sets, so the code that is timed is the code that is
  // sanitized, whatever an `#ifdef __AVX2__` selects.
  Strings host = Strings{"-Wall", "-Wextra", "-pthread", "-g1", "-march=native"} +
                 sanitizer_flags(variant) + model.sanitizer_exceptions;
  if (optimised) {
    // Alignment takes some of the luck out of where a loop lands in memory.
    host = host + Strings{"-falign-functions=64", "-falign-loops=32"};
  } else {
    // The harness follows each thread's progress through the coverage callback.
    host = host + Strings{"-fsanitize-coverage=trace-pc", "-fno-omit-frame-pointer"};
    // An access that is moved out of its loop would be reported on the wrong line.
    host.emplace_back("-fno-tree-loop-im");
    // Some distributions turn it on, and g++ before 13.3 then misaligns AVX-512 variables on
    // AddressSanitizer's stack.
    host.emplace_back("-fno-stack-protector");
  }
  if (variant == Variant::race) {
    host = host + keep_shared_accesses;
  }
  const bool is_nvcc = !model.host_flag_prefix.empty();
  if (!is_nvcc) {
    host = host + Strings{"-fmax-errors=20", "-fno-diagnostics-show-caret"};
  }
  Strings command = model.compiler + Strings{"-std=c++20", optimised ? "-O3" : "-O1"};
  command.emplace_back(no_tbb);
  if (!optimised) {
    command.emplace_back("-D_GLIBCXX_ASSERTIONS");
  }
  if (strict) {
    host.emplace_back("-Werror");
    // g++ 12 warns so about its own AVX-512 header.
    host = host + Strings{"-Wno-error=uninitialized", "-Wno-error=maybe-uninitialized"};
    command = command + (is_nvcc ? Strings{"-Werror", "all-warnings"} : Strings{});
  } else {
    // A stub ignores its parameters until it is filled in.
    host.emplace_back("-Wno-unused-parameter");
  }
  for (const std::string& flag : host) {
    command.push_back(model.host_flag_prefix + flag);
  }
  return command + model.debugging_flags;
}

Model for_debugger(Model model, Variant variant) {
  model.debugging_flags = variant == Variant::optimised ? Strings{"-g2"} : Strings{"-g2", "-O0"};
  return model;
}

Strings simulator_compile_command(const Toolchain& tools, const Model& model, bool strict) {
  // An unset local variable then spoils the result on every run.
  const bool fills_locals = leading_number<int>(tools.compiler_version) >= 12;
  return Strings{tools.compiler, "-std=c++20", "-pthread", "-g1", "-march=native", "-fno-pie",
                 "-Wall", "-Wextra", "-Wno-unknown-pragmas", "-Wno-sign-compare", "-Wno-volatile",
                 strict ? "-Werror" : "-Wno-unused-parameter", "-fmax-errors=20",
                 "-fno-diagnostics-show-caret",
                 // Optimisation would split accesses to vectors, and merge barriers.
                 "-O0",
                 // The simulator stands in for these, and so sees every access, call and branch.
                 "-fsanitize=thread,alignment,bounds,shift-exponent,integer-divide-by-zero",
                 "-fsanitize=float-cast-overflow", "-fsanitize-coverage=trace-pc",
                 "--param=tsan-distinguish-volatile=1", "-Wno-tsan",
                 // Without these, some accesses would go unreported.
                 "-fno-elide-constructors", "-fno-builtin-memcpy", "-fno-builtin-memmove",
                 "-fno-builtin-memset", "-U_FORTIFY_SOURCE",
                 // For simulator_symbol_changes.
                 "-fno-gnu-unique", "-fno-sized-deallocation"} +
         (fills_locals ? Strings{"-ftrivial-auto-var-init=pattern"} : Strings()) +
         model.simulator_flags + model.debugging_flags;
}

Strings harness_compile_command(const Toolchain& tools, const Model& model, Variant variant) {
  Strings command = {tools.compiler, "-std=c++20", "-Wall", "-Wextra", "-pthread", "-g1"};
  command = command + model.harness_flags + sanitizer_flags(variant);
  // The student's file and the tests share inline library code, so both must check it.
  command = command + (variant == Variant::optimised ? Strings{"-O2"}
                                                     : Strings{"-Og", "-D_GLIBCXX_ASSERTIONS"});
  command.push_back("-I" + tools.harness_headers.string());
  for (const fs::path& folder : tools.include_folders) {
    command = command + Strings{"-isystem", folder};
  }
  if (tools.warnings_as_errors) {
    command.emplace_back("-Werror");
  }
  return command;
}

Strings editor_command(const Toolchain& tools, const Model& model) {
  const Strings common = {"-std=c++20", "-Wall", "-Wextra", "-Wno-unused-parameter"};
  if (model.editor_flags.empty()) {
    return model.compiler + common + Strings{"-march=native"};
  }
  return Strings{tools.compiler} + model.editor_flags + common;
}

Strings test_link_flags(const Toolchain& tools, const Model& model, Variant variant) {
  const bool race = variant == Variant::race;
  // The model's folders come first: the system's may hold another MPI under the same name.
  Strings flags = (race ? model.race_link_flags : model.link_flags) +
                  library_flags(tools.test_libraries) + common_link_flags +
                  sanitizer_flags(variant);
  if (race) {  // For harness/atomic_loads.cpp.
    flags.emplace_back(
        "-Wl,--wrap=__tsan_atomic8_load,--wrap=__tsan_atomic32_load,--wrap=__tsan_atomic64_load,"
        "--wrap=__tsan_atomic64_exchange");
  }
  // harness/interposed.cpp also speaks to the sanitizer and libomp, so it is linked even if nothing
  // calls it, as can happen when GoogleTest is a shared library.
  flags.emplace_back("-Wl,--undefined=__wrap_pthread_mutex_lock");
  // What harness/interposed.cpp and openmp_tasks.cpp stand in for.
  flags = flags + wrap_flags({"pthread_cond_wait",
                              "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",
                              "pthread_mutex_lock", "pthread_mutex_trylock", "pthread_mutex_unlock",
                              "pthread_mutex_clocklock", "pthread_rwlock_clockrdlock",
                              "pthread_rwlock_clockwrlock", "sem_clockwait", "GOMP_task",
                              "omp_get_num_procs", "_ZNSt6thread20hardware_concurrencyEv"});
  return runs_on_libomp(model, variant) ? flags + libomp_stand_in_flags(model) : flags;
}

Strings stand_alone_link_flags(const Model& model) {
  return common_link_flags + model.link_flags + sanitizer_flags(Variant::checked);
}

Strings benchmark_link_flags(const Toolchain& tools, const Model& model) {
  return library_flags(tools.benchmark_libraries) + common_link_flags + model.link_flags;
}

}  // namespace forkjoin
