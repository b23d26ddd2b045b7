// Hockney's model of the network on which `profile` places an MPI answer's ranks. The figures are
// those of the example in chapter 9.
#pragma once

namespace forkjoin {

struct NetworkModel {
  double latency = 2e-6;
  double seconds_per_byte = 1e-9;

  constexpr double seconds_for(double bytes) const { return latency + (bytes * seconds_per_byte); }
};

}  // namespace forkjoin
