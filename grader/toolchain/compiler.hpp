// What turns one source file of an answer into an object file: g++, nvcc or the simulator's.
#pragma once

#include <functional>

#include "toolchain/artifact.hpp"
#include "toolchain/precompiled.hpp"

namespace forkjoin {

// A folder that holds the answer's files, and the way to run a confined tool in it.
struct Workbench {
  using ArgumentsFor = std::function<Strings(const PrecompiledHeader& header)>;

  fs::path folder;
  std::function<Outcome(const Strings& arguments)> run;
  // Runs g++ through PrecompiledHeaders::compile().
  std::function<Outcome(const Preamble& preamble, const ArgumentsFor& arguments)> run_precompiled;
};

// Both names are relative to the folder.
struct TranslationUnit {
  std::string source;
  std::string output;
  Strings flags;     // For this file alone.
  Strings preamble;  // The headers that may be precompiled.
};

class Compiler {
 public:
  virtual ~Compiler() = default;

  // It ends before the source and output files.
  virtual Strings command(const CompileOptions& options) const = 0;

  // Its messages include a warning for each line marker that was written by hand.
  virtual BuildArtifact preprocess(const Workbench& bench, const TranslationUnit& unit,
                                   const CompileOptions& options) const = 0;

  virtual BuildArtifact compile(const Workbench& bench, const TranslationUnit& unit,
                                const CompileOptions& options) const = 0;

  // More arguments for objcopy, given the object's symbols. It may add to those that are `hidden`.
  virtual Strings symbol_changes(const std::vector<Symbol>& /*symbols*/,
                                 Strings& /*hidden*/) const {
    return {};
  }
};

// Runs `command` on the unit, with `action` as -c or -E.
inline BuildArtifact run_compiler(const Workbench& bench, const Strings& command,
                                  const char* action, const TranslationUnit& unit) {
  return {
      .outcome = bench.run(command + unit.flags + Strings{action, unit.source, "-o", unit.output}),
      .file = bench.folder / unit.output};
}

}  // namespace forkjoin
