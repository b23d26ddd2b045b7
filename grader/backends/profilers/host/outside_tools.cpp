#include "backends/profilers/host/outside_tools.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "profile/cpu/tool_output.hpp"
#include "sandbox/process.hpp"

namespace forkjoin::cpu {
namespace {

constexpr double simulated_seconds = 1;

#if defined(__x86_64__)
constexpr bool is_x86_64 = true;
#else
constexpr bool is_x86_64 = false;
#endif

// Callgrind has two levels. The second stands for the L2 cache, since its misses are the traffic
// that leaves a core.
Strings callgrind_command(const fs::path& valgrind) {
  const auto l2_bytes =
      static_cast<unsigned long>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10));
  return Strings{valgrind, fmt::format("--LL={},16,64", std::bit_floor(l2_bytes))} +
         words_of(
             "--tool=callgrind --instr-atstart=no --cache-sim=yes --branch-sim=yes "
             "--I1=32768,8,64 --D1=32768,8,64 --dump-instr=yes --dump-line=no --compress-pos=no "
             "--compress-strings=no --callgrind-out-file=callgrind.out --vgdb=no --fair-sched=try "
             "--quiet");
}

// Valgrind lacks AVX-512, and takes a hundred times as long for an FMA as for its two parts.
Strings flags_for_valgrind() {
  Strings flags = {"-mno-avx512f", "-mno-gfni", "-mno-avxvnni", "-ffp-contract=off"};
  for (const char* type : {"ps", "pd", "ps256", "pd256"}) {
    flags.push_back(fmt::format("-D__builtin_ia32_vfmadd{}(a,b,c)=((a)*(b)+(c))", type));
    flags.push_back(fmt::format("-D__builtin_ia32_vfnmadd{}(a,b,c)=((c)-(a)*(b))", type));
  }
  return flags;
}

Simulation run_callgrind(const CheckContext& context, const Workload& workload,
                         const fs::path& valgrind) {
  BuildSettings settings = context.model.build;
  settings.flags = settings.flags + flags_for_valgrind();
  const Builder builder(context.machine, settings, context.exercise, context.answer);
  const fs::path program = link_with_profiler(context, builder, workload);
  const TemporaryFolder folder;
  const RunOptions options{.settings = {.mode = ProfilerMode::simulate,
                                        .period = 0.05,
                                        .deadline = simulated_seconds,
                                        .most_calls = 1},
                           .threads = 1,
                           .time_limit = 6,
                           .emulator = callgrind_command(valgrind),
                           .folder = folder.path()};
  const Recording recording = record_run(context, workload, program, options).recording;
  CallgrindCounts counts =
      read_callgrind(read_program_output(folder.path() / "callgrind.out"), "/program");

  Simulation simulation{{simulated_miss_figures(counts.totals)},
                        line_bytes * (counts.totals["DLmr"] + counts.totals["DLmw"]),
                        0,
                        recording.header.is_cut_short == 0};
  const ProgramCode code = disassemble(context.machine, program);
  for (const auto& [place, executions] : counts.executions) {
    const Instruction* instruction = code.instruction(place);
    simulation.flops += instruction == nullptr ? 0 : executions * instruction->flops;
  }
  simulation.notes = {
      fmt::format("Valgrind simulated {} of a build without AVX-512 or FMAs, from empty caches and "
                  "with no prefetcher.",
                  simulation.is_whole_call ? "one call" : "the start of one call")};
  return simulation;
}

// The default one of a distribution is often too old to know the processor.
fs::path newest_llvm_mca() {
  for (int version = 30; version >= 14; --version) {
    if (fs::path found = find_program(fmt::format("llvm-mca-{}", version)); !found.empty()) {
      return found;
    }
  }
  return find_program("llvm-mca");
}

}  // namespace

Simulation simulate_call(const CheckContext& context, const Workload& workload) {
  const fs::path valgrind = find_program("valgrind");
  if (!is_x86_64 || valgrind.empty()) {
    return {
        {.notes = {is_x86_64
                       ? "Cache and branch misses are missing: install valgrind to simulate them."
                       : "Cache and branch misses are simulated only on x86-64."}}};
  }
  try {
    return run_callgrind(context, workload, valgrind);
  } catch (const std::runtime_error& error) {
    const bool needs_avx512 = std::ranges::any_of(context.answer.files, [](const SourceFile& file) {
      return contains(file.text, "_mm512_") || contains(file.text, "__mmask");
    });
    return {{.notes = {fmt::format(
                 "Cache and branch misses are missing: {}.",
                 needs_avx512 ? "Valgrind cannot run AVX-512"
                              : fmt::format("under Valgrind, {}", before(error.what(), "\n")))}}};
  }
}

ToolFindings read_counters(const CheckContext& context, const Workload& workload,
                           const fs::path& program) {
  const fs::path perf = find_program("perf");
  if (perf.empty()) {
    return {};
  }
  const TemporaryFolder folder;
  const Strings command = {
      perf,  "stat",
      "-x,", "--all-user",
      "-o",  "counts.csv",
      "-e",  "cycles,instructions,branches,branch-misses,L1-dcache-loads,L1-dcache-load-misses"};
  const auto counts = [&] {
    return read_perf_stat(read_program_output(folder.path() / "counts.csv"));
  };
  // The trial has nothing of the student's in it, and so may make the calls that perf needs.
  Command trial = context.machine.tool(command + Strings{"true"}, folder.path());
  trial.isolation = {.drop_root = trial.isolation.drop_root};
  if (!run(trial).succeeded() || !counts().contains("branch-misses")) {
    return {};
  }
  for (const char* name : {counters_control_name, counters_reply_name}) {
    require(mkfifo((folder.path() / name).c_str(), 0) == 0, "make a pipe for perf");
    fs::permissions(folder.path() / name, static_cast<fs::perms>(0666));
  }
  const RunOptions options{
      .settings = {.mode = ProfilerMode::count, .seconds = 0.2, .most_calls = 100},
      .starter = command + Strings{"--delay=-1",
                                   fmt::format("--control=fifo:{},{}", counters_control_name,
                                               counters_reply_name),
                                   "--"},
      .folder = folder.path()};
  try {
    record_run(context, workload, program, options);
  } catch (const std::runtime_error&) {
    return {};
  }
  return {measured_miss_figures(counts())};
}

ToolFindings predict_loop(const Machine& machine, const std::string& assembly) {
  const fs::path tool = newest_llvm_mca();
  if (tool.empty()) {
    return {.notes = {"The hot loop's predicted cycles are missing: install llvm for llvm-mca."}};
  }
  const TemporaryFolder folder;
  write_shared(folder.path(), "loop.s", assembly);
  for (const std::string processor : {"native", "skylake-avx512"}) {
    const Outcome outcome = run(
        machine.tool({tool, "-mcpu=" + processor, "--all-views=false", "--summary-view", "loop.s"},
                     folder.path()));
    if (const std::optional<LoopPrediction> loop = read_llvm_mca(outcome.output)) {
      return {{{"loop_cycles", "cycles of an iteration, with no misses", loop->cycles, "",
                Origin::estimated},
               {"loop_fewest_cycles", "the same, if no instruction waited for another",
                loop->fewest_cycles, "", Origin::estimated}},
              {fmt::format("llvm-mca estimated the hot loop's cycles, for {}.",
                           processor == "native"
                               ? "this processor"
                               : "Intel's Skylake, since it does not know this processor")}};
    }
  }
  return {
      .notes = {
          "The hot loop's predicted cycles are missing: llvm-mca does not know its instructions."}};
}

}  // namespace forkjoin::cpu
