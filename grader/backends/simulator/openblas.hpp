// OpenBLAS, on which the simulator runs cuBLAS and cuSOLVER.
#pragma once

#include <dlfcn.h>

namespace forkjoin {

// gpusim/cudart/openblas.cpp loads it by the same name.
inline bool has_openblas() {
  void* library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr && dlclose(library) == 0;
}

}  // namespace forkjoin
