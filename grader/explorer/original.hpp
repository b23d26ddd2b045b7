// The explorer defines many of the C and C++ libraries' functions itself. This finds the originals.
#pragma once

#include <dlfcn.h>

#include "explorer/arena.hpp"

namespace forkjoin::explorer {

template <typename Function>
Function* original(const char* name) {
  const OnSide unobserved(Side::search);
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace forkjoin::explorer
