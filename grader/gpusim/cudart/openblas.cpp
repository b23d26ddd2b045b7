#include "gpusim/cudart/openblas.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "gpusim/runtime/findings.hpp"

namespace gpusim {

void* openblas_routine(const std::string& name) {
  static void* const library = [] {
    // It would start a thread for each core as it is loaded.
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    void* loaded = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
    // Its OpenMP build ignores the variable.
    if (void* set = loaded != nullptr ? dlsym(loaded, "openblas_set_num_threads") : nullptr) {
      reinterpret_cast<void (*)(int)>(set)(1);
    }
    return loaded;
  }();
  void* routine = library != nullptr ? dlsym(library, (name + "_").c_str()) : nullptr;
  if (routine == nullptr) {
    fatal({.fault = Fault::unsupported,
           .message = "the simulator runs cuBLAS and cuSOLVER on OpenBLAS, which is not installed: "
                      "install libopenblas-dev, or conda's openblas"});
  }
  return routine;
}

}  // namespace gpusim
