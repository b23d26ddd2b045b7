// NVIDIA's compiler, and its libraries.
#pragma once

#include "toolchain/compiler.hpp"

namespace forkjoin {

// The g++ that nvcc starts. Its objects are linked by `tools.compiler` all the same.
const fs::path& nvcc_host_compiler(const Toolchain& tools);

// `architecture` is such as "sm_90". If it is empty, nvcc chooses.
Strings nvcc_command(const Toolchain& tools, const std::string& architecture);
std::shared_ptr<const Compiler> make_nvcc(const Toolchain& tools, const std::string& architecture);

// Those that an example or an answer may call, as the linker names them.
Strings cuda_library_names();

}  // namespace forkjoin
