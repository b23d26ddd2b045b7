// Builds one answer to one exercise into the programs that the checks run.
#pragma once

#include <vector>

#include "course/course.hpp"
#include "gpusim/translate/unsupported.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/symbols.hpp"

namespace forkjoin {

struct LinkedTests {
  Variant variant = Variant::checked;
  fs::path object;  // In the cache.
};

// What a compiler or linker made. If it failed, `outcome` says how.
struct Product {
  Outcome outcome;
  fs::path file;
  std::vector<Symbol> symbols;                     // Of an object file.
  std::optional<gpusim::Unsupported> unsupported;  // If it failed for what the simulator lacks.
  LinkedTests tests;                               // Of a program that runs tests.

  bool made() const { return outcome.succeeded(); }
};

// A confined tool may run as another user, whatever the grader's umask.
void share(const fs::path& path, bool executable);

// The answer is compiled and linked confined, in a folder that holds only copies of its inputs.
// The methods may be called from several threads, once for each variant.
class Builder {
 public:
  Builder(const Machine& machine, const Model& model, const Exercise& exercise, std::string source,
          bool strict);

  const std::string& source() const { return source_; }
  const std::string& file_name() const { return exercise_.file_name; }

  Product preprocess() const;
  // For a simulated model, `checked` is for the simulator and `optimised` is by nvcc.
  Product compile(Variant variant) const;

  // What g++ records, as JSON, of how it optimises the answer. Empty if that cannot be had.
  std::string optimisation_record() const;

  // The variant is that of the tests. The optimised answer can be linked with the checked ones.
  fs::path tests_object(Variant variant) const;
  Product link_tests(Variant variant, const fs::path& answer, const fs::path& tests) const;

  // With no answer in it, so it can list its tests but not run them.
  Product link_tests_alone(const LinkedTests& tests) const;

  // The reference is never in the answer's folder: give it a Builder of its own.
  fs::path reference_object() const;
  fs::path benchmark_object() const;
  Product link_benchmark(const fs::path& answer, const fs::path& benchmark) const;

  // For a file with a `main` of its own.
  Product link_stand_alone(const fs::path& answer) const;

 private:
  fs::path new_folder() const;
  fs::path stage_source() const;
  Outcome run_tool(const Strings& arguments, const fs::path& folder) const;
  void hide_symbols(Product& object, Variant variant) const;
  Product link(Paths inputs, const Strings& flags) const;
  Product link_with_tests(Paths inputs, const LinkedTests& tests, const Strings& flags) const;

  const Machine& machine_;
  const Model& model_;
  const Exercise& exercise_;
  std::string source_;
  bool strict_;
  TemporaryFolder scratch_;
};

}  // namespace forkjoin
