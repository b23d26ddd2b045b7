#include "backends/estimate/sampled_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "backends/estimate/step_places.hpp"
#include "backends/simulator/ptx_compiler.hpp"
#include "checks/program_run.hpp"
#include "support/digest.hpp"
#include "toolchain/parts.hpp"
#include "toolchain/stamps.hpp"

namespace forkjoin {
namespace {

std::string card_setting(const gpusim::Card& card) {
  std::string setting = "FORKJOIN_CARD=";
  for (const auto& [name, parameter] : gpusim::card_parameters) {
    setting += fmt::format("{} ", card.*parameter);
  }
  return setting;
}

// The number that stands before `words`, or 0.
unsigned number_before(std::string_view line, std::string_view words) {
  const Strings earlier = words_of(contains(line, words) ? before(line, words) : "");
  return earlier.empty() ? 0 : leading_number<unsigned>(earlier.back()).value_or(0);
}

// From what `ptxas -v` prints: for each kernel its name, its registers and the bytes that it
// spills.
Strings kernel_settings(std::string_view report) {
  Strings settings;
  std::string kernel;
  unsigned spilt = 0;
  for (const std::string& line : lines_of(report)) {
    if (contains(line, "Compiling entry function '")) {
      kernel = before(after(line, "'"), "'");
      spilt = 0;
    }
    spilt += number_before(line, " bytes spill stores") + number_before(line, " bytes spill loads");
    if (const unsigned registers = number_before(line, " registers");
        registers > 0 && !kernel.empty()) {
      settings.push_back(fmt::format("FORKJOIN_KERNEL_{}={} {} {}", settings.size(),
                                     std::exchange(kernel, ""), registers, spilt));
    }
  }
  return settings;
}

// The input is the same on every run, so that the estimate is.
SampledRun run_sampled(CheckContext context, const BuildArtifact& program, const Strings& settings,
                       const Strings& arguments = {}) {
  if (!program.made()) {
    return {.fault = Finding{.verdict = Verdict::inconclusive,
                             .message = "the benchmark does not build for the simulator: " +
                                        excerpt(program.outcome.errors, 400)}};
  }
  context.seed = 1;
  ProgramRun run =
      run_program(context, {.arguments = Strings{program.file} + arguments,
                            .environment = settings + sanitizer_environment(context.model),
                            .sanitized = true,
                            .has_large_input = true});
  if (run.fault && is_refused_launch(*run.fault)) {
    run.fault->message += ", at the size of the benchmark";
    run.fault->test.clear();
  }
  return {std::move(run.records), std::move(run.fault), program.file};
}

// The checks that are added to kernels would change the code that is counted. Where there are none,
// the object file of the tests serves.
SampledRun link_and_sample(const CheckContext& context, const Builder& builder,
                           const gpusim::Card& card, const Strings& arguments,
                           const std::function<BuildArtifact(Variant)>& link) {
  const BuildArtifact& checked = builder.compile(Variant::checked);
  const Variant variant =
      checked.made() && !has_added_checks(checked) ? Variant::checked : Variant::optimised;
  const BuildArtifact& object = builder.compile(variant);
  auto report = std::async(std::launch::async, [&] {
    return object.made()
               ? assembler_report(context.machine.tools(), builder.new_workbench(), object)
               : "";
  });
  const BuildArtifact program = link(variant);
  return run_sampled(context, program, kernel_settings(report.get()) + Strings{card_setting(card)},
                     arguments);
}

}  // namespace

bool is_refused_launch(const Finding& finding) {
  return finding.cause == Cause::refused_launch;
}

SampledRun sample_benchmark(const CheckContext& context, const Builder& builder,
                            const gpusim::Card& card) {
  return link_and_sample(context, builder, card, {},
                         [&](Variant variant) { return builder.link_sampled_benchmark(variant); });
}

SampledRun sample_counted_test(const CheckContext& context, const Builder& builder,
                               const gpusim::Card& card) {
  return link_and_sample(context, builder, card, {"--gtest_filter=Budget.*:Parallelism.*"},
                         [&](Variant variant) { return builder.link_sampled_tests(variant); });
}

std::vector<Strings> sample_reference(const CheckContext& context, const gpusim::Card& card) {
  const Toolchain& tools = context.machine.tools();
  const Answer reference = read_answer(context.exercise, context.exercise.yardstick());
  const Builder builder(context.machine, context.model.build, context.exercise, reference);
  build_parts(tools, {tools.simulator, tools.ptx_interpreter, tools.harness_sampler});
  std::string inputs =
      card_setting(card) + tools.nvcc_version +
      CourseObjects(context.machine, context.model.build, context.exercise).benchmark().string() +
      simulated_cuda_runtime(context.machine).string();
  for (const fs::path& library : {tools.simulator, tools.ptx_interpreter, tools.harness_sampler}) {
    inputs += stamp_of(library);
  }
  for (const SourceFile& file : reference.files) {
    inputs += digest(file.text);
  }
  for (const std::string& name : context.exercise.given_files()) {
    inputs += digest(read_file(context.exercise.folder() / name));
  }
  const fs::path cached = context.machine.cache() / ("sampled-" + digest(inputs));
  std::vector<Strings> records;
  if (const std::optional<std::string> text = try_read_file(cached)) {
    std::ranges::transform(lines_of(*text), std::back_inserter(records),
                           [](const std::string& line) { return split(line, '\t'); });
    return records;
  }
  const CheckContext own{context.machine, context.model, context.exercise, reference, {}, 0};
  const SampledRun run = sample_benchmark(own, builder, card);
  if (run.fault) {
    throw std::runtime_error(run.fault->message);
  }
  records = with_step_places(own, run);
  std::string text;
  for (const Strings& record : records) {
    text += join(record, "\t") + "\n";
  }
  write_file(cached, text);
  return records;
}

std::optional<Finding> check_launch_limits(const CheckContext& context, const Builder& builder,
                                           const gpusim::Card& card) {
  const SampledRun run = run_sampled(context, builder.link_sampled_benchmark(Variant::checked),
                                     {card_setting(card), "FORKJOIN_LIMITS_ONLY=1"});
  return run.fault && is_refused_launch(*run.fault) ? run.fault : std::nullopt;
}

}  // namespace forkjoin
