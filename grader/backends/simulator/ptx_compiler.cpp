// The grader runs nvcc's steps itself. That lets the passes for the host and for the device run at
// the same time, and lets it add checks to the device's text once the macros have been expanded.
#include "backends/simulator/ptx_compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "backends/simulator/compiler.hpp"
#include "backends/simulator/nvcc_steps.hpp"
#include "gpusim/translate/checks.hpp"
#include "gpusim/translate/unsupported.hpp"
#include "support/digest.hpp"
#include "support/tokens.hpp"
#include "toolchain/build_area.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/nvcc.hpp"

namespace forkjoin {
namespace {

constexpr const char* simulated_architecture = "compute_90";
constexpr const char* checks_header = "gpusim-headers/checks.cuh";
constexpr const char* checked_text = "checked.ii";

// The grader adds the checks in its own memory.
constexpr std::uintmax_t largest_checked_text = 64 * megabyte;

// The word after `option`, which may be changed.
std::string& value_after(Strings& command, const char* option) {
  const auto found = std::ranges::find(command, option);
  return command.at(found - command.begin() + 1);
}

// Without it nvcc reads half as much of the standard library.
bool may_need_extended_lambdas(std::string_view source) {
  const std::vector<Token> tokens = tokenize(source);
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const std::string& text = tokens[i].text;
    if ((tokens[i - 1].text == "]" && text.starts_with("__")) || text == "thrust" ||
        text == "cub" || text == "cuda") {
      return true;
    }
  }
  return false;
}

// One run of nvcc's steps on one file.
class Compilation {
 public:
  Compilation(const Workbench& bench, NvccSteps steps, bool adds_checks)
      : bench_(bench), steps_(std::move(steps)), adds_checks_(adds_checks) {}

  Outcome run() {
    auto device = std::async(std::launch::async, [&] { return compile_for_device(); });
    Outcome host = run_all({steps_.preprocess_host, steps_.translate_host});
    Outcome for_device = device.get();
    if (!host.succeeded()) {
      return host;
    }
    // A file that defines nothing external gets a new name each time.
    const std::string& module_id = value_after(steps_.compile_device, "--module_id_file_name");
    if (for_device.succeeded() &&
        try_read_file(bench_.folder / module_id) != try_read_file(bench_.folder / own_module_id)) {
      for_device = compile_and_embed(with_input(steps_.compile_device));
    }
    if (!for_device.succeeded()) {
      return for_device;
    }
    Outcome last = bench_.run(steps_.compile_host);
    last.errors.insert(0, host.errors + for_device.errors);
    return last;
  }

 private:
  static constexpr const char* own_module_id = "device.module_id";

  Outcome run_all(const std::vector<Strings>& commands) const {
    Outcome outcome;
    for (const Strings& command : commands) {
      const std::string earlier = std::move(outcome.errors);
      outcome = bench_.run(command);
      outcome.errors.insert(0, earlier);
      if (!outcome.succeeded()) {
        break;
      }
    }
    return outcome;
  }

  Outcome compile_and_embed(const Strings& compile) const {
    std::vector<Strings> commands = steps_.embed;
    commands.insert(commands.begin(), compile);
    return run_all(commands);
  }

  Strings with_input(Strings command) {
    if (has_checks_) {
      std::ranges::replace(command, value_after(steps_.preprocess_device, "-o"),
                           std::string(checked_text));
      command.emplace_back(
          "-w");  // The host's pass gives the warnings, and quotes the user's text.
    }
    return command;
  }

  // An error may be due to the checks, so only the answer's own text can fail the build.
  Outcome compile_for_device() {
    Outcome outcome = bench_.run(steps_.preprocess_device +
                                 (adds_checks_ ? Strings{"-include", checks_header} : Strings()));
    if (!outcome.succeeded()) {
      return outcome;
    }
    Strings alone = steps_.compile_device + Strings{"--gen_module_id_file"};
    value_after(alone, "--module_id_file_name") = own_module_id;
    const fs::path text = bench_.folder / value_after(steps_.preprocess_device, "-o");
    const std::string plain =
        adds_checks_ && fs::file_size(text) <= largest_checked_text ? read_file(text) : "";
    const std::string checked = gpusim::add_checks(plain);
    has_checks_ = checked != plain;
    if (has_checks_) {
      write_shared(bench_.folder, checked_text, checked);
      outcome = compile_and_embed(with_input(alone));
      has_checks_ = outcome.succeeded() || outcome.ending != Ending::exited;
    }
    return has_checks_ ? outcome : compile_and_embed(alone);
  }

  const Workbench& bench_;
  NvccSteps steps_;
  bool adds_checks_;
  bool has_checks_ = false;
};

class PtxCompiler final : public Compiler {
 public:
  PtxCompiler(Toolchain tools, bool is_for_programs)
      : tools_(std::move(tools)), is_for_programs_(is_for_programs) {}

