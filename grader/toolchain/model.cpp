#include "toolchain/model.hpp"

#include <array>

#include "support/error.hpp"

namespace forkjoin {
namespace {

Model serial(const Machine& machine, DeviceChoice /*device*/) {
  return {.compiler = {machine.tools().compiler, "-fopenmp-simd"},
          .libraries = {machine.tools().harness_host_device}};
}

Model threads(const Machine& machine, DeviceChoice device) {
  Model model = serial(machine, device);
  model.concurrent = true;
  model.timed_on_all_cores = true;
  if (machine.cores().physical < 2) {
    model.unavailable[Check::speed] = "a parallel speed-up needs two cores, and one is usable here";
  }
  return model;
}

// ThreadSanitizer cannot see into an OpenMP runtime, and takes its barriers for races. LLVM's
// libomp runs g++'s code too, and its tool Archer tells the sanitizer about every barrier and lock.
Model openmp(const Machine& machine, DeviceChoice device) {
  const Toolchain& tools = machine.tools();
  Model model = threads(machine, device);
  model.compiler = {tools.compiler, "-fopenmp"};
  model.harness_flags = {"-fopenmp"};
  model.link_flags = {"-fopenmp"};
  model.race_link_flags = {tools.libomp, "-Wl,-rpath," + tools.libomp.parent_path().string()};
  model.race_environment = {"OMP_TOOL_LIBRARIES=" + tools.archer.string(), "KMP_AFFINITY=disabled",
                            "KMP_WARNINGS=off", "OMP_STACKSIZE=16M"};
  model.race_options = ":ignore_noninstrumented_modules=1";
  if (tools.libomp.empty() || tools.archer.empty()) {
    model.unavailable[Check::races] = "needs LLVM's libomp with Archer: install libomp-dev";
  }
  return model;
}

void turn_off_every_check(Model& model, const std::string& reason) {
  for (const std::string& name : check_names()) {
    model.unavailable[check_named(name).value_or(Check::build)] = reason;
  }
}

Model mpi(const Machine& machine, DeviceChoice device) {
  const Toolchain& tools = machine.tools();
  Model model = serial(machine, device);
  model.ranks = 8;
  model.extra_seconds = 5;  // Starting the ranks, and their polling, count too.
  model.harness_flags = {"-DOMPI_SKIP_MPICXX"};
  for (const fs::path& folder : tools.mpi_include_folders) {
    model.harness_flags = model.harness_flags + Strings{"-isystem", folder};
  }
  model.compiler = model.compiler + model.harness_flags;
  model.libraries.push_back(tools.harness_mpi);
  model.checking_libraries = {tools.harness_mpi_calls};
  // The ranks tell each other addresses in the code. MPI's own yields must reach the harness.
  model.link_flags = {"-no-pie", "-Wl,--export-dynamic-symbol=sched_yield"};
  for (const fs::path& library : tools.mpi_libraries) {
    model.link_flags =
        model.link_flags + Strings{library, "-Wl,-rpath," + library.parent_path().string()};
  }
  model.unavailable[Check::parallelism] = "for MPI, a test or the budget shows this";
  model.unavailable[Check::speed] = "MPI is counted and not timed: see `scale`";
  if (tools.mpirun.empty()) {
    turn_off_every_check(model, no_mpi);
  }
  return model;
}

// Ranks that each have a team of threads.
Model hybrid(const Machine& machine, DeviceChoice device) {
  const Model teams = openmp(machine, device);
  Model model = mpi(machine, device);
  model.concurrent = true;
  model.compiler.emplace_back("-fopenmp");
  model.harness_flags = model.harness_flags + teams.harness_flags;
  model.race_link_flags = model.link_flags + teams.race_link_flags;
  model.link_flags = model.link_flags + teams.link_flags;
  model.race_environment = teams.race_environment;
  model.race_options = teams.race_options;
  if (!machine.tools().mpirun.empty()) {
    model.unavailable.erase(Check::parallelism);
  }
  model.unavailable.insert(teams.unavailable.begin(), teams.unavailable.end());
  return model;
}

void require_device(const Machine& machine, DeviceChoice device) {
  if (device == DeviceChoice::gpu && !machine.gpu().present()) {
    throw UsageError("--device gpu: " + machine.gpu().why_absent + "; use --device auto");
  }
}

std::string why_no_gpu(const Machine& machine, DeviceChoice device) {
  return device == DeviceChoice::simulator ? "--device sim" : machine.gpu().why_absent;
}

std::string why_untimed(const Machine& machine, DeviceChoice device) {
  return "timed on a GPU only: " + why_no_gpu(machine, device);
}

// What the simulator and the GPU have in common.
Model cuda_source(const Toolchain& tools) {
  Model model{.extension = ".cu",
              .concurrent = true,
              .host_flag_prefix = "-Xcompiler=",
              .editor_flags = {"-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
                               // Or clang 14 rejects the standard library's headers.
                               "-Xclang", "-fcuda-allow-variadic-functions", "-isystem",
                               tools.simulator_headers, "-include",
                               tools.harness_headers / "forkjoin/editor_cuda.hpp"}};
  if (!tools.nvcc.empty()) {
    model.compiler = {
        tools.nvcc, "-ccbin", tools.compiler, "--extended-lambda", "--expt-relaxed-constexpr",
        "-lineinfo"};
  }
  return model;
}

Model on_simulator(const Toolchain& tools) {
  Model model = cuda_source(tools);
  model.simulated = true;
  model.extra_seconds = 20;  // For a grid that is sized to fill a large GPU.
  model.device_note = "on the GPU simulator";
  model.libraries = {tools.harness_simulated_device, tools.simulator};
  model.link_flags = {"-no-pie"};
  if (!model.compiler.empty()) {
    model.compiler.emplace_back("-arch=sm_90");  // As the simulated device.
  }
  return model;
}

Model on_gpu(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  Model model = cuda_source(tools);
  model.on_gpu = true;
  model.extra_seconds = 20;  // Starting CUDA can take that long.
  model.device_note = "on " + machine.gpu().name;
  model.compiler.push_back("-arch=" + machine.gpu().architecture);
  model.libraries = {tools.harness_cuda_device};
  model.link_flags = {tools.cuda_runtime, "-ldl", "-lrt"};
  for (const char* call :
       {"cudaMalloc", "cudaMallocAsync", "cudaMallocManaged", "cudaMallocHost",
        "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority", "cudaStreamDestroy"}) {
    model.link_flags.push_back(std::string("-Wl,--wrap=") + call);
  }
  return model;
}

Model cuda(const Machine& machine, DeviceChoice device) {
  Model simulator = on_simulator(machine.tools());
  if (!uses_gpu(machine, device)) {
    simulator.unavailable[Check::speed] = why_untimed(machine, device);
    return simulator;
  }
  Model model = on_gpu(machine);
  simulator.compiler.clear();
  model.simulator = std::make_shared<const Model>(std::move(simulator));
  return model;
}

Model thrust(const Machine& machine, DeviceChoice device) {
  const Toolchain& tools = machine.tools();
  const Strings on_host = thrust_on_host_flags(tools);
  Model model = uses_gpu(machine, device) ? on_gpu(machine) : openmp(machine, device);
  model.editor_flags = on_host + Strings{"-fopenmp"};
  // Thrust binds references to null pointers to pick an overload. A real access still crashes.
  model.sanitizer_exceptions = {"-fno-sanitize=null"};
  // For parallel_calls_by().
  model.link_flags.emplace_back(
      model.on_gpu ? "-Wl,--wrap=__cudaPushCallConfiguration,--wrap=cudaLaunchKernelExC"
                   : "-Wl,--wrap=GOMP_parallel");
  if (model.on_gpu) {
    model.unavailable[Check::races] = "Thrust is checked for races on OpenMP only: --device sim";
    return model;
  }
  model.extension = ".cu";
  model.device_note = "on OpenMP, with no GPU, so device pointers used on the host go unnoticed";
  model.compiler = model.compiler + on_host;
  model.unavailable[Check::speed] = why_untimed(machine, device);
  if (tools.thrust.empty()) {
    turn_off_every_check(model, no_thrust);
  }
  return model;
}

// NVIDIA's libraries run on no simulator. Without a GPU, the answer is only compiled.
Model cuda_libraries(const Machine& machine, DeviceChoice device) {
  const Toolchain& tools = machine.tools();
  Model model = uses_gpu(machine, device) ? on_gpu(machine) : cuda_source(tools);
  model.concurrent = false;
  const fs::path folder = tools.cuda_runtime.parent_path();
  const auto has = [&](const std::string& name) {
    return !folder.empty() && fs::exists(folder / ("lib" + name + ".so"));
  };
  if (!has("cublas") || !has("cusolver")) {
    turn_off_every_check(model,
                         "needs an NVIDIA GPU, and the CUDA Toolkit with cuBLAS and cuSOLVER");
    return model;
  }
  model.editor_flags = {"-x",
                        "cuda",
                        "--cuda-host-only",
                        "-nocudalib",
                        "-Wno-unknown-cuda-version",
                        "--cuda-path=" + tools.cuda_folder.string()};
  if (!model.on_gpu) {
    model.unavailable[Check::speed] = why_untimed(machine, device);
    model.unavailable[Check::tests] =
        "NVIDIA's libraries need a GPU: " + why_no_gpu(machine, device);
    return model;
  }
  // Each takes long to load, so only those that the answer calls are kept.
  Strings flags = {"-L" + folder.string(), "-Wl,-rpath," + folder.string(),
                   "-Wl,--push-state,--as-needed"};
  for (const std::string& name : cuda_library_names()) {
    if (has(name)) {
      flags.push_back("-l" + name);
    }
  }
  model.link_flags = flags + Strings{"-Wl,--pop-state"} + model.link_flags;
  return model;
}

struct NamedModel {
  const char* name;
  Model (*resolve)(const Machine&, DeviceChoice);
};

constexpr std::array<NamedModel, 8> models = {{{"serial", serial},
                                               {"threads", threads},
                                               {"openmp", openmp},
                                               {"mpi", mpi},
                                               {"hybrid", hybrid},
                                               {"thrust", thrust},
                                               {"cuda", cuda},
                                               {"cuda-libraries", cuda_libraries}}};

}  // namespace

bool applies(Check check, const Model& model, const Manifest& manifest) {
  return check <= Check::tests || manifest.has(check) ||
         (check == Check::races && model.concurrent);
}

bool can_run(Check check, const Model& model, const Manifest& manifest) {
  return applies(check, model, manifest) && !model.unavailable.contains(check);
}

Model stand_alone_model(const Machine& machine, const Paths& folders) {
  Model model = on_simulator(machine.tools());
  model.own_isolation = Isolation();
  model.extra_seconds = 0;
  for (const fs::path& folder : folders) {
    model.simulator_flags.push_back("-I" + folder.string());
  }
  model.compiler = model.compiler.empty() ? Strings() : model.compiler + model.simulator_flags;
  model.libraries = {machine.tools().harness_simulated_main, machine.tools().simulator};
  return model;
}

Strings thrust_on_host_flags(const Toolchain& tools) {
  return {"-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP",
          "-D__host__=",
          "-D__device__=",
          "-idirafter",
          tools.thrust,
          "-x",
          "c++"};
}

Strings cuda_library_names() {
  return {"cublas", "cusolver", "cusparse", "curand"};
}

bool uses_gpu(const Machine& machine, DeviceChoice device) {
  require_device(machine, device);
  return device != DeviceChoice::simulator && machine.gpu().present();
}

bool uses_mpi(const Manifest& manifest) {
  return manifest.model == "mpi" || manifest.model == "hybrid";
}

Strings model_names() {
  Strings names;
  for (const NamedModel& model : models) {
    names.emplace_back(model.name);
  }
  return names;
}

Model resolve_model(const std::string& name, const Machine& machine, DeviceChoice device) {
  require_device(machine, device);
  for (const NamedModel& model : models) {
    if (name == model.name) {
      return model.resolve(machine, device);
    }
  }
  throw UsageError("unknown model '" + name + "'; " + suggestion(name, model_names()));
}

}  // namespace forkjoin
