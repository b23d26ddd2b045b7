#include "backends/gpu/backend.hpp"

#include "backends/gpu/memcheck.hpp"
#include "backends/profilers/gpu/measured_profile.hpp"
#include "backends/profilers/gpu/simulated_profile.hpp"
#include "backends/simulator/backend.hpp"

namespace forkjoin {
namespace {

using SimulatedCheck = std::function<CheckResult(const CheckContext&, const BuildArtifact&)>;

// Beside a GPU, a check that the simulator cannot make is only skipped.
CheckResult ask_simulator(CheckRun& run, const Model& simulator, Check check,
                          const SimulatedCheck& make_check) {
  Programs& programs = run.programs.for_model(simulator);
  const TestPrograms& built = programs.tests(run.context.tests);
  if (const auto obstacle = find_obstacle(run.context.machine, built)) {
    return skipped(check, obstacle->message);
  }
  CheckContext context = programs.context(run.context.tests, run.context.seed);
  context.selection = run.context.selection;
  return make_check(context, built.programs.at(Variant::checked));
}

// It has every fault that the simulator itself finds. The results are the GPU's to judge.
CheckResult check_races_on_simulator(const CheckContext& context, const BuildArtifact& program) {
  const ProgramRun run = run_checked(context, program, ordinary_tests());
  std::vector<Finding> findings = run.transcript.findings;
  if (run.fault && (kind_of(run.fault->verdict) == VerdictKind::not_allowed ||
                    kind_of(run.fault->verdict) == VerdictKind::unsafe)) {
    findings.push_back(*run.fault);
  }
  if (findings.empty() && run.fault) {
    return skipped(Check::races, "on the simulator, " + run.fault->message);
  }
  return concluded(Check::races, findings, findings.empty() ? "none found, on the simulator" : "");
}

}  // namespace

TestPrograms GpuBackend::build_tests(const CheckContext& context, const Builder& builder) const {
  return build_variants(context, builder, {Variant::checked, Variant::optimised});
}

// CUDA maps memory where AddressSanitizer would leave a gap, and does not free all it allocates.
std::string GpuBackend::address_sanitizer_options() const {
  return ":protect_shadow_gap=0:detect_leaks=0";
}

CheckResult GpuBackend::run_tests(CheckRun& run) const {
  CheckResult tests = HostBackend::run_tests(run);
  if (tests.status == Status::passed && !run.context.machine.tools().compute_sanitizer.empty()) {
    if (const BuildArtifact& plain = run.programs.unsanitized_tests(run.context.tests);
        plain.made()) {
      add_memcheck(run.context, plain.file, tests);
    }
  }
  return tests;
}

CheckResult GpuBackend::find_races(CheckRun& run) const {
  return simulator_ ? ask_simulator(run, *simulator_, Check::races, check_races_on_simulator)
                    : skipped(Check::races, "the simulator cannot run this model");
}

CheckResult GpuBackend::run_suite(CheckRun& run, const Suite& suite) const {
  if (!simulator_) {
    return HostBackend::run_suite(run, suite);
  }
  return ask_simulator(run, *simulator_, suite.check,
                       [&](const CheckContext& context, const BuildArtifact& program) {
                         return check_suite(context, program, suite);
                       });
}

Profile GpuBackend::profile(const ProfileRequest& request) const {
  return gpu_profile::profile_on_gpu(request, simulator_ ? &*simulator_ : nullptr);
}

Diagnosis GpuBackend::diagnose(const ProfileRequest& request) const {
  return gpu_profile::diagnose_on_gpu(request, simulator_ ? &*simulator_ : nullptr);
}

Profile StandInBackend::profile(const ProfileRequest& /*request*/) const {
  throw std::runtime_error(gpu_profile::needs_nvcc);
}

Diagnosis StandInBackend::diagnose(const ProfileRequest& /*request*/) const {
  throw std::runtime_error(gpu_profile::needs_nvcc);
}

TestPrograms CompileOnlyBackend::build_tests(const CheckContext& context,
                                             const Builder& builder) const {
  return build_variants(context, builder, {});
}

Profile CompileOnlyBackend::profile(const ProfileRequest& /*request*/) const {
  throw std::runtime_error(why_not_run_);
}

Diagnosis CompileOnlyBackend::diagnose(const ProfileRequest& /*request*/) const {
  throw std::runtime_error(why_not_run_);
}

}  // namespace forkjoin
