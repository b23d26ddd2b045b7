// The compiler and linker flags that all graded code shares. A model adds its own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "course/answer.hpp"
#include "course/language.hpp"
#include "sandbox/command.hpp"
#include "toolchain/toolchain.hpp"

namespace forkjoin {

class Compiler;
class Machine;

// The standard parallel algorithms then link whether or not TBB is installed. ThreadSanitizer
// cannot see into TBB, and would report false races. They run serially, unless
// parallel_stl_folder() is searched for headers.
constexpr const char* no_tbb = "-D_GLIBCXX_USE_TBB_PAR_BACKEND=0";

enum class Variant : std::uint8_t {
  checked,    // AddressSanitizer and UndefinedBehaviorSanitizer
  race,       // ThreadSanitizer
  optimised,  // As it is timed
};

// What a model adds to the checked variant of an answer.
struct CheckedBuild {
  Strings flags;
  std::string header;  // The text of one that is read before the answer.
};

// What a programming model adds to a build.
struct BuildSettings {
  std::shared_ptr<const Compiler> compiler;  // For the answer.
  Strings flags;                             // For that compiler.
  Strings sanitizer_exceptions;              // For what the model's own library does on purpose.
  Strings harness_flags;                     // For test.cpp and bench.cpp.
  Paths libraries;                           // Of the harness, for the device or for MPI.
  Paths checking_libraries;                  // More of them, which a timed program goes without.
  fs::path (*runtime_object)(const Machine&) = nullptr;  // Compiles one more on first use.
  Strings link_flags;
  Strings program_link_flags;  // More of them, for the tests of an answer that is a whole program.
  bool has_parallel_stl = false;  // std::execution::par uses threads.
  CheckedBuild checked;

  // For the race variant.
  Strings race_link_flags;      // Instead of link_flags.
  Paths race_libraries;         // They take precedence over the harness's others.
  Strings race_symbol_changes;  // More arguments for objcopy.
  // Gives those of the answer's files that are compiled with another text.
  std::vector<SourceFile> (*race_source_changes)(const std::vector<SourceFile>& files) = nullptr;

  // For a program of the user's that is not graded: its layers, instead of the machine's, and the
  // user's files that it and its compiler may read.
  std::optional<Isolation> own_isolation;
  Paths readable;
};

struct BuildOptions {
  bool strict = false;        // Warnings are errors: for the course's references only.
  bool for_debugger = false;  // Every variable of the answer is visible.
  bool keeps_code = false;    // Unless that would change the code, which a schedule depends on.
};

// One compilation of an answer.
struct CompileOptions {
  const BuildSettings& settings;
  Language language = Language::cpp;
  Variant variant = Variant::optimised;
  BuildOptions build;
};

// The standard, the optimisation level and the macros. g++ and nvcc spell these alike.
Strings language_flags(const CompileOptions& options);

// Warnings, sanitizers and code generation. nvcc passes them on to g++.
Strings host_flags(const CompileOptions& options);

// They come last, and so override.
Strings debugging_flags(const CompileOptions& options);

// For test.cpp and bench.cpp. It ends before the source and output files.
Strings harness_compile_command(const Toolchain& tools, const BuildSettings& settings,
                                Variant variant);

// Where a file that includes the harness's headers finds those of GoogleTest and Google Benchmark.
Strings dependency_include_flags(const Toolchain& tools);

// How clangd and clang-tidy should read an answer, given its model's flags for them.
Strings editor_command(const Toolchain& tools, const Strings& model_flags, Language language);

// Has an <execution> that runs the standard parallel algorithms on threads.
fs::path parallel_stl_folder(const Toolchain& tools);

// What lets g++ compile a .cu file that uses Thrust, with OpenMP as the device.
Strings thrust_on_host_flags(const Toolchain& tools);

// Links each library, and lets the program find it again.
Strings library_flags(const Paths& libraries);

// Sends the calls of each function to __wrap_FUNCTION.
Strings wrap_flags(const Strings& functions);

// What follows the objects and harness libraries on the linker's command line.
Strings test_link_flags(const Toolchain& tools, const BuildSettings& settings, Variant variant);
Strings explorer_link_flags(const Toolchain& tools, const BuildSettings& settings);
Strings timed_program_link_flags(const BuildSettings& settings);
Strings benchmark_link_flags(const Toolchain& tools, const BuildSettings& settings);
Strings stand_alone_link_flags(const BuildSettings& settings);

}  // namespace forkjoin
