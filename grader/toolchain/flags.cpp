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

}  // namespace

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
  Strings host = Strings{"-Wall", "-Wextra", "-pthread", "-g1"} + sanitizer_flags(variant) +
                 model.sanitizer_exceptions;
  if (optimised) {
    // Alignment takes some of the luck out of where a loop lands in memory.
    host = host + Strings{"-march=native", "-falign-functions=64", "-falign-loops=32"};
  } else {
    // The harness follows each thread's progress through the coverage callback.
    host = host + Strings{"-fsanitize-coverage=trace-pc", "-fno-omit-frame-pointer"};
    // An access that is moved out of its loop would be reported on the wrong line.
    host.emplace_back("-fno-tree-loop-im");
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
    if (optimised) {
      // g++ 12 warns so about its own AVX-512 header. In the other variants these stay errors.
      host = host + Strings{"-Wno-error=uninitialized", "-Wno-error=maybe-uninitialized"};
    }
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
  return Strings{tools.compiler, "-std=c++20", "-pthread", "-g1", "-fno-pie", "-Wall", "-Wextra",
                 "-Wno-unknown-pragmas", "-Wno-sign-compare", "-Wno-volatile",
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
  for (const char* function :
       {"pthread_cond_wait", "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",
        "pthread_mutex_lock", "pthread_mutex_trylock", "pthread_mutex_unlock",
        "pthread_mutex_clocklock", "pthread_rwlock_clockrdlock", "pthread_rwlock_clockwrlock",
        "sem_clockwait", "GOMP_task", "omp_get_num_procs",
        "_ZNSt6thread20hardware_concurrencyEv"}) {
    flags.push_back(std::string("-Wl,--wrap=") + function);
  }
  return flags;
}

Strings stand_alone_link_flags(const Model& model) {
  return common_link_flags + model.link_flags + sanitizer_flags(Variant::checked);
}

Strings benchmark_link_flags(const Toolchain& tools, const Model& model) {
  return library_flags(tools.benchmark_libraries) + common_link_flags + model.link_flags;
}

}  // namespace forkjoin
