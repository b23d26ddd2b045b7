// What can limit the speed of an answer.
#pragma once

#include <cstdint>
#include <optional>

#include "support/text.hpp"

namespace forkjoin {

enum class Bottleneck : std::uint8_t {
  memory_bandwidth,
  memory_latency,
  access_pattern,
  compute,
  not_vectorised,
  dependency_chain,
  branch_misses,
  register_spills,
  too_few_threads,
  imbalance,
  lock_contention,
  false_sharing,
  atomics,
  bank_conflicts,
  divergence,
  launch_overhead,
  allocation,
  transfers,
  communication,
  unknown,
};

// As manifests and JSON spell them, in the order of the enumerators.
const Strings& bottleneck_names();

const std::string& name_of(Bottleneck bottleneck);
std::optional<Bottleneck> bottleneck_named(std::string_view name);

}  // namespace forkjoin
