#include "toolchain/gcc.hpp"

#include "toolchain/build_area.hpp"
#include "toolchain/intrinsics.hpp"

namespace forkjoin {
namespace {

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
    return run_compiler(bench, command(options) + Strings{"-Wpedantic"}, "-E", unit);
  }

  BuildArtifact compile(const Workbench& bench, const TranslationUnit& unit,
                        const CompileOptions& options) const override {
    Strings arguments = command(options);
    if (options.variant != Variant::optimised) {
      const std::string header = ".intrinsic-checks.h";
      write_shared(bench.folder, header, intrinsic_checks_header());
      arguments = arguments + Strings{"-include", header};
    }
    return run_compiler(bench, arguments, "-c", unit);
  }

 private:
  fs::path program_;
};

}  // namespace

std::shared_ptr<const Compiler> make_gcc(const Toolchain& tools) {
  return std::make_shared<Gcc>(tools.compiler);
}

}  // namespace forkjoin
