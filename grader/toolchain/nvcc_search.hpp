// Finds an nvcc that works, and a g++ that it accepts.
//
// The candidates are the toolkit that CMake found, the one that Forkjoin fetched, and any other on
// this machine. Each is tried with the grader's own g++, and then with older ones, whose objects
// the grader's g++ links because libstdc++ and the sanitizers' runtimes are backward compatible. A
// pair is usable if it compiles a small kernel as C++20 in the sandbox. Each result is kept in the
// cache until one of the two programs or the C library changes.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// Where Forkjoin keeps what it fetches: see toolchain/fetch_nvcc/fetch.py.
struct CudaHome {
  fs::path folder;

  fs::path toolkit() const { return folder / "cuda-13.0"; }
  fs::path host_compiler() const { return folder / "g++-14"; }
};

struct NvccPlaces {
  CudaHome own;     // Empty if this user has no home.
  CudaHome shared;  // Root's, which every user can read.
  Paths others;     // Programs called nvcc, which need not exist.
};
NvccPlaces usual_nvcc_places();

// Whether one of a CudaHome's folders is complete.
bool is_fetched(const fs::path& folder);

// The machine's tools with a usable nvcc, or else with none and an `nvcc_problem`. The GPU back end
// stays on only with the toolkit that CMake found.
Toolchain with_usable_nvcc(const Machine& machine, const NvccPlaces& places);

void forget_nvcc_trials(const Machine& machine);

}  // namespace forkjoin
