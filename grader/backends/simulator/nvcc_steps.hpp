// The programs that nvcc runs, one after another, to compile a file.
#pragma once

#include <optional>

#include "support/text.hpp"

namespace forkjoin {

// The host's and the device's steps share only a name for the module, and can run at the same time.
struct NvccSteps {
  Strings preprocess_host;
  Strings translate_host;  // cudafe++
  Strings preprocess_device;
  Strings compile_device;      // cicc
  std::vector<Strings> embed;  // ptxas and fatbinary
  Strings compile_host;
};

// From what `nvcc --dryrun -c` prints. Nothing if that has another shape.
std::optional<NvccSteps> parse_nvcc_steps(std::string_view dry_run);

}  // namespace forkjoin
