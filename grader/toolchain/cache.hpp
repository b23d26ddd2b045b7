// Compiles the course's own files once. Students' files never come here.
#pragma once

#include "toolchain/precompiled.hpp"
#include "toolchain/stamps.hpp"

namespace forkjoin {

// The object file for `source`. It is rebuilt when the content of any file that the compiler read,
// the command, the compiler or the processor changes. Throws if it does not compile.
fs::path cached_object(const Machine& machine, const Strings& command, const fs::path& source,
                       const Preamble& preamble = {}, std::string_view what = "the course's file");

}  // namespace forkjoin
