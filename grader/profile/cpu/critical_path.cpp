// Plays a burst on a core that has any number of units. An instruction starts when its operands are
// ready, in registers or in memory, and when the one that is a reorder buffer before it has
// retired. The latencies are typical of recent x86-64 cores; a diagnosis needs them only within a
// factor.
#include <algorithm>
#include <bit>

#include "profile/cpu/core_model.hpp"
#include "profile/cpu/samples.hpp"

namespace forkjoin::cpu {
namespace {

constexpr std::size_t reorder_buffer = 300;
constexpr int no_step = -1;

double operation_latency(const Instruction& instruction) {
  switch (instruction.operation) {
    case Operation::move:
      return 0;
    case Operation::fma:
      return 4;
    case Operation::arithmetic:
      return instruction.is_floating || contains(instruction.mnemonic, "mul") ? 3 : 1;
    case Operation::division:
      return 13;
    case Operation::gather:
      return 20;
    case Operation::shuffle:
      return 2;
    default:
      return contains(instruction.mnemonic, "mul") || contains(instruction.mnemonic, "cvt") ? 3 : 1;
  }
}

double load_latency(const TraceStep& step) {
  if (step.line_use != LineUse::scattered) {
    return 5;
  }
  return step.footprint > 1 << 20 ? 60 : 15;
}

struct Completion {
  double time = 0;
  int waited_for = no_step;
  double load_cycles = 0;
  int chained_loads = 0;  // On the way here, each with the address from the one before.
};

class PathFinder {
 public:
  explicit PathFinder(const TraceBurst& burst) : steps_(burst.steps), done_(steps_.size()) {
    writers_.fill(no_step);
  }

  CriticalPath find(std::size_t first_counted) {
    std::vector<int> last_to_retire(steps_.size());
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const int room = i < reorder_buffer ? no_step : last_to_retire[i - reorder_buffer];
      play(static_cast<int>(i), room);
      const bool is_last = i == 0 || done_[i].time >= done_[last_to_retire[i - 1]].time;
      last_to_retire[i] = is_last ? static_cast<int>(i) : last_to_retire[i - 1];
    }
    CriticalPath path;
    std::map<CodePlace, double> cycles;
    for (int i = last_to_retire.back(); i >= static_cast<int>(first_counted);
         i = done_[i].waited_for) {
      const double own = done_[i].time - time_of(done_[i].waited_for);
      path.cycles += own;
      path.load_cycles += done_[i].chained_loads > 3 ? done_[i].load_cycles : 0;
      cycles[steps_[i].place] += own;
    }
    path.place = largest_key(cycles);
    return path;
  }

 private:
  double time_of(int step) const { return step == no_step ? 0 : done_[step].time; }

  int latest_of(RegisterSet registers, int latest) const {
    for (; registers != 0; registers &= registers - 1) {
      const int writer = writers_[std::countr_zero(registers)];
      latest = time_of(writer) > time_of(latest) ? writer : latest;
    }
    return latest;
  }

  void play(int index, int room) {
    const TraceStep& step = steps_[index];
    if (step.instruction == nullptr) {  // What a library does is not known.
      writers_.fill(no_step);
      done_[index] = {time_of(room), room};
      return;
    }
    const Instruction& instruction = *step.instruction;
    const int operand = latest_of(instruction.reads, room);
    Completion ready{time_of(operand), operand};
    if (instruction.loads) {
      const int address = latest_of(instruction.address_reads, room);
      if (const double loaded = time_of(address) + load_latency(step); loaded > ready.time) {
        ready = {loaded, address, address == room ? 0 : load_latency(step)};
      }
      // Recent cores forward a general register's store at once, and a vector's in 8 cycles.
      const auto store = stores_.find(step.address);
      const double forwarding = instruction.is_floating || instruction.vector_bytes > 0 ? 8 : 1;
      if (store != stores_.end() && time_of(store->second) + forwarding > ready.time) {
        ready = {time_of(store->second) + forwarding, store->second};
      }
    }
    if (ready.waited_for != room) {
      ready.chained_loads = done_[ready.waited_for].chained_loads + (ready.load_cycles > 0 ? 1 : 0);
    }
    ready.time += operation_latency(instruction);
    done_[index] = ready;
    for (RegisterSet left = instruction.writes; left != 0; left &= left - 1) {
      writers_[std::countr_zero(left)] = index;
    }
    if (instruction.stores && step.address != 0) {
      stores_[step.address] = index;
    }
  }

  const std::vector<TraceStep>& steps_;
  std::vector<Completion> done_;
  std::array<int, 64> writers_{};        // The last step that wrote each register.
  std::map<std::uint64_t, int> stores_;  // The same for each address.
};

}  // namespace

CriticalPath critical_path(const TraceBurst& burst) {
  return PathFinder(burst).find(burst.warm_start());
}

}  // namespace forkjoin::cpu
