// The harness finds the faults: see docs/offloading.md. The race check is a run of its own, so that
// a race does not hide what the tests find, nor the other way round. Its build differs from the
// checked one only in the answer's directives.
#include "backends/offload/model.hpp"

#include <fmt/format.h>

#include <future>

#include "backends/host/models.hpp"
#include "backends/offload/compiler.hpp"
#include "backends/offload/directives.hpp"
#include "checks/backend.hpp"
#include "checks/diagnostics.hpp"
#include "checks/test_list.hpp"
#include "checks/tool_faults.hpp"
#include "profile/profile.hpp"

namespace forkjoin {
namespace {

Model openmp_without_offloading(const Machine& machine) {
  Model model = serial_model(machine, DeviceChoice::automatic);
  model.build.flags = {"-fopenmp", "-foffload=disable"};
  model.editor_flags = {"-fopenmp"};
  model.concurrent = true;
  return model;
}

// An old clang rejects parts of C++20 and of OpenMP 5, so its word alone is not enough.
std::optional<Finding> find_limit_of_clang(const CheckContext& context, const Outcome& outcome,
                                           const Llvm& llvm) {
  const Model with_gcc = openmp_without_offloading(context.machine);
  const Builder builder(context.machine, with_gcc.build, context.exercise, context.answer);
  if (!builder.compile(Variant::optimised).made()) {
    return std::nullopt;
  }
  Finding finding = explain_build(outcome, context.exercise, context.answer).findings.at(0);
  finding.verdict = Verdict::inconclusive;
  finding.cause = Cause::unsupported_feature;
  finding.message = fmt::format("g++ accepts this file, but clang {} does not: {}", llvm.version,
                                finding.message);
  finding.advice = finding.places.empty()
                       ? "Your code may be right. Another version of clang may build it."
                       : "Only clang can offload it here. Write that part in another way.";
  return finding;
}

// For what the sanitizer and libomptarget report in their own terms.
CheckResult explain_offloading_faults(CheckResult result) {
  if (result.status != Status::failed) {
    return result;
  }
  Finding& worst = result.findings.at(0);
  if (worst.verdict == Verdict::memory_error && contains(result.log, "use-after-poison")) {
    worst.message = "the host uses the device's memory";
    worst.advice =
        "A device pointer is valid only inside a `target` region. Copy the data to the host first.";
    result.summary = worst.message;
  }
  const std::string log = lower_case(result.log);
  if (worst.verdict == Verdict::crash && contains(log, "omptarget fatal error")) {
    const std::string_view reason = before(after(log, "omptarget "), "\n");
    CheckResult failure =
        concluded(result.check, {tool_fault("libomptarget stopped with " + excerpt(reason, 200))});
    failure.log = result.log;
    return failure;
  }
  return result;
}

class OffloadBackend final : public Backend {
 public:
  explicit OffloadBackend(Llvm llvm) : llvm_(std::move(llvm)) {}

  BackendTraits traits() const override { return {.runs_benchmarks = false}; }

  TestPrograms build_tests(const CheckContext& context, const Builder& builder) const override {
    auto for_races = std::async(std::launch::async, [&] {
      return builder.link_tests(Variant::race, {context.tests, Variant::checked});
    });
    TestPrograms built = build_variants(context, builder, {Variant::checked, Variant::optimised});
    const BuildArtifact race_program = for_races.get();
    built.programs[Variant::race] =
        race_program.made() ? race_program : built.programs.at(Variant::checked);
    const Exercise& exercise = context.exercise;
    const BuildArtifact& object = built.objects.at(Variant::optimised);
    if (context.answer.translation_units.size() + given_sources(exercise).size() != 1 ||
        exercise.manifest.program) {
      built.unsupported_feature = {
          .verdict = Verdict::inconclusive,
          .message = "the grader can offload only functions that are in one source file",
          .advice = "Move your other code into that file, or into headers.",
          .cause = Cause::unsupported_feature};
    } else if (const auto loop = find_loop_directive(context.answer)) {
      built.unsupported_feature = {
          .verdict = Verdict::inconclusive,
          .message = "the grader cannot follow the `loop` directive",
          .places = {*loop},
          .advice = "Your code may be right. Write `distribute parallel for` instead.",
          .cause = Cause::unsupported_feature};
    } else if (!object.made() && object.outcome.ending == Ending::exited) {
      built.unsupported_feature = find_limit_of_clang(context, object.outcome, llvm_);
    }
    if (built.unsupported_feature) {
      built.outcome = {.ending = Ending::exited};
    }
    return built;
  }

