#include "explorer/strategy.hpp"

#include <algorithm>

namespace forkjoin::explorer {

Replay::Replay(const Schedule& schedule) : sorted_(schedule.deviations) {
  std::ranges::sort(sorted_);
}

int Replay::choose(const Choice& choice) {
  const auto found = std::ranges::lower_bound(sorted_, Deviation{choice.thread, choice.number, 0});
  const bool applies = found != sorted_.end() && found->thread == choice.thread &&
                       found->number == choice.number &&
                       std::ranges::count(choice.options, found->option) > 0;
  return applies ? found->option : choice.options[0];
}

}  // namespace forkjoin::explorer
