#include "checks/programs.hpp"

#include <future>

#include "checks/backend.hpp"
#include "checks/tool_faults.hpp"

namespace forkjoin {

TestPrograms build_variants(const CheckContext& context, const Builder& builder,
                            const std::vector<Variant>& variants) {
  const auto tests_for = [&](Variant variant) {
    return TestsFile{context.tests, variant == Variant::race ? variant : Variant::checked};
  };
  // The tests take longer to compile than the answer, if they are not in the cache.
  std::vector<std::future<void>> tests_objects;
  std::map<Variant, std::future<BuildArtifact>> links;
  for (const Variant variant : variants) {
    if (variant != Variant::optimised) {
      tests_objects.push_back(std::async(
          std::launch::async, [&, variant] { builder.tests_object(tests_for(variant)); }));
    }
    links[variant] = std::async(std::launch::async, [&, variant] {
      return builder.link_tests(variant, tests_for(variant));
    });
  }
  const Outcome& preprocessed = builder.preprocess().outcome;
  TestPrograms built;
  std::optional<Outcome> failure;
  for (auto& [variant, link] : links) {
    const BuildArtifact& program = built.programs[variant] = link.get();
    built.objects[variant] = builder.compile_for(context.tests, variant);
    // An error in the answer outranks a crash of the compiler.
    if (!program.made() && (!failure || find_compiler_crash(*failure)) &&
        variant != Variant::race) {
      failure = program.outcome;
    }
  }
  for (std::future<void>& object : tests_objects) {
    object.get();
  }
  if (variants.empty()) {
    built.objects[Variant::optimised] = builder.compile(Variant::optimised);
  }
  const Outcome& optimised = built.objects.at(Variant::optimised).outcome;
  // The checked build of an MPI answer wraps its calls, which would show in the messages.
  if (failure && !optimised.succeeded() && !find_compiler_crash(optimised)) {
    failure = optimised;
  }
  built.outcome = failure.value_or(
      preprocessed.succeeded() || !optimised.succeeded() ? optimised : preprocessed);
  return built;
}

Programs::Programs(const Machine& machine, const Model& model, const Exercise& exercise,
                   Answer answer, BuildOptions options)
    : machine_(machine),
      model_(model),
      exercise_(exercise),
      answer_(std::move(answer)),
      builder_(machine, model.build, exercise, answer_, options),
      reference_builder_(machine, model.build, exercise, no_answer_) {}

CheckContext Programs::context(const fs::path& tests, std::uint64_t seed) const {
  return {machine_, model_, exercise_, answer_, tests, seed};
}

const TestPrograms& Programs::tests(const fs::path& file) {
  return tests_.get(file, [&] { return model_.backend->build_tests(context(file, 0), builder_); });
}

const BuildArtifact& Programs::unsanitized_tests(const fs::path& file) {
  return unsanitized_tests_.get(
      file, [&] { return builder_.link_tests(Variant::optimised, {file, Variant::optimised}); });
}

const BuildArtifact& Programs::explorer(const fs::path& file) {
  return explorers_.get(file, [&] { return builder_.link_explorer(file); });
}

const CheckResult& Programs::explored(const CheckContext& context,
                                      const std::function<CheckResult()>& make) {
  return explored_.get({context.tests, context.seed, context.selection.names}, make);
}

const BuildArtifact& Programs::benchmark() {
  return benchmark_.get([&] { return builder_.link_benchmark(); });
}

const fs::path& Programs::reference_benchmark() {
  return reference_benchmark_.get([&] {
    const BuildArtifact linked = reference_builder_.link_reference_benchmark();
    if (!linked.made()) {
      throw std::runtime_error("the reference's benchmark does not link: " +
                               linked.outcome.errors.substr(0, 2000));
    }
    return linked.file;
  });
}

Programs& Programs::for_model(const Model& other) {
  return *for_models_.get(
      &other, [&] { return std::make_unique<Programs>(machine_, other, exercise_, answer_); });
}

void Programs::require_working_toolchain(const fs::path& tests) const {
  Programs reference(machine_, model_, exercise_, read_answer(exercise_, exercise_.yardstick()));
  if (const Outcome& outcome = reference.tests(tests).outcome; !outcome.succeeded()) {
    throw std::runtime_error("the reference does not build here either: " +
                             outcome.errors.substr(0, 1000));
  }
}

}  // namespace forkjoin
