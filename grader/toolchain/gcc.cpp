#include "toolchain/gcc.hpp"

#include "toolchain/build_area.hpp"
#include "toolchain/intrinsics.hpp"

namespace forkjoin {
namespace {

BuildArtifact run_unit(const Workbench& bench, const TranslationUnit& unit,
                       const Preamble& preamble, const Workbench::ArgumentsFor& start) {
  const auto arguments = [&](const PrecompiledHeader& header) {
    return start(header) + unit.flags + Strings{unit.source, "-o", unit.output};
  };
  return {.outcome = bench.run_precompiled(preamble, arguments),
          .file = bench.folder / unit.output};
}

// It stands for the header's text, before the file's first line. The rules would take it for the
// student's.
void remove_precompiled_header_line(const fs::path& file, const std::string& source) {
  std::string text = read_file(file);
  const std::size_t start = text.find("\n#pragma GCC pch_preprocess ");
  if (start != std::string::npos && start < text.find("\n# 1 \"" + source + "\"")) {
    text.erase(start + 1, text.find('\n', start + 1) - start - 1);
    write_file(file, text);
  }
}

class Gcc final : public Compiler {
 public:
  explicit Gcc(fs::path program) : program_(std::move(program)) {}

  Strings command(const CompileOptions& options) const override {
    return Strings{program_} + options.settings.flags + language_flags(options) +
           host_flags(options) + Strings{"-fmax-errors=20", "-fno-diagnostics-show-caret"} +
           debugging_flags(options);
  }

  BuildArtifact preprocess(const Workbench& bench, const TranslationUnit& unit,
                           const CompileOptions& options) const override {
    // -Wpedantic alone would undefine a macro that the builds and their precompiled headers have.
    const Strings arguments = command(options) + Strings{"-Wpedantic", "-Wno-vla", "-E"};
    BuildArtifact text = run_unit(bench, unit, preamble(unit, options), [&](const auto& header) {
      return header.flags.empty() ? arguments
                                  : arguments + header.flags + Strings{"-fpch-preprocess"};
    });
    if (text.made()) {
      remove_precompiled_header_line(text.file, unit.source);
    }
    return text;
  }

  BuildArtifact compile(const Workbench& bench, const TranslationUnit& unit,
                        const CompileOptions& options) const override {
    const Preamble wanted = preamble(unit, options);
    Strings forced;
    if (wanted.forced) {
      write_shared(bench.folder, wanted.forced->name, wanted.forced->text);
      forced = {"-include", wanted.forced->name};
    }
    return run_unit(bench, unit, wanted, [&](const auto& header) {
      return command(options) + (header.flags.empty() ? forced : header.flags) + Strings{"-c"};
    });
  }

 private:
  Preamble preamble(const TranslationUnit& unit, CompileOptions options) const {
    options.build.strict = false;  // One header serves both.
    Preamble result{.command = command(options), .headers = unit.preamble};
    if (options.variant != Variant::optimised) {
      result.forced = {".intrinsic-checks.h", intrinsic_checks_header()};
    }
    if (options.variant == Variant::checked) {
      result.forced->text += options.settings.checked.header;
    }
    return result;
  }

  fs::path program_;
};

}  // namespace

std::shared_ptr<const Compiler> make_gcc(const Toolchain& tools) {
  return std::make_shared<Gcc>(tools.compiler);
}

}  // namespace forkjoin
