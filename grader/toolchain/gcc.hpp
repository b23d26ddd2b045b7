// g++, for answers in C++ and in C.
#pragma once

#include "toolchain/compiler.hpp"

namespace forkjoin {

std::shared_ptr<const Compiler> make_gcc(const Toolchain& tools);

}  // namespace forkjoin
