#include "toolchain/builder.hpp"

#include <fmt/format.h>
#include <semaphore.h>

#include "sandbox/process.hpp"
#include "support/gzip.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/intrinsics.hpp"
#include "toolchain/parts.hpp"
#include "toolchain/simulator.hpp"

namespace forkjoin {
namespace {

constexpr const char* intrinsic_checks = "intrinsic-checks.h";

// Holds one of the process's slots, of which there is one for each core: compilers are hungry for
// memory, and more of them than cores finish no sooner.
class CompilerSlot {
 public:
  explicit CompilerSlot(const Machine& machine) : slots_(shared_slots(machine)) {
    while (sem_wait(slots_) != 0) {
    }
  }
  CompilerSlot(const CompilerSlot&) = delete;
  CompilerSlot& operator=(const CompilerSlot&) = delete;
  ~CompilerSlot() { sem_post(slots_); }

 private:
  static sem_t* shared_slots(const Machine& machine) {
    static sem_t slots;
    static std::once_flag created;
    std::call_once(created, sem_init, &slots, 0, machine.cores().numbers.size());
    return &slots;
  }

  sem_t* slots_;
};

fs::path compile_trusted(const Machine& machine, const Strings& command, const fs::path& source) {
  const CompilerSlot slot(machine);
  return cached_object(machine, command, source);
}

}  // namespace

void share(const fs::path& path, bool executable) {
  fs::permissions(path, static_cast<fs::perms>(executable ? 0755 : 0644));
}

Builder::Builder(const Machine& machine, const Model& model, const Exercise& exercise,
                 std::string source, bool strict)
    : machine_(machine),
      model_(model),
      exercise_(exercise),
      source_(std::move(source)),
      strict_(strict) {
  // Others may pass through, but the names inside cannot be listed or guessed.
  fs::permissions(scratch_.path(), static_cast<fs::perms>(0711));
}

fs::path Builder::new_folder() const {
  fs::path folder = scratch_.path() / random_name();
  fs::create_directory(folder);
  share(folder, true);
  return folder;
}

fs::path Builder::stage_source() const {
  fs::path folder = new_folder();
  if (const auto text = try_read_file(exercise_.header())) {
    write_file(folder / exercise_.header().filename(), *text);
    share(folder / exercise_.header().filename(), false);
  }
  write_file(folder / exercise_.file_name, source_);
  share(folder / exercise_.file_name, false);
  return folder;
}

Outcome Builder::run_tool(const Strings& arguments, const fs::path& folder) const {
  const CompilerSlot slot(machine_);
  Command command = machine_.tool(arguments, folder);
  command.isolation = model_.own_isolation.value_or(command.isolation);
  command.readable.insert(command.readable.end(), model_.readable.begin(), model_.readable.end());
  command.limits.seconds = model_.extension == ".cu" ? 120 : 20;
  Outcome outcome = run(command);
  const bool disk_is_full = !outcome.succeeded() && fs::space(folder).available < 32 * megabyte;
  if (outcome.ending == Ending::not_started || outcome.ending == Ending::starved || disk_is_full) {
    throw std::runtime_error("this machine could not run " + arguments[0] + ": " +
                             outcome.errors.substr(0, 1000));
  }
  return outcome;
}

Product Builder::preprocess() const {
  const fs::path folder = stage_source();
  if (model_.simulated) {
    const auto run_here = [&](const Strings& arguments) { return run_tool(arguments, folder); };
    return preprocess_for_simulator(machine_.tools(), model_,
                                    {folder, exercise_.file_name, run_here});
  }
  // Of all that -Wpedantic reports, the rules need one thing: line markers written by hand.
  const Strings command =
      answer_compile_command(model_, Variant::optimised, false) +
      Strings{model_.host_flag_prefix + "-Wpedantic", "-E", exercise_.file_name, "-o", "answer.ii"};
  return {.outcome = run_tool(command, folder), .file = folder / "answer.ii"};
}

Product Builder::compile(Variant variant) const {
  const fs::path folder = stage_source();
  const auto run_here = [&](const Strings& arguments) { return run_tool(arguments, folder); };
  const bool simulated = model_.simulated && variant == Variant::checked;
  Product object{.file = folder / "answer.o"};
  if (simulated) {
    object = compile_for_simulator(machine_.tools(), model_,
                                   {folder, exercise_.file_name, run_here}, strict_);
  } else {
    Strings command = answer_compile_command(model_, variant, strict_);
    if (variant != Variant::optimised && model_.host_flag_prefix.empty()) {
      write_file(folder / intrinsic_checks, intrinsic_checks_header());
      share(folder / intrinsic_checks, false);
      command = command + Strings{"-include", intrinsic_checks};
    }
    object.outcome = run_here(command + Strings{"-c", exercise_.file_name, "-o", "answer.o"});
  }
  if (object.made()) {
    hide_symbols(object, variant);
  }
  return object;
}

std::string Builder::optimisation_record() const {
  const fs::path folder = stage_source();
  run_tool(answer_compile_command(model_, Variant::optimised, false) +
               Strings{"-fsave-optimization-record", "-S", exercise_.file_name, "-o", "answer.s"},
           folder);
  for (const fs::path& file : entries_of(folder)) {
    if (file.extension() == ".gz") {
      // More would keep the student waiting.
      return try_read_gzip_file(file, 32 * megabyte).value_or("");
    }
  }
  return "";
}

void Builder::hide_symbols(Product& object, Variant variant) const {
  const bool simulated = model_.simulated && variant == Variant::checked;
  const Toolchain& tools = machine_.tools();
  const fs::path folder = object.file.parent_path();
  Outcome step = run_tool({tools.nm, "--portability", "answer.o"}, folder);
  object.symbols = parse_symbols(step.output);
  Strings hidden = symbols_to_hide(object.symbols, try_read_file(exercise_.header()).value_or(""));
  Strings changes = simulated ? simulator_symbol_changes(object.symbols, hidden) : Strings();
  if (!hidden.empty()) {
    write_file(folder / "hidden.txt", join(hidden, "\n") + "\n");
    share(folder / "hidden.txt", false);
    changes.emplace_back("--localize-symbols=hidden.txt");
  }
  if (runs_on_libomp(model_, variant)) {  // See harness/libomp/memory.cpp.
    for (const std::string& name : words_of("memcpy memmove memset")) {
      changes.push_back(fmt::format("--redefine-sym={0}=__forkjoin_{0}", name));
    }
  }
  // Or the answer's code would run before the harness has taken the result channel.
  changes.emplace_back("--rename-section=.preinit_array=.init_array");
  if (step.succeeded()) {
    step = run_tool(Strings{tools.objcopy} + changes + Strings{"answer.o", "local.o"}, folder);
    object.file = folder / "local.o";
  }
  if (!step.succeeded()) {
    object.outcome = std::move(step);
  }
}

fs::path Builder::tests_object(Variant variant) const {
  const Strings command = harness_compile_command(machine_.tools(), model_, variant);
  return compile_trusted(machine_, command + Strings{"-I" + exercise_.folder().string()},
                         exercise_.tests());
}

fs::path Builder::benchmark_object() const {
  return compile_trusted(machine_,
                         harness_compile_command(machine_.tools(), model_, Variant::optimised),
                         exercise_.benchmark());
}

fs::path Builder::reference_object() const {
  const bool strict = machine_.tools().warnings_as_errors && !exercise_.is_practice();
  const Strings command = answer_compile_command(model_, Variant::optimised, strict);
  return compile_trusted(machine_, command + Strings{"-I" + exercise_.folder().string()},
                         exercise_.yardstick());
}

Product Builder::link(Paths inputs, const Strings& flags) const {
  inputs.insert(inputs.end(), model_.libraries.begin(), model_.libraries.end());
  inputs.push_back(machine_.tools().harness_core);
  build_parts(machine_.tools(), inputs);
  const fs::path folder = new_folder();
  Strings command = {machine_.tools().compiler, "-o", "program", "-Wl,--start-group"};
  for (const fs::path& input : inputs) {
    const std::string name = std::to_string(command.size()) + input.extension().string();
    fs::copy_file(input, folder / name);
    share(folder / name, false);
    command.push_back(name);
  }
  command = command + flags + Strings{"-Wl,--end-group"};
  Product program{.outcome = run_tool(command, folder), .file = folder / "program"};
  if (program.made()) {
    share(program.file, true);
  }
  return program;
}

// The answer comes first. Where both sides instantiate one template the linker keeps the first
// copy, and the answer's is the one that reports progress and is fully optimised.
Product Builder::link_tests(Variant variant, const fs::path& answer, const fs::path& tests) const {
  return link_with_tests({answer}, {variant, tests}, {});
}

Product Builder::link_tests_alone(const LinkedTests& tests) const {
  return link_with_tests({}, tests, {"-no-pie", "-Wl,--unresolved-symbols=ignore-all"});
}

Product Builder::link_with_tests(Paths inputs, const LinkedTests& tests,
                                 const Strings& flags) const {
  const Toolchain& tools = machine_.tools();
  inputs.push_back(tests.object);
  if (runs_on_libomp(model_, tests.variant)) {
    inputs.push_back(tools.harness_libomp);  // Its stand-ins take precedence over harness_test's.
  }
  inputs.push_back(tools.harness_test);
  if (tests.variant != Variant::optimised) {
    inputs.insert(inputs.end(), model_.checking_libraries.begin(), model_.checking_libraries.end());
  }
  Product program = link(inputs, test_link_flags(tools, model_, tests.variant) + flags);
  program.tests = tests;
  return program;
}

Product Builder::link_stand_alone(const fs::path& answer) const {
  return link({answer}, stand_alone_link_flags(model_));
}

Product Builder::link_benchmark(const fs::path& answer, const fs::path& benchmark) const {
  const Toolchain& tools = machine_.tools();
  return link({answer, benchmark, tools.harness_benchmark}, benchmark_link_flags(tools, model_));
}

}  // namespace forkjoin
