// Builds what the checks of one answer run: each thing once, when first asked for.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "checks/finding.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

struct TestPrograms {
  // Of the first step that failed, or else of the optimised compilation. The race variant does not
  // count: right code can use what the race detector lacks.
  Outcome outcome;
  Product preprocessed;
  std::map<Variant, Product> objects;
  std::map<Variant, Product> programs;  // Linked only if the tests can run on this machine.
  std::optional<Finding> lack;          // The file may be right, but the simulator cannot run it.

  std::vector<Symbol> symbols_of_every_build() const;
};

struct SimulatedBuild {
  Outcome outcome;
  Product object;
  Product program;
  std::optional<Finding> lack;
};

// Where there is nvcc, it compiles the file as well, and has the last word on whether it is CUDA.
SimulatedBuild build_for_simulator(const Builder& builder, const Model& model,
                                   const std::function<Product(const fs::path& object)>& link);

class Programs {
 public:
  Programs(const Machine& machine, const Model& model, const Exercise& exercise, std::string source,
           bool strict);

  const TestPrograms& tests();
  const Product& benchmark();
  std::string optimisation_record() const { return builder_.optimisation_record(); }

  // The optimised answer and the tests, with no sanitizer.
  const Product& unsanitized_tests();

  // For a model that has a simulator beside it.
  const TestPrograms& simulated_tests();

  // In a folder of its own. Throws if it does not build.
  const fs::path& reference_benchmark();

  // Throws if the reference does not build either, in which case an error is not the student's.
  void require_working_toolchain() const;

 private:
  std::vector<Variant> variants() const;

  const Machine& machine_;
  const Model& model_;
  const Exercise& exercise_;
  Builder builder_;
  std::unique_ptr<Builder> reference_builder_;
  std::optional<TestPrograms> tests_;
  std::optional<Product> benchmark_;
  std::optional<Product> unsanitized_tests_;
  std::unique_ptr<Programs> simulated_;
  fs::path reference_benchmark_;
};

}  // namespace forkjoin
