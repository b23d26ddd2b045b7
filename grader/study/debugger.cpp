#include "study/debugger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "checks/suites.hpp"
#include "report/activity.hpp"
#include "report/command_name.hpp"
#include "report/layout.hpp"
#include "study/workspace.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "toolchain/mpi_launch.hpp"

namespace forkjoin {
namespace {

// All that is settled before anything is built.
struct DebugPlan {
  const Exercise& exercise;
  fs::path file;
  fs::path folder;
  LastRun run;
  Model model;
  Variant variant = Variant::checked;

  fs::path program() const { return folder / "test"; }
  fs::path commands() const { return folder / "commands.gdb"; }
};

Launch debug_launch(const DebugPlan& plan) {
  const LastRun& run = plan.run;
  const std::string name = run.point.name.empty() ? "*" : run.point.name;
  const std::string suite = suite_of(run.check);
  Launch launch = test_launch(plan.program(),
                              suite.empty() ? "*." + name + ordinary_tests : suite + "." + name);
  const Strings sanitizer = plan.variant == Variant::race ? race_environment(plan.model, true)
                                                          : sanitizer_environment(plan.model);
  for (const std::string& variable : sanitizer) {
    // A report is to stop the program where it is. The search for leaks cannot run under gdb.
    launch.environment.push_back(variable +
                                 (contains(variable, "SAN_OPTIONS=") ? ":abort_on_error=1" : "") +
                                 (variable.starts_with("ASAN") ? ":detect_leaks=0" : ""));
  }
  launch.environment.push_back(fmt::format("FORKJOIN_SEED={}", run.seed));
  launch.environment.push_back(
      fmt::format("FORKJOIN_DEBUG={},{}", run.point.team, run.point.input));
  if (run.point.optimised) {
    launch.environment.emplace_back("FORKJOIN_BUFFERED=1");
  }
  return launch;
}

// Returns the functions that the answer defines for the tests to call.
Strings build_for_debugging(const Machine& machine, const DebugPlan& plan) {
  const Builder builder(machine, plan.model, plan.exercise, decode_text(read_file(plan.file)),
                        false);
  const Variant of_tests = plan.variant == Variant::race ? Variant::race : Variant::checked;
  auto tests = std::async(std::launch::async, &Builder::tests_object, &builder, of_tests);
  const Product object = builder.compile(plan.variant);
  const Product program =
      object.made() ? builder.link_tests(of_tests, object.file, tests.get()) : object;
  if (!program.made()) {
    throw UsageError(fmt::format(
        "{} does not build{}; `{} check {}` says why", display_path(plan.file),
        plan.model.simulated ? " for the simulator" : "", command_name(), plan.exercise.id));
  }
  write_file(plan.program(), read_file(program.file));
  share(plan.program(), true);
  write_file(plan.folder / ".gitignore", "*\n");
  Strings functions;
  for (const Symbol& symbol : object.symbols) {
    if (symbol.kind == 'T' && symbol.name != "main") {
      functions.push_back(symbol.name);
    }
  }
  return functions;
}

// The harness calls the two functions whose names start with forkjoin, and sends SIGURG to a thread
// that it finds deadlocked.
std::string gdb_commands(const DebugPlan& plan, const Launch& launch, const Strings& functions) {
  std::string text =
      "set confirm off\nset pagination off\nset print thread-events off\n"
      "set print inferior-events off\nset debuginfod enabled off\nset startup-with-shell off\n";
  for (const std::string& variable : launch.environment) {
    text += "set environment " + variable + "\n";
  }
  text += "set args " + join({launch.arguments.begin() + 1, launch.arguments.end()}, " ") + "\n";
  for (const fs::path& folder : {plan.exercise.folder(), plan.file.parent_path()}) {
    text += "directory " + shell_line({folder}) + "\n";
  }
  text +=
      "skip -rfunction ^(std|__gnu_cxx|__sanitizer|__asan|__tsan|__ubsan|gpusim)\n"
      "handle SIGURG stop print nopass\n"
      "break forkjoin_found_a_fault\n";
  if (plan.model.simulated) {
    // gdb knows these only under the simulator's names for them.
    text +=
        "macro define threadIdx (*(uint3*)&gpusim_thread_index)\n"
        "macro define blockIdx (*(uint3*)&gpusim_block_index)\n"
        "macro define blockDim (*(uint3*)&gpusim_block_size)\n"
        "macro define gridDim (*(uint3*)&gpusim_grid_size)\n";
  }
  std::string enable_functions;
  int number = 1;
  for (const std::string& function : functions) {
    text += fmt::format("break -qualified {}\ndisable $bpnum\nset $function_{} = $bpnum\n",
                        function, number);
    enable_functions += fmt::format("  enable once $function_{}\n", number++);
  }
  return text + "break forkjoin_reached_the_input\ncommands\n  silent\n" + enable_functions +
         "  continue\nend\n";
}

Strings gdb_command(const DebugPlan& plan, bool from_its_folder) {
  const auto name = [&](const fs::path& file) {
    return from_its_folder ? file.filename().string() : display_path(file);
  };
  return {"gdb", "-q", "-x", name(plan.commands()), "-ex", "run", name(plan.program())};
}

// One rank runs under gdb and gets the keyboard. The others wait for it as they would for any rank.
std::string ranks_script(const Machine& machine, const DebugPlan& plan, const Launch& launch) {
  const int rank = plan.run.point.rank;
  const auto others = [&](int count) {
    return shell_line(Strings{"-n", std::to_string(count), "env", "FORKJOIN_QUIET=1", "./test"} +
                      Strings(launch.arguments.begin() + 1, launch.arguments.end()));
  };
  Strings groups = {"-n 1 " + shell_line(gdb_command(plan, true)) + " \"$@\""};
  if (rank > 0) {
    groups.insert(groups.begin(), others(rank));
  }
  if (rank + 1 < plan.model.ranks) {
    groups.push_back(others(plan.model.ranks - rank - 1));
  }
  // The rank under gdb writes its process id there, so that another can stop it after a fault.
  std::string text =
      "cd \"$(dirname \"$0\")\" || exit\nrm -f rank.pid\nexport FORKJOIN_RANK_FILE=rank.pid\n";
  for (const std::string& variable : launch.environment + open_mpi_settings(false)) {
    text += "export " + shell_line({variable}) + "\n";
  }
  Strings mpirun = mpirun_command(machine.tools(), 0);
  mpirun.resize(mpirun.size() - 2);  // Each group has its own -n.
  return text + fmt::format("exec {} --quiet --bind-to none --stdin {} \\\n  {}\n",
                            shell_line(mpirun), rank, join(groups, " : \\\n  "));
}

std::string briefing_on(const DebugPlan& plan) {
  const TestPoint& point = plan.run.point;
  const std::string& name = plan.exercise.file_name;
  std::string text =
      point.name.empty()
          ? fmt::format(
                "No single test is to blame, so all of them run, with seed {}. gdb "
                "stops at the first call of your code.",
                plan.run.seed)
          : fmt::format("The test \"{}\" runs with seed {}. gdb stops where it calls your code{}.",
                        in_words(point.name), plan.run.seed,
                        point.input > 0 ? " with the input that failed" : "");
  text += " If that is the function's opening line, its arguments are right only after next.";
  std::vector<Fact> tips = {{"next, step", "run one line; step goes into a call"},
                            {"print NAME", "show a variable; info locals shows them all"},
                            {"break " + name + ":LINE", "stop at that line"},
                            {"continue", "go on to a breakpoint, a fault or the end"},
                            {"backtrace, up", "after a fault, find your own line"}};
  if (plan.variant == Variant::optimised) {
    text +=
        " It failed only when fully optimised, so it is built that way, and gdb cannot show "
        "every variable.";
  }
  if (plan.model.ranks > 0) {
    text += fmt::format(" This is rank {} of {}; --rank chooses another. To start again, quit.",
                        point.rank, point.team);
  } else if (plan.model.simulated) {
    text += " Kernels run on the simulator, one thread at a time.";
    tips.push_back({"break LINE if threadIdx.x == 3", "stop one thread of a kernel"});
  } else if (plan.model.concurrent) {
    tips.push_back({"thread apply all backtrace", "show where every thread is"});
  }
  tips.push_back({"quit", "leave gdb"});
  text = wrap(text, 0) + "\n\n";
  for (const Fact& tip : tips) {
    text += fmt::format("  {:<32} {}\n", tip.label, tip.text);
  }
  return text;
}

Variant variant_to_debug(const Model& model, const LastRun& run) {
  if (model.simulated || model.ranks > 0) {
    return Variant::checked;
  }
  if (run.check == Check::races && !model.unavailable.contains(Check::races)) {
    return Variant::race;
  }
  return run.point.optimised ? Variant::optimised : Variant::checked;
}

void settle_ranks(TestPoint& point, const Model& model) {
  if (point.rank < 0 || point.rank >= std::max(model.ranks, 1)) {
    throw UsageError(model.ranks == 0 ? "--rank is for MPI exercises; leave it out"
                                      : fmt::format("--rank goes from 0 to {}", model.ranks - 1));
  }
  if (model.ranks > 0 && point.team == 0) {
    point.team = std::max(2, point.rank + 1);
  } else if (model.ranks > 0 && point.rank >= point.team) {
    throw UsageError(fmt::format("the test failed on {}, so --rank goes up to {}",
                                 count_of(point.team, "rank"), point.team - 1));
  }
}

}  // namespace

DebugSession prepare_debugging(const Machine& machine, const Exercise& exercise,
                               const fs::path& file, const fs::path& workspace, LastRun run) {
  const Model model = resolve_model(exercise.manifest.model, machine, DeviceChoice::simulator);
  if (model.unavailable.contains(Check::tests)) {
    throw UsageError(model.unavailable.at(Check::tests));
  }
  // The name came from a file, and goes into a script.
  std::erase_if(run.point.name, [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '_' && letter != '/';
  });
  settle_ranks(run.point, model);
  const Variant variant = variant_to_debug(model, run);
  const DebugPlan plan{exercise,
                       file,
                       copy_path(workspace, exercise).parent_path() / "build",
                       run,
                       for_debugger(model, variant),
                       variant};
  show_activity(exercise.id + ": building for the debugger ...");
  const Strings functions = build_for_debugging(machine, plan);
  show_activity("");
  const Launch launch = debug_launch(plan);
  write_file(plan.commands(), gdb_commands(plan, launch, functions));
  if (model.ranks == 0) {
    return {gdb_command(plan, false), briefing_on(plan)};
  }
  write_file(plan.folder / "ranks.sh", ranks_script(machine, plan, launch));
  return {{"sh", display_path(plan.folder / "ranks.sh")}, briefing_on(plan)};
}

LastRun run_of_test(const Exercise& exercise, const std::string& name, std::uint64_t seed) {
  Strings names;
  for (const std::string& line : lines_of(read_file(exercise.tests()))) {
    if (!line.starts_with("TEST(") && !line.starts_with("TEST_F(")) {
      continue;
    }
    const std::string_view suite = before(after(line, "("), ",");
    const std::string test(trim(before(after(line, ","), ")")));
    if (name == test || name == in_words(test)) {
      Check check = suite == suite_of(Check::budget) ? Check::budget : Check::tests;
      check = suite == suite_of(Check::parallelism) ? Check::parallelism : check;
      return {.seed = seed, .check = check, .point = {.name = test}};
    }
    names.push_back(test);
  }
  throw UsageError(
      fmt::format("{} has no test '{}'; {}", exercise.id, name, suggestion(name, names)));
}

std::string shell_line(const Strings& arguments) {
  Strings words;
  for (const std::string& word : arguments) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             contains("-_./=:,+", std::string(1, static_cast<char>(letter)));
    });
    words.push_back(is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'");
  }
  return join(words, " ");
}

}  // namespace forkjoin
