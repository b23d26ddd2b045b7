// Builds one answer to one exercise into the programs that the checks run.
#pragma once

#include "course/answer.hpp"
#include "support/memo.hpp"
#include "toolchain/build_area.hpp"
#include "toolchain/course_objects.hpp"

namespace forkjoin {

struct PreprocessedUnit {
  std::string source;
  std::string text;
};

struct PreprocessedAnswer {
  Outcome outcome;
  fs::path folder;                      // From which its relative paths start.
  std::vector<PreprocessedUnit> units;  // None if it failed.
};

enum class Profiler : std::uint8_t { absent, linked };  // That of harness/profiler.

// The answer is compiled and linked confined, in folders that hold only copies of its inputs. Each
// object file is made once. The methods may be called from several threads.
class Builder {
 public:
  Builder(const Machine& machine, const BuildSettings& settings, const Exercise& exercise,
          const Answer& answer, BuildOptions options = {});

  BuildOptions options() const { return options_; }
  const Answer& answer() const { return answer_; }

  Workbench new_workbench() const { return area_.new_workbench("tool"); }

  const PreprocessedAnswer& preprocess() const;

  // All of the answer as one object file. A header is only tried, since it has no code by itself.
  const BuildArtifact& compile(Variant variant) const;

  // The object file that is linked with the tests or the benchmark in `driver`. If the answer is a
  // header, the object file has the driver in it.
  const BuildArtifact& compile_for(const fs::path& driver, Variant variant) const;

  // What g++ records, as JSON, of how it optimises each translation unit.
  Strings optimisation_records() const;

  // From the cache. Throws if the tests do not compile.
  const fs::path& tests_object(const TestsFile& tests) const;

  // Each gives the step that failed, if one does. The optimised answer can be linked with the
  // checked tests.
  BuildArtifact link_tests(Variant variant, const TestsFile& tests,
                           Profiler profiler = Profiler::absent) const;
  // Optimised and with no sanitizer, but with the model's checking libraries, which can trace it.
  BuildArtifact link_traced_tests(const fs::path& tests) const;
  BuildArtifact link_benchmark(Profiler profiler = Profiler::absent) const;
  BuildArtifact link_sampled_benchmark(Variant variant) const;  // For the GPU simulator.
  BuildArtifact link_sampled_tests(Variant variant) const;      // The same.
  BuildArtifact link_stand_alone() const;  // For an answer with a `main` of its own.

  // The race variant, with the schedule explorer instead of ThreadSanitizer. With no `tests`, the
  // answer has a `main` of its own.
  BuildArtifact link_explorer(const fs::path& tests) const;

  // With no answer in it, so it can list its tests but not run them.
  BuildArtifact link_tests_alone(const TestsFile& tests) const;

  // The reference is never in an answer's folder: give it a Builder of its own.
  BuildArtifact link_reference_benchmark() const;

 private:
  // Where code lies changes its speed, so what is timed has the same linker on every machine.
  enum class Linker : std::uint8_t { standard, fastest };
  using Units = std::vector<TranslationUnit>;

  CompileOptions options_for(Variant variant) const;
  Workbench stage_answer(const std::vector<SourceFile>& changed = {}) const;
  Units stage_units(const Workbench& bench, const fs::path& driver) const;
  BuildArtifact compile_units(const fs::path& driver, Variant variant) const;
  BuildArtifact compile_staged(const Workbench& bench, const fs::path& driver,
                               Variant variant) const;
  void hide_symbols(const Workbench& bench, BuildArtifact& object, Variant variant,
                    bool has_driver) const;
  BuildArtifact link(Paths inputs, const Strings& flags, Linker linker = Linker::standard) const;
  BuildArtifact link_answer_and_tests(Variant variant, const TestsFile& tests, Profiler profiler,
                                      const Paths& libraries) const;
  BuildArtifact link_with_harness(Paths inputs, const TestsFile& tests, const Strings& flags) const;
  BuildArtifact link_timed_program(Paths inputs, const Strings& flags = {}) const;

  const Machine& machine_;
  const BuildSettings& settings_;
  const Exercise& exercise_;
  const Answer& answer_;
  BuildOptions options_;
  BuildArea area_;
  CourseObjects course_;
  mutable Memo<PreprocessedAnswer> preprocessed_;
  mutable Memo<BuildArtifact, std::pair<fs::path, Variant>> objects_;
  mutable Memo<fs::path, std::pair<fs::path, Variant>> tests_objects_;
};

}  // namespace forkjoin
