// The file is preprocessed with the simulator's headers instead of CUDA's. gpusim/translate then
// rewrites what is not C++, such as a launch. g++ compiles the result with ThreadSanitizer's
// instrumentation, whose hooks the simulator supplies.
#include "backends/simulator/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpusim/translate/translate.hpp"
#include "gpusim/translate/unsupported.hpp"
#include "toolchain/build_area.hpp"

namespace forkjoin {
namespace {

// The grader translates the file in its own memory.
constexpr std::uintmax_t largest_preprocessed = 16 * megabyte;

// The simulator knows its own headers by this name.
constexpr const char* header_folder = "gpusim-headers";

class SimulatorCompiler final : public Compiler {
 public:
  explicit SimulatorCompiler(Toolchain tools) : tools_(std::move(tools)) {}

  Strings command(const CompileOptions& options) const override {
    return Strings{tools_.compiler, "-std=c++20", "-Wall", "-Wextra", "-Wno-unknown-pragmas",
                   "-Wno-sign-compare", "-Wno-volatile",
                   options.build.strict ? "-Werror" : "-Wno-unused-parameter", "-fmax-errors=20",
                   "-fno-diagnostics-show-caret",
                   // For kernels: the simulator follows their loops and copies, and knows no
                   // saturation.
                   "-fsanitize=float-cast-overflow", "-fsanitize-coverage=trace-pc",
                   "-fno-elide-constructors"} +
           observed_code_flags(tools_) + options.settings.flags + debugging_flags(options);
  }

  BuildArtifact preprocess(const Workbench& bench, const TranslationUnit& unit,
                           const CompileOptions& options) const override {
    if (!fs::exists(bench.folder / header_folder)) {
      copy_shared(tools_.simulator_headers, bench.folder, header_folder);
    }
    CompileOptions lenient = options;
    lenient.build.strict = false;
    const Strings arguments =
        command(lenient) +
        Strings{"-Wpedantic", "-isystem", header_folder, "-include", "cuda_runtime.h", "-x", "c++"};
    BuildArtifact text = run_compiler(bench, arguments, "-E", unit);
    if (!text.made()) {
      note_unsupported(text, unit, gpusim::explain_errors(text.outcome.errors, unit.source, ""));
    } else if (fs::file_size(text.file) > largest_preprocessed) {
      text.outcome.ending = Ending::too_much_output;
    }
    return text;
  }

  BuildArtifact compile(const Workbench& bench, const TranslationUnit& unit,
                        const CompileOptions& options) const override {
    BuildArtifact text = preprocess(bench, {unit.source, "device.ii", unit.flags}, options);
    const std::string preprocessed = text.made() ? read_file(text.file) : "";
    note_unsupported(text, unit, gpusim::find_unsupported(preprocessed));
    if (!text.made()) {
      return text;
    }
    const std::string for_host =
        contains(preprocessed, "__host__") ? preprocess_for_host(bench, unit, options) : "";
    write_shared(bench.folder, "translated.ii", gpusim::translate(preprocessed, for_host));
    BuildArtifact object =
        run_compiler(bench, command(options), "-c", {"translated.ii", unit.output});
    if (!object.made()) {
      note_unsupported(object, unit,
                       gpusim::explain_errors(object.outcome.errors, unit.source, preprocessed));
    }
    return object;
  }

  // They send the object's calls of some library functions to the simulator, and keep its inline
  // functions to itself: those report every access, so the simulator's own code must never end up
  // with them.
  Strings symbol_changes(const std::vector<Symbol>& symbols, Strings& hidden) const override {
    Strings arguments = {"--remove-section=.group"};
    for (const Symbol& symbol : symbols) {
      if (symbol.kind == 'W') {
        hidden.push_back(symbol.name);
      } else if (symbol.is_undefined() &&
                 std::ranges::count(gpusim::renamed_functions(), symbol.name) > 0) {
        arguments.push_back(fmt::format("--redefine-sym={0}=gpusim_{0}", symbol.name));
      }
    }
    return arguments;
  }

 private:
  // Empty if that fails.
  std::string preprocess_for_host(const Workbench& bench, const TranslationUnit& unit,
                                  const CompileOptions& options) const {
    const BuildArtifact text = preprocess(
        bench, {unit.source, "host.ii", unit.flags + Strings{"-DGPUSIM_HOST_SIDE"}}, options);
    return text.made() ? read_file(text.file) : "";
  }

  Toolchain tools_;
};

}  // namespace

void note_unsupported(BuildArtifact& artifact, const TranslationUnit& unit,
                      const std::optional<gpusim::Unsupported>& found) {
  if (found) {
    artifact.unsupported_feature = {found->what, found->file.empty() ? unit.source : found->file,
                                    found->line};
    artifact.outcome.code = 1;
  }
}

Strings observed_code_flags(const Toolchain& tools) {
  // An unset local variable then spoils the result on every run.
  const bool fills_locals = leading_number<int>(tools.compiler_version) >= 12;
  return Strings{"-pthread", "-g1", "-march=native", "-fno-pie",
                 // For symbol_changes.
                 "-fno-gnu-unique", "-fno-sized-deallocation",
                 // Optimisation would split accesses to vectors, and merge barriers.
                 "-O0",
                 // The simulator stands in for these, and so sees every access and call.
                 "-fsanitize=thread", "-fsanitize=alignment", "-fsanitize=bounds",
                 "-fsanitize=shift-exponent", "-fsanitize=integer-divide-by-zero",
                 "--param=tsan-distinguish-volatile=1", "-Wno-tsan",
                 // Without these, some accesses would go unreported.
                 "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
                 "-U_FORTIFY_SOURCE"} +
         (fills_locals ? Strings{"-ftrivial-auto-var-init=pattern"} : Strings());
}

std::shared_ptr<const Compiler> make_simulator_compiler(const Toolchain& tools) {
  return std::make_shared<SimulatorCompiler>(tools);
}

}  // namespace forkjoin
