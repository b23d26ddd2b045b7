#include "grading/programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "checks/sanitizer_report.hpp"
#include "checks/tool_faults.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

struct Built {
  Product object;
  Product program;
};

Built build_variant(const Builder& builder, Variant variant,
                    const std::shared_future<fs::path>& tests) {
  Built built{.object = builder.compile(variant)};
  built.program = built.object.made() && tests.valid()
                      ? builder.link_tests(variant == Variant::race ? variant : Variant::checked,
                                           built.object.file, tests.get())
                      : built.object;
  return built;
}

Finding lack_of(const std::string& what, int line) {
  return {.verdict = Verdict::inconclusive,
          .message = "the simulator does not support " + printable(what),
          .places = {{.line = line}},
          .advice = "This needs a real GPU. docs/gpu-simulator.md lists what the simulator has.",
          .unsupported = true};
}

// An error in a system's header alone is nvcc's own, such as a g++ that is too new for it.
bool blames_the_user(const std::string& errors, const std::string& file_name) {
  return std::ranges::any_of(lines_of(errors), [&](const std::string& line) {
    return contains(line, file_name + "(") ||
           (contains(line, "): error") && !contains(line, "/include/"));
  });
}

TestPrograms build_simulated_tests(const Builder& builder, const Model& model) {
  auto tests = std::async(std::launch::async, &Builder::tests_object, &builder, Variant::checked);
  auto preprocessed = std::async(std::launch::async, &Builder::preprocess, &builder);
  SimulatedBuild built = build_for_simulator(builder, model, [&](const fs::path& object) {
    return builder.link_tests(Variant::checked, object, tests.get());
  });
  return {.outcome = std::move(built.outcome),
          .preprocessed = preprocessed.get(),
          .objects = {{Variant::checked, std::move(built.object)}},
          .programs = {{Variant::checked, std::move(built.program)}},
          .lack = std::move(built.lack)};
}

// With no `variants` the answer is only compiled, not linked.
TestPrograms build_test_programs(const Builder& builder, const Model& model,
                                 const std::vector<Variant>& variants) {
  if (model.simulated) {
    return build_simulated_tests(builder, model);
  }
  std::map<Variant, std::shared_future<fs::path>> tests;
  for (const Variant variant : variants) {
    if (variant != Variant::optimised) {
      tests[variant] = std::async(std::launch::async, &Builder::tests_object, &builder, variant);
    }
  }
  tests[Variant::optimised] = tests[Variant::checked];

  std::map<Variant, std::future<Built>> builds;
  for (const Variant variant : variants.empty() ? std::vector{Variant::optimised} : variants) {
    builds[variant] =
        std::async(std::launch::async, build_variant, std::cref(builder), variant, tests[variant]);
  }
  TestPrograms built{.preprocessed = builder.preprocess()};
  std::optional<Outcome> failure;
  for (auto& [variant, build] : builds) {
    Built one = build.get();
    // An error in the answer outranks a crash of the compiler.
    if (!one.program.made() && (!failure || find_compiler_crash(*failure)) &&
        variant != Variant::race) {
      failure = one.program.outcome;
    }
    built.objects[variant] = std::move(one.object);
    built.programs[variant] = std::move(one.program);
  }
  built.outcome =
      failure.value_or(built.preprocessed.made() ? built.objects.at(Variant::optimised).outcome
                                                 : built.preprocessed.outcome);
  return built;
}

}  // namespace

std::vector<Symbol> TestPrograms::symbols_of_every_build() const {
  std::vector<Symbol> symbols;
  for (const auto& [variant, object] : objects) {
    symbols.insert(symbols.end(), object.symbols.begin(), object.symbols.end());
  }
  return symbols;
}

