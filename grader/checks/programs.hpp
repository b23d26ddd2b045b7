// Builds what the checks of one answer run: each thing once, when first asked for.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "checks/context.hpp"
#include "checks/finding.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

struct TestPrograms {
  // Of the first step that failed, or else of the optimised compilation. The race variant does not
  // count: right code can use what the race detector lacks.
  Outcome outcome;
  std::map<Variant, BuildArtifact> objects;
  std::map<Variant, BuildArtifact> programs;   // Linked only if the tests can run on this machine.
  std::optional<Finding> unsupported_feature;  // The answer may be right, but cannot run here.
};

// Of a program that the GPU simulator runs with a sample of each launch's blocks.
struct SampledRun {
  std::vector<Strings> records;
  std::optional<Finding> fault;
  fs::path program;
};

// Builds the variants at the same time. With none, the answer is only compiled.
TestPrograms build_variants(const CheckContext& context, const Builder& builder,
                            const std::vector<Variant>& variants);

// The methods may be called from several threads.
class Programs {
 public:
  Programs(const Machine& machine, const Model& model, const Exercise& exercise, Answer answer,
           BuildOptions options = {});

  CheckContext context(const fs::path& tests, std::uint64_t seed) const;
  CheckContext context(std::uint64_t seed) const { return context(exercise_.tests(), seed); }
  const Builder& builder() const { return builder_; }

  // `file` is test.cpp, or holds hidden tests.
  const TestPrograms& tests(const fs::path& file);
  // The optimised answer and the tests, with no sanitizer.
  const BuildArtifact& unsanitized_tests(const fs::path& file);

  const BuildArtifact& explorer(const fs::path& file);

  // The result of the check `schedules`, which may have been made early.
  const CheckResult& explored(const CheckContext& context,
                              const std::function<CheckResult()>& make);

  // The estimate of speed and the diagnosis share this run.
  const SampledRun& sampled_benchmark(const std::function<SampledRun()>& make) {
    return sampled_benchmark_.get(make);
  }

  const BuildArtifact& benchmark();
  // In a folder of its own. Throws if it does not build.
  const fs::path& reference_benchmark();

  // The same answer, built for another model, which must outlive this.
  Programs& for_model(const Model& other);

  // Throws if the reference does not build either, in which case an error is not the student's.
  void require_working_toolchain(const fs::path& tests) const;

 private:
  const Machine& machine_;
  const Model& model_;
  const Exercise& exercise_;
  Answer answer_;
  Answer no_answer_;
  Builder builder_;
  Builder reference_builder_;
  Memo<TestPrograms, fs::path> tests_;
  Memo<BuildArtifact, fs::path> unsanitized_tests_;
  Memo<BuildArtifact, fs::path> explorers_;
  Memo<CheckResult, std::tuple<fs::path, std::uint64_t, Strings>> explored_;
  Memo<SampledRun> sampled_benchmark_;
  Memo<BuildArtifact> benchmark_;
  Memo<fs::path> reference_benchmark_;
  Memo<std::unique_ptr<Programs>, const Model*> for_models_;
};

}  // namespace forkjoin