  Strings command(const CompileOptions& options) const override {
    Strings arguments =
        nvcc_command(tools_, simulated_architecture) + options.settings.flags +
        Strings{"--no-compress", "-std=c++20", no_tbb, "-DCCCL_DISABLE_NVTX", "-DNVTX_DISABLE"};
    if (is_for_programs_) {
      arguments.emplace_back("-DFORKJOIN_SIMULATOR");
    }
    Strings for_host = {"-Wall", "-Wextra",
                        options.build.strict ? "-Werror" : "-Wno-unused-parameter"};
    for_host.emplace_back("-gdwarf-4");  // In version 5, addr2line 2.40 mixes up some files.
    for_host = for_host + observed_code_flags(tools_) + debugging_flags(options);
    for (const std::string& flag : for_host) {
      arguments.push_back("-Xcompiler=" + flag);
    }
    return arguments + (options.build.strict ? Strings{"-Werror", "all-warnings"} : Strings());
  }

  BuildArtifact preprocess(const Workbench& bench, const TranslationUnit& unit,
                           const CompileOptions& options) const override {
    return run_compiler(bench, command(options) + Strings{"-Xcompiler=-Wpedantic"}, "-E", unit);
  }

  BuildArtifact compile(const Workbench& bench, const TranslationUnit& unit,
                        const CompileOptions& options) const override {
    // gdb can stop in a kernel only if g++ has compiled it.
    if (options.build.for_debugger) {
      if (BuildArtifact native = gxx_->compile(bench, unit, options); native.made()) {
        return native;
      }
    }
    const bool adds_checks = options.variant != Variant::optimised;
    const Strings whole = command(options);
    Strings quicker = whole;
    if (!may_need_extended_lambdas(read_file(bench.folder / unit.source))) {
      std::erase(quicker, "--extended-lambda");
    }
    BuildArtifact object = compile_with(quicker, bench, unit, adds_checks);
    if (is_for_programs_ && !object.made() &&
        contains(object.outcome.errors, "separate compilation")) {
      object = compile_with(whole + Strings{"-rdc=true"}, bench, unit, adds_checks);
    } else if (object.outcome.ending == Ending::exited && !object.made() && quicker != whole) {
      object = compile_with(whole, bench, unit, adds_checks);
    }
    if (!object.made() && contains(object.outcome.errors, "No such file or directory")) {
      note_unsupported(object, unit,
                       gpusim::explain_errors(object.outcome.errors, unit.source, ""));
    }
    return object;
  }

  Strings symbol_changes(const std::vector<Symbol>& symbols, Strings& hidden) const override {
    Strings arguments = gxx_->symbol_changes(symbols, hidden);
    for (const Symbol& symbol : symbols) {
      if (symbol.name.starts_with("__cudaRegisterLinkedBinary")) {
        arguments.push_back(
            fmt::format("--redefine-sym={}=gpusim_register_linked_binary", symbol.name));
      }
    }
    return arguments;
  }

 private:
  BuildArtifact compile_with(const Strings& start, const Workbench& bench,
                             const TranslationUnit& unit, bool adds_checks) const {
    BuildArtifact object = run_compiler(bench, start + Strings{"--dryrun", "--keep"}, "-c", unit);
    std::optional<NvccSteps> steps =
        object.made() ? parse_nvcc_steps(object.outcome.errors) : std::nullopt;
    if (!steps) {
      return run_compiler(bench, start, "-c", unit);
    }
    write_shared(bench.folder, checks_header,
                 read_file(tools_.simulator_headers / "gpusim/checks.cuh"));
    object.outcome = Compilation(bench, *std::move(steps), adds_checks).run();
    return object;
  }

  Toolchain tools_;
  bool is_for_programs_;
  std::shared_ptr<const Compiler> gxx_ = make_simulator_compiler(tools_);
};

}  // namespace

std::shared_ptr<const Compiler> make_ptx_compiler(const Toolchain& tools, bool is_for_programs) {
  return std::make_shared<PtxCompiler>(tools, is_for_programs);
}

bool has_added_checks(const BuildArtifact& object) {
  return fs::exists(object.file.parent_path() / checked_text);
}

std::string assembler_report(const Toolchain& tools, const Workbench& bench,
                             const BuildArtifact& object) {
  std::string report;
  int count = 0;
  for (const fs::path& file : entries_of(object.file.parent_path())) {
    if (file.extension() == ".ptx" && fs::is_regular_file(fs::symlink_status(file))) {
      const std::string name = fmt::format("unit-{}.ptx", count++);
      write_shared(bench.folder, name, read_file(file));
      report += bench
                    .run({tools.nvcc, "-ccbin", nvcc_host_compiler(tools), "-arch=sm_90", "-cubin",
                          "-Xptxas=-v", name})
                    .errors;
    }
  }
  return report;
}

fs::path simulated_cuda_runtime(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  const fs::path grader = tools.source_folder / "grader";
  std::string text;
  for (const fs::path& file : entries_of(grader / "gpusim/cudart")) {
    text += file.extension() == ".cpp"
                ? fmt::format("#include \"gpusim/cudart/{}\"\n", file.filename().string())
                : "";
  }
  const fs::path unit = machine.cache() / ("cudart-" + digest(text) + ".cpp");
  if (try_read_file(unit) != text) {
    write_file(unit, text);
  }
  const Strings flags = {"-std=c++20", "-DGPUSIM_NVIDIA_HEADERS", "-I" + grader.string(), "-w",
                         "-Xcompiler=-fno-pie,-fno-strict-aliasing"};
  return cached_object(machine, nvcc_command(tools, simulated_architecture) + flags, unit, {},
                       "the simulator's");
}

}  // namespace forkjoin
