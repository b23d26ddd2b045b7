// Gets NVIDIA's compiler where there is no usable one, if the user agrees.
#pragma once

#include <cstdio>

#include "toolchain/nvcc_search.hpp"

namespace forkjoin {

enum class NvccConsent : std::uint8_t {
  required,   // `doctor --get-nvcc`, or FORKJOIN_GET_NVCC=yes. A failure ends the command.
  assumed,    // Root, for whom the launcher also installs without asking.
  ask,        // There is a terminal.
  unknown,    // There is none.
  offline,    // A container without a network.
  forbidden,  // FORKJOIN_GET_NVCC=no.
};

// Throws UsageError if FORKJOIN_GET_NVCC has an unknown value.
NvccConsent usual_nvcc_consent();

struct NvccSetup {
  NvccPlaces places;
  NvccConsent consent = NvccConsent::forbidden;
  Strings installer;  // Takes `toolkit` or `g++`, and a folder. Empty without Python.
  std::FILE* answers = stdin;
};
Strings usual_nvcc_installer(const Toolchain& tools);

// As with_usable_nvcc, after any download. A refusal or a failure is remembered, and only
// NvccConsent::required tries again. All messages go to standard error.
Toolchain set_up_nvcc(const Machine& machine, const NvccSetup& setup);

// The remembered reason; empty if there is none.
std::string why_nvcc_was_not_fetched(const CudaHome& home);

}  // namespace forkjoin
