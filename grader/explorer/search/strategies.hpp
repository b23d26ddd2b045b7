// The strategies of a search. Each makes one execution after another.
#pragma once

#include <random>

#include "explorer/strategy.hpp"

namespace forkjoin::explorer {

// Tries every schedule with at most `bound` deviations that count: see Choice::is_bounded.
class BoundedSearch final : public Strategy {
 public:
  explicit BoundedSearch(int bound) : bound_(bound) {}

  int choose(const Choice& choice) override;

  // Prepares the next execution. False if none is left.
  bool advance();

  // Whether the last execution used the whole bound, so that no lower bound has tried it.
  bool was_new() const { return spent_ == bound_; }
  bool has_left_any_out() const { return has_left_any_out_; }

 private:
  struct Node {
    std::size_t taken;
    std::size_t options;
  };

  int bound_;
  int spent_ = 0;
  bool has_left_any_out_ = false;
  std::vector<Node> path_;
  std::size_t depth_ = 0;
};

// Probabilistic concurrency testing (PCT) and random walks, in turn.
class RandomSearch final : public Strategy {
 public:
  explicit RandomSearch(std::uint64_t seed) : random_(seed) {}

  // Prepares the next execution.
  void advance();

  int choose(const Choice& choice) override;

 private:
  // The standard's distributions differ between libraries.
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  int choose_by_priority(const Choice& choice);
  std::int64_t& priority_of(int thread);

  std::mt19937_64 random_;
  std::uint64_t choices_ = 0;  // Of a thread to run, in this execution.
  std::uint64_t usual_choices_ = 16;
  std::uint64_t anomaly_odds_ = 0;  // One in so many; 0 is none.
  std::uint64_t switch_odds_ = 0;   // The same, for a random walk. 0 is PCT.
  std::vector<std::uint64_t> change_points_;
  std::vector<std::int64_t> priorities_;
  std::int64_t lowest_priority_ = 0;
};

}  // namespace forkjoin::explorer
