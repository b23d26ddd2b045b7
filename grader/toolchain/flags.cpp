#include "toolchain/flags.hpp"

namespace forkjoin {
namespace {

Strings sanitizer_flags(Variant variant) {
  switch (variant) {
    case Variant::checked:
      return {"-fsanitize=address", "-fsanitize=undefined", "-fsanitize=float-cast-overflow",
              "-fno-sanitize-recover=all", "-fno-omit-frame-pointer",
              // AddressSanitizer finds the same accesses, and describes them better.
              "-fno-sanitize=object-size"};
    case Variant::race:
      return {"-fsanitize=thread"};
    default:
      return {};
  }
}

// The harness supplies __wrap_main, so a `main` in the student's file is never called. For the
// others, see harness/thread_exit.cpp and c11_threads.cpp.
Strings common_link_flags() {
  return Strings{"-pthread"} +
         wrap_flags(words_of("main pthread_exit thrd_exit thrd_create thrd_join thrd_detach "
                             "call_once mtx_init mtx_destroy mtx_lock mtx_trylock mtx_timedlock "
                             "mtx_unlock cnd_init cnd_destroy cnd_signal cnd_broadcast cnd_wait "
                             "cnd_timedwait"));
}

Strings standard_flags(Language language) {
  // With GNU's dialect the C library declares POSIX's functions too, as it always does for C++.
  return language == Language::c ? Strings{"-x", "c", "-std=gnu17"} : Strings{"-std=c++20"};
}

// g++ optimises before it adds ThreadSanitizer's calls, and may remove the accesses that race.
const Strings keep_shared_accesses = {
    // Once each read of a static variable is replaced by the value just stored, it has only stores.
    "-fno-ipa-reference-addressable",
    // Stores that a later one overwrites.
    "-fno-tree-dse",
    // Loads whose value is not used.
    "-fno-tree-dce",
    // In an OpenMP region, a store would be reported on the line before its statement.
    "-fno-tree-ter",
    // Short calls of these would become moves that are not instrumented.
    "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset", "-U_FORTIFY_SOURCE"};

// These passes take a fifth of the time of a sanitized build, and gain little: the sanitizers'
// calls stand in their way.
const Strings without_costly_passes = words_of(
    "-fno-tree-pta -fno-ipa-modref -fno-tree-dominator-opts -fno-thread-jumps -fno-tree-slsr "
    "-fno-tree-sink -fno-tree-bit-ccp -fno-tree-reassoc -fno-forward-propagate -fno-if-conversion "
    "-fno-if-conversion2 -fno-dse -fno-cprop-registers -fno-shrink-wrap -fno-compare-elim "
    "-fno-split-wide-types -fno-combine-stack-adjustments");

// The tests need AddressSanitizer for the red zones around their data, and for the code that the
// answer calls back. They do without the checks for undefined behaviour, which would add half to
// their compile time: where the answer uses the same inline function, its own copy is linked.
Strings tests_flags(Variant variant) {
  if (variant == Variant::optimised) {
    return {"-O2"};
  }
  return Strings{variant == Variant::race ? "-fsanitize=thread" : "-fsanitize=address", "-Og",
                 "-fno-omit-frame-pointer", "-D_GLIBCXX_ASSERTIONS"} +
         without_costly_passes;
}

Strings test_harness_flags() {
  Strings flags = common_link_flags();
  // For harness/uncontended_threads.cpp.
  flags = flags + wrap_flags({"pthread_create",
                              "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_"
                              "deleteIS1_EEPFvvE"});
  // harness/interposed.cpp also speaks to the sanitizer and libomp, so it is linked even if nothing
  // calls it, as can happen when GoogleTest is a shared library.
  flags.emplace_back("-Wl,--undefined=__wrap_pthread_mutex_lock");
  // What harness/interposed.cpp and openmp_tasks.cpp stand in for.
  flags =
      flags +
      wrap_flags({"pthread_cond_wait", "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE",
                  "pthread_mutex_lock", "pthread_mutex_trylock", "pthread_mutex_unlock",
                  "pthread_mutex_clocklock", "pthread_rwlock_clockrdlock",
                  "pthread_rwlock_clockwrlock", "sem_clockwait", "GOMP_task", "omp_get_num_procs",
                  "sysconf", "get_nprocs", "_ZNSt6thread20hardware_concurrencyEv"});
  return flags;
}

}  // namespace

Strings wrap_flags(const Strings& functions) {
  Strings flags;
  for (const std::string& function : functions) {
    flags.push_back("-Wl,--wrap=" + function);
  }
  return flags;
}

Strings library_flags(const Paths& libraries) {
  Strings flags;
  for (const fs::path& library : libraries) {
    flags.push_back(library);
    flags.push_back("-Wl,-rpath," + library.parent_path().string());
  }
  return flags;
}

Strings language_flags(const CompileOptions& options) {
  const Strings flags = standard_flags(options.language) + Strings{no_tbb};
  return flags + (options.variant == Variant::optimised ? Strings{"-O3"}
                                                        : Strings{"-O1", "-D_GLIBCXX_ASSERTIONS"});
}

Strings host_flags(const CompileOptions& options) {
  const Variant variant = options.variant;
  // Every variant has the same instruction sets, so the code that is timed is the code that is
  // sanitized, whatever an `#ifdef __AVX2__` selects.
  Strings host = Strings{"-Wall", "-Wextra", "-pthread", "-g1", "-march=native"} +
                 sanitizer_flags(variant) + options.settings.sanitizer_exceptions;
  if (variant == Variant::optimised) {
    // Alignment takes some of the luck out of where a loop lands in memory.
    host = host + Strings{"-falign-functions=64", "-falign-loops=32"};
    // For `profile`: in version 5, addr2line 2.40 gives some lines of headers to the main file.
    host = host + Strings{"-gdwarf-4", "-g1"};
  } else {
    // The harness follows each thread's progress through the coverage callback.
    host = host + Strings{"-fsanitize-coverage=trace-pc", "-fno-omit-frame-pointer"};
    // An access that is moved out of its loop would be reported on the wrong line.
    host.emplace_back("-fno-tree-loop-im");
    // Some distributions turn it on, and g++ before 13.3 then misaligns AVX-512 variables on
    // AddressSanitizer's stack.
    host.emplace_back("-fno-stack-protector");
    host = host + without_costly_passes;
  }
  if (variant == Variant::checked) {
    host = host + options.settings.checked.flags;
  }
  if (variant == Variant::race) {
    host = host + keep_shared_accesses;
    // _mm_mfence() is not instrumented, so it would seem to order nothing.
    host.emplace_back("-D__builtin_ia32_mfence()=__atomic_thread_fence(__ATOMIC_SEQ_CST)");
  }
  if (options.build.strict) {
    // g++ 12 warns of uninitialised values in its own AVX-512 header.
    return host + Strings{"-Werror", "-Wno-error=uninitialized", "-Wno-error=maybe-uninitialized"};
  }
  // A stub ignores its parameters until it is filled in.
  return host + Strings{"-Wno-unused-parameter"};
}

Strings debugging_flags(const CompileOptions& options) {
  if (!options.build.for_debugger) {
    return {};
  }
  return options.variant == Variant::optimised || options.build.keeps_code ? Strings{"-g2"}
                                                                           : Strings{"-g2", "-O0"};
}

Strings dependency_include_flags(const Toolchain& tools) {
  Strings flags;
  for (const fs::path& folder : tools.include_folders) {
    flags = flags + Strings{"-isystem", folder};
  }
  return flags;
}

Strings harness_compile_command(const Toolchain& tools, const BuildSettings& settings,
                                Variant variant) {
  Strings command = {tools.compiler, "-std=c++20", "-Wall", "-Wextra", "-pthread", "-g1"};
  command = command + settings.harness_flags + tests_flags(variant);
  command.push_back("-I" + tools.harness_headers.string());
  command = command + dependency_include_flags(tools);
  if (tools.warnings_as_errors) {
    command.emplace_back("-Werror");
  }
  return command;
}

Strings editor_command(const Toolchain& tools, const Strings& model_flags, Language language) {
  return Strings{tools.compiler} + model_flags + standard_flags(language) +
         Strings{"-Wall", "-Wextra", "-Wno-unused-parameter"};
}

fs::path parallel_stl_folder(const Toolchain& tools) {
  return tools.harness_headers / "parallel_stl";
}

Strings thrust_on_host_flags(const Toolchain& tools) {
  return {"-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP",
          "-D__host__=",
          "-D__device__=",
          "-idirafter",
          tools.thrust,
          "-x",
          "c++"};
}

Strings test_link_flags(const Toolchain& tools, const BuildSettings& settings, Variant variant) {
  // The model's folders come first: the system's may hold another MPI under the same name.
  return (variant == Variant::race ? settings.race_link_flags : settings.link_flags) +
         library_flags(tools.test_libraries) + sanitizer_flags(variant) + test_harness_flags();
}

Strings explorer_link_flags(const Toolchain& tools, const BuildSettings& settings) {
  // The explorer copies the program's variables for each schedule, so the linker's tables must be
  // complete by then, and nothing is linked that need not be.
  return Strings{"-Wl,-z,now,--as-needed"} + settings.link_flags +
         library_flags(tools.test_libraries) + test_harness_flags() +
         wrap_flags(words_of(
             "memcpy memmove memset strlen strcmp strcpy strncpy strcat sprintf snprintf")) +
         Strings{"-latomic"};
}

Strings stand_alone_link_flags(const BuildSettings& settings) {
  return common_link_flags() + settings.link_flags + sanitizer_flags(Variant::checked);
}

Strings timed_program_link_flags(const BuildSettings& settings) {
  return common_link_flags() + settings.link_flags;
}

Strings benchmark_link_flags(const Toolchain& tools, const BuildSettings& settings) {
  return library_flags(tools.benchmark_libraries) + common_link_flags() + settings.link_flags;
}

}  // namespace forkjoin
