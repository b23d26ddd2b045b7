// What decides each choice of an execution, and the record of its decisions.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

// They hold for a whole execution.
struct Rules {
  static constexpr int usual_patience = 40;  // The library spins 16 times before it sleeps.

  int patience = usual_patience;  // A spinning thread's repeated steps, before others get a turn.
  bool preempts_unlock = false;   // Only a lock that can fail can tell the difference.
};

// A choice that was not the default. It is found by its thread's own count, so it keeps its meaning
// when another thread's choices change.
struct Deviation {
  int thread = 0;
  int number = 0;
  int option = 0;

  auto operator<=>(const Deviation&) const = default;
};

struct Schedule {
  Rules rules;
  std::vector<Deviation> deviations;
};

// Such as 40.0-1.3.2: the two rules, and the three numbers of each deviation.
std::string to_text(const Schedule& schedule);
std::optional<Schedule> parse_schedule(std::string_view text);

// Takes the default wherever the schedule has no option that is on offer.
class Replay final : public Strategy {
 public:
  explicit Replay(const Schedule& schedule);
  int choose(const Choice& choice) override;

 private:
  std::vector<Deviation> sorted_;
};

}  // namespace forkjoin::explorer
