#include "course/bottleneck.hpp"

#include <algorithm>

namespace forkjoin {

const Strings& bottleneck_names() {
  static const Strings names = words_of(
      "memory-bandwidth memory-latency access-pattern compute not-vectorised dependency-chain "
      "branch-misses register-spills too-few-threads imbalance lock-contention false-sharing "
      "atomics bank-conflicts divergence launch-overhead allocation transfers communication "
      "unknown");
  return names;
}

const std::string& name_of(Bottleneck bottleneck) {
  return bottleneck_names().at(static_cast<std::size_t>(bottleneck));
}

std::optional<Bottleneck> bottleneck_named(std::string_view name) {
  const Strings& names = bottleneck_names();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Bottleneck>(found - names.begin()));
}

}  // namespace forkjoin
