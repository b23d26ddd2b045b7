// What a compiler or a linker made.
#pragma once

#include <optional>
#include <vector>

#include "toolchain/flags.hpp"
#include "toolchain/symbols.hpp"

namespace forkjoin {

// A file of tests, as it is compiled.
struct TestsFile {
  fs::path source;
  Variant variant = Variant::checked;
};

// Something that may be right, but that this compiler cannot build.
struct UnsupportedFeature {
  std::string what;
  std::string file;
  int line = 0;
};

// If the step failed, `outcome` says how.
struct BuildArtifact {
  Outcome outcome;
  fs::path file;
  std::vector<Symbol> symbols;  // Of the answer's object file.
  std::optional<UnsupportedFeature> unsupported_feature;

  // Of a program that runs tests. Their object file is in the cache.
  TestsFile tests;
  fs::path tests_object;

  bool made() const { return outcome.succeeded(); }
};

}  // namespace forkjoin
