// The bounded search is depth-first, as in CHESS: each execution follows the last one up to its
// last choice that has an option left, takes that option, and then takes the defaults.
//
// PCT gives each thread a random priority, and always runs the highest. At a few random points it
// gives the running thread the lowest. With d - 1 such points, n threads and k choices, an
// execution meets a fault that needs d orderings with a probability of at least 1 / (n k^(d-1)).
#include "explorer/search/strategies.hpp"

#include <algorithm>
#include <array>

namespace forkjoin::explorer {

int BoundedSearch::choose(const Choice& choice) {
  if (choice.options.size() == 1) {
    return choice.options[0];
  }
  if (choice.is_bounded() && spent_ == bound_) {
    has_left_any_out_ = true;
    return choice.options[0];
  }
  // They differ from the last execution's only if the program depends on something from outside.
  if (depth_ == path_.size() || path_[depth_].options != choice.options.size()) {
    path_.resize(depth_);
    path_.push_back({0, choice.options.size()});
  }
  const std::size_t taken = path_[depth_++].taken;
  spent_ += choice.is_bounded() && taken > 0 ? 1 : 0;
  return choice.options[taken];
}

bool BoundedSearch::advance() {
  path_.resize(depth_);
  while (!path_.empty() && ++path_.back().taken == path_.back().options) {
    path_.pop_back();
  }
  depth_ = 0;
  spent_ = 0;
  return !path_.empty();
}

void RandomSearch::advance() {
  usual_choices_ = choices_ == 0 ? usual_choices_ : (3 * usual_choices_ + choices_ + 3) / 4;
  choices_ = 0;
  anomaly_odds_ = std::to_array<std::uint64_t>({0, 3, 10, usual_choices_}).at(below(4));
  switch_odds_ = std::to_array<std::uint64_t>({0, 0, 0, 0, 2, 8}).at(below(6));
  // The first is a walk: PCT must know how long an execution is, and a long test gets no second.
  if (change_points_.empty()) {
    switch_odds_ = 2;
  }
  change_points_.resize(1 + below(4));
  std::ranges::generate(change_points_, [&] { return below(usual_choices_); });
  priorities_.clear();
  lowest_priority_ = 0;
}

std::int64_t& RandomSearch::priority_of(int thread) {
  while (std::ssize(priorities_) <= thread) {
    priorities_.push_back(static_cast<std::int64_t>(1 + below(1 << 30)));
  }
  return priorities_[thread];
}

int RandomSearch::choose_by_priority(const Choice& choice) {
  if (choice.kind == ChoiceKind::yield || std::ranges::count(change_points_, choices_ - 1) > 0) {
    priority_of(choice.thread) = --lowest_priority_;
  }
  priority_of(std::ranges::max(choice.options));
  return std::ranges::max(choice.options, {}, [&](int thread) { return priorities_[thread]; });
}

int RandomSearch::choose(const Choice& choice) {
  const std::span<const int> options = choice.options;
  const auto any_from = [&](std::size_t first) {
    return options[first + below(options.size() - first)];
  };
  if (choice.kind == ChoiceKind::anomaly) {
    return anomaly_odds_ != 0 && below(anomaly_odds_) == 0 ? any_from(1) : options[0];
  }
  if (choice.kind == ChoiceKind::waiter) {
    return any_from(0);
  }
  ++choices_;
  if (switch_odds_ == 0) {
    return choose_by_priority(choice);
  }
  const bool stays = choice.kind == ChoiceKind::preemption && below(switch_odds_) != 0;
  return stays ? options[0] : any_from(0);
}

}  // namespace forkjoin::explorer