  int prepare(Command& command, const CheckContext& /*context*/,
              const Launch& /*launch*/) const override {
    command.readable.push_back(llvm_.folder);
    return 1;
  }

  // libomptarget does not free all that it allocates. The harness finds leaks on the device.
  std::string address_sanitizer_options() const override { return ":detect_leaks=0"; }

  CheckResult run_tests(CheckRun& run) const override {
    const TestPrograms& built = run.built();
    if (built.unsupported_feature) {
      return concluded(Check::tests, {*built.unsupported_feature});
    }
    return explain_offloading_faults(test_checked_and_optimised(
        run.context, built.programs.at(Variant::checked), built.programs.at(Variant::optimised)));
  }

  CheckResult find_races(CheckRun& run) const override {
    if (run.built().unsupported_feature) {
      return skipped(Check::races, "the tests could not run");
    }
    const BuildArtifact& program = run.built().programs.at(Variant::race);
    Launch launch =
        restrict_to_selection(test_launch(program.file, ordinary_tests()), run.context.selection);
    launch.environment = launch.environment + sanitizer_environment(run.context.model) +
                         Strings{"FORKJOIN_DEVICE_RACES=1"};
    const std::optional<Finding> fault = run_program(run.context, launch).fault;
    if (!fault) {
      return concluded(Check::races, {}, "none found");
    }
    if (fault->verdict == Verdict::race) {
      return concluded(Check::races, {*fault});
    }
    if (run.first.get().status == Status::failed) {
      return skipped(Check::races, "none seen, but the same fault ended this run",
                     SkipReason::blocked);
    }
    if (run.first.get().status == Status::skipped) {
      return skipped(Check::races, "the tests did not run to their end");
    }
    return inconclusive(Check::races, "its run ended early: " + fault->message);
  }

  Profile profile(const ProfileRequest& /*request*/) const override {
    throw std::runtime_error(
        "the device is emulated here, so its times would say nothing about a GPU. `check` counts "
        "the bytes that are copied in each direction, and names the directive that copies the "
        "most");
  }

  Variant variant_to_debug(const Model& /*model*/, Check /*failed*/,
                           const TestPoint& point) const override {
    return point.optimised ? Variant::optimised : Variant::checked;
  }

  DebugNotes debug_notes(const Model& /*model*/, const TestPoint& /*point*/) const override {
    return {.briefing =
                " Kernels run one thread at a time. To stop in one, put a breakpoint on a line of "
                "its loop. Pointers hold the device's addresses there."};
  }

 private:
  Llvm llvm_;
};

}  // namespace

Model offload_model(const Machine& machine, DeviceChoice /*device*/) {
  Model model = openmp_without_offloading(machine);
  const std::optional<Llvm> llvm = find_offloading_llvm();
  if (!llvm) {
    // g++ would run the kernels in the host's memory, where a missing `map` does no harm.
    model.turn_off_every_check(std::string("needs clang's offloading: ") + offloading_fix);
    model.unavailable.erase(Check::build);
    model.unavailable.erase(Check::rules);
    return model;
  }
  const Toolchain& tools = machine.tools();
  model.backend = std::make_shared<OffloadBackend>(*llvm);
  model.device_note = fmt::format("on a device that LLVM {} emulates", llvm->version);
  model.unavailable[Check::speed] = "an emulated device is not timed";
  model.build.compiler = make_offload_compiler(tools, *llvm);
  model.build.flags = {"-fopenmp"};
  model.build.race_source_changes = share_scalars_of_kernels;
  model.build.readable = {llvm->folder};
  model.build.libraries.push_back(tools.harness_core.parent_path() / "libharness-offload.a");
  // Only the image and weak calls refer to the harness, so each file that they need is named.
  model.build.link_flags = offloading_link_flags(*llvm) + Strings{"-rdynamic", "-ldl"};
  for (const std::string& function :
       words_of("forkjoin_offload_start forkjoin_host_tgt_target_kernel "
                "forkjoin_host_sanitizer_cov_trace_pc forkjoin_device_tsan_init "
                "forkjoin_device_kmpc_barrier forkjoin_device_kmpc_for_static_fini")) {
    model.build.link_flags.push_back("-Wl,--undefined=" + function);
  }
  return model;
}

}  // namespace forkjoin