SimulatedBuild build_for_simulator(const Builder& builder, const Model& model,
                                   const std::function<Product(const fs::path& object)>& link) {
  std::future<Product> by_nvcc;
  if (!model.compiler.empty()) {
    by_nvcc = std::async(std::launch::async, &Builder::compile, &builder, Variant::optimised);
  }
  const Product object = builder.compile(Variant::checked);
  SimulatedBuild built{.object = object, .program = object.made() ? link(object.file) : object};
  built.outcome = built.program.made() ? object.outcome : built.program.outcome;
  const Outcome opinion = by_nvcc.valid() ? by_nvcc.get().outcome : Outcome();
  if (!opinion.succeeded() && !find_compiler_crash(opinion) &&
      blames_the_user(opinion.errors, builder.file_name())) {
    return {.outcome = opinion};
  }
  if (object.unsupported) {
    built.lack = lack_of(object.unsupported->what, object.unsupported->line);
  } else if (!object.made() && opinion.succeeded() && !find_compiler_crash(object.outcome)) {
    const std::string& errors = object.outcome.errors;
    built.lack = lack_of(fmt::format("this code, which nvcc accepts. g++ says: {}",
                                     before(after(errors, "error: "), "\n").substr(0, 300)),
                         line_in(errors, builder.file_name()).value_or(0));
  }
  if (built.lack) {
    built.outcome = {.ending = Ending::exited};
  }
  return built;
}

Programs::Programs(const Machine& machine, const Model& model, const Exercise& exercise,
                   std::string source, bool strict)
    : machine_(machine),
      model_(model),
      exercise_(exercise),
      builder_(machine, model, exercise, std::move(source), strict) {}

std::vector<Variant> Programs::variants() const {
  if (!can_run(Check::tests, model_, exercise_.manifest)) {
    return {};
  }
  if (model_.simulator || !can_run(Check::races, model_, exercise_.manifest)) {
    return {Variant::checked, Variant::optimised};
  }
  return {Variant::checked, Variant::race, Variant::optimised};
}

const TestPrograms& Programs::tests() {
  if (!tests_) {
    tests_ = build_test_programs(builder_, model_, variants());
  }
  return *tests_;
}

const Product& Programs::benchmark() {
  if (!benchmark_) {
    const Product object =
        tests_ ? tests_->objects.at(Variant::optimised) : builder_.compile(Variant::optimised);
    benchmark_ =
        object.made() ? builder_.link_benchmark(object.file, builder_.benchmark_object()) : object;
  }
  return *benchmark_;
}

const Product& Programs::unsanitized_tests() {
  if (!unsanitized_tests_) {
    unsanitized_tests_ =
        builder_.link_tests(Variant::optimised, tests().objects.at(Variant::optimised).file,
                            builder_.tests_object(Variant::optimised));
  }
  return *unsanitized_tests_;
}

const TestPrograms& Programs::simulated_tests() {
  if (!simulated_) {
    simulated_ = std::make_unique<Programs>(machine_, *model_.simulator, exercise_,
                                            builder_.source(), false);
  }
  return simulated_->tests();
}

const fs::path& Programs::reference_benchmark() {
  if (reference_benchmark_.empty()) {
    reference_builder_ = std::make_unique<Builder>(machine_, model_, exercise_, "", false);
    auto benchmark = std::async(std::launch::async, &Builder::benchmark_object, &builder_);
    const fs::path reference = reference_builder_->reference_object();
    const Product linked = reference_builder_->link_benchmark(reference, benchmark.get());
    if (!linked.made()) {
      throw std::runtime_error("the reference's benchmark does not link: " +
                               linked.outcome.errors.substr(0, 2000));
    }
    reference_benchmark_ = linked.file;
  }
  return reference_benchmark_;
}

void Programs::require_working_toolchain() const {
  const Builder builder(machine_, model_, exercise_, read_file(exercise_.yardstick()), false);
  if (const Outcome outcome = build_test_programs(builder, model_, variants()).outcome;
      !outcome.succeeded()) {
    throw std::runtime_error("the reference does not build here either: " +
                             outcome.errors.substr(0, 1000));
  }
}

}  // namespace forkjoin
