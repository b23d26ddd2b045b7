// What decides each choice of an execution, and the record of its decisions.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/schedule.hpp"

namespace forkjoin::explorer {

enum class ChoiceKind : std::uint8_t {
  preemption,  // Which thread runs, when the current one could go on.
  successor,   // Which thread runs, when the current one waits or has ended.
  yield,       // Which thread runs, when the current one offers its turn to others.
  waiter,      // Which thread a notification wakes.
  anomaly,     // 0, or a stale value, a spurious failure or wake-up, or an early time-out.
};

struct Choice {
  ChoiceKind kind;
  int thread;                    // Which makes it,
  int number;                    // and how many it has made before.
  std::span<const int> options;  // The first is the default. There is one only for a forced yield.

  // Whether a choice other than the default counts against the preemption bound.
  bool is_bounded() const { return kind != ChoiceKind::successor && kind != ChoiceKind::waiter; }
};

class Strategy {
 public:
  virtual ~Strategy() = default;

  // Returns one of the options.
  virtual int choose(const Choice& choice) = 0;
};

// Takes the default wherever the schedule has no option that is on offer.
class Replay final : public Strategy {
 public:
  explicit Replay(const Schedule& schedule);
  int choose(const Choice& choice) override;

 private:
  std::vector<Deviation> sorted_;
};

}  // namespace forkjoin::explorer
