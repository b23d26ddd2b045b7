// The command `doctor`: what this machine can check, and how to get the rest.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "assignment/workbook.hpp"
#include "backends/cluster/simgrid.hpp"
#include "backends/host/openmp.hpp"
#include "backends/host/probes.hpp"
#include "backends/simulator/openblas.hpp"
#include "backends/simulator/simulation.hpp"
#include "cli/commands.hpp"
#include "intake/archive.hpp"
#include "report/command_name.hpp"
#include "report/json.hpp"
#include "report/layout.hpp"
#include "report/style.hpp"
#include "sandbox/isolation.hpp"
#include "similarity/sim.hpp"
#include "toolchain/llvm.hpp"

namespace forkjoin {
namespace {

struct Capability {
  std::string name;
  bool available = false;
  std::string detail;  // What was found.
  std::string turns_off;
  std::string fix;
};

Capability examine_nvcc(const Toolchain& tools) {
  std::string detail = fmt::format("nvcc {} in {}", tools.nvcc_version, tools.cuda_folder.string());
  if (!tools.nvcc_host_compiler.empty()) {
    detail += ", with " + tools.nvcc_host_compiler.string();
  }
  if (tools.gpu_probe.empty()) {
    detail += "; for the simulator only";
  }
  Strings reasons = {tools.nvcc_problem, why_nvcc_was_not_fetched(usual_nvcc_places().own)};
  std::erase(reasons, "");
  return {"cuda-toolkit", !tools.nvcc.empty(), detail,
          fmt::format("compiling CUDA with nvcc, which catches a missing __device__ ({})",
                      reasons.empty() ? "nvcc is not installed" : join(reasons, "; ")),
          fmt::format("run `{} doctor --get-nvcc`, which needs no root", command_name())};
}

std::vector<Capability> examine(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  const Isolation& isolation = machine.isolation();
  const std::size_t cores = machine.cores().physical;
  const std::string sanitizer_fix =
      "run `sudo sysctl vm.mmap_rnd_bits=28` on the host, and lift any `ulimit -v`; give Docker "
      "`--security-opt seccomp=unconfined`";
  const std::optional<std::string> simulator = simulator_problem(machine);
  const std::optional<Simgrid> simgrid = find_simgrid();
  const std::optional<Llvm> llvm = find_offloading_llvm();
  const fs::path sim = similarity::find_sim();
  return {
      {"compiler", true, "g++ " + tools.compiler_version, "", ""},
      {"cores", cores >= 2, fmt::format("{} usable, {}", cores, processor_name()),
       "timing of parallel exercises", "give this machine or container a second core"},
      {"memory-checks", sanitizer_starts(machine, "address,undefined"),
       "AddressSanitizer, UndefinedBehaviorSanitizer", "all tests", sanitizer_fix},
      {"race-checks", sanitizer_starts(machine, "thread"), "ThreadSanitizer", "the race check",
       sanitizer_fix},
      {"openmp-races", archer_starts(machine), tools.archer,
       "the race check of OpenMP and Thrust exercises", archer_fix},
      {"offloading", llvm.has_value(),
       "clang and libomptarget in " + llvm.value_or(Llvm()).folder.string(),
       "exercises and examples with OpenMP's `target`", offloading_fix},
      {"mpi", !tools.mpirun.empty(), "Open MPI " + tools.mpi_version, "MPI exercises and examples",
       "install openmpi-bin and libopenmpi-dev"},
      {"mpi-types", !tools.libdw.empty(), tools.libdw,
       "the check that an MPI datatype describes its buffer", "install libdw-dev"},
      {"cluster-simulator", simgrid.has_value(), "SimGrid " + simgrid.value_or(Simgrid()).version,
       "simulated times on 256 ranks",
       "install libsimgrid-dev; the first check that needs it offers to"},
      {"thrust", !tools.thrust.empty(), tools.thrust, "Thrust exercises", "install libthrust-dev"},
      {"gpu-simulator", !simulator, "runs CUDA on the CPU; its own test passes",
       fmt::format("CUDA without a GPU, and its race check and budgets ({})",
                   simulator.value_or("")),
       "set CXX to g++ 12 or 13, and report this"},
      examine_nvcc(tools),
      {"gpu-libraries", has_openblas(), "OpenBLAS, for cuBLAS and cuSOLVER on the simulator",
       "cuBLAS and cuSOLVER without a GPU", "install libopenblas-dev"},
      {"gpu", machine.gpu().present(), machine.gpu().name,
       fmt::format("timing CUDA and Thrust exercises ({})", machine.gpu().why_absent),
       "use a machine with an NVIDIA GPU, its driver and the CUDA Toolkit"},
      {"gpu-sanitizer", !tools.compute_sanitizer.empty(), tools.compute_sanitizer,
       "a check of every access on a real GPU", "install the CUDA Toolkit's compute-sanitizer"},
      {"cache-simulator", !find_program("valgrind").empty(), "Valgrind",
       "simulated cache and branch misses in `profile`", "install valgrind"},
      {"archives", reads_archives(), "libarchive", "zips in `grade` and `gradescope`",
       "install libarchive-dev"},
      {"deflate64", !find_program("unzip").empty(), "unzip",
       "zips that Windows compressed with Deflate64, in `grade`", "install unzip"},
      {"workbooks", reads_workbooks(), "xlsx2csv", "rosters in .xlsx files", "install xlsx2csv"},
      {"similarity", !sim.empty(), "SIM, " + sim.string(),
       "the search for similar answers in `grade`", "install similarity-tester"},
      {"landlock", isolation.landlock, "graded code opens only the toolchain and its inputs",
       "the limit on which files graded code can open", "use Linux 5.13 or later with Landlock on"},
      {"seccomp", isolation.seccomp, "graded code has no sockets and signals nobody",
       "the ban on sockets and signals", "install libseccomp-dev"},
      {"namespaces", isolation.namespaces, "graded code gets an empty network",
       "a second layer of network isolation, which is the only one for MPI exercises",
       "nothing is needed for your own code; containers usually forbid them"},
  };
}

void print_as_json(const Machine& machine, const std::vector<Capability>& capabilities) {
  Json list = Json::array();
  for (const Capability& entry : capabilities) {
    list.push_back({{"name", entry.name}, {"available", entry.available}});
    if (entry.available) {
      list.back()["detail"] = entry.detail;
    } else {
      list.back()["turns_off"] = entry.turns_off;
      list.back()["fix"] = entry.fix;
    }
  }
  fmt::print("{}", to_text({{"schema", json_schema},
                            {"version", machine.tools().version},
                            {"cores", machine.cores().physical},
                            {"isolation", layer_names(machine.isolation())},
                            {"capabilities", list}}));
}

}  // namespace

int doctor(Context& context, const DoctorArguments& arguments) {
  forget_nvcc_trials(context.machine());
  context.prepare_nvcc(arguments.get_nvcc ? NvccConsent::required : NvccConsent::forbidden);
  const Machine& machine = context.machine();
  const std::vector<Capability> capabilities = examine(machine);
  if (arguments.json) {
    print_as_json(machine, capabilities);
    return 0;
  }
  const Style style = style_for_output();
  fmt::print("Forkjoin {}\n\n", machine.tools().version);
  for (const Capability& entry : capabilities) {
    const std::string text =
        entry.available
            ? entry.detail
            : fmt::format("not available, so this is off: {}\nfix: {}", entry.turns_off, entry.fix);
    fmt::print("  {} {:<14} {}\n", entry.available ? style.good("✓") : style.doubtful("-"),
               entry.name, wrap(text, 19));
  }
  const Strings layers = layer_names(machine.isolation());
  fmt::print("\nIsolation in force: {}\n", layers.empty() ? "none" : join(layers, ", "));
  return 0;
}

}  // namespace forkjoin
