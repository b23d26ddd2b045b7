// The second half of a burst is priced in cycles, once for each resource: the units that issue and
// execute instructions, the longest chain of dependences, the branch predictor, and the caches. A
// core overlaps these, so the largest price names the limit. The prices are rough, and the same for
// every processor and exercise.
#include "profile/cpu/core_model.hpp"

#include <algorithm>

#include "profile/cpu/samples.hpp"

namespace forkjoin::cpu {
namespace {

constexpr double l2_cache_bytes = 1 << 20;
constexpr double misprediction_cycles = 16;
constexpr double shared_line_cycles = 20;
constexpr double division_cycles = 5;

// A chain is the limit only if the units could go this much faster.
constexpr double chain_margin = 1.7;

struct Price {
  double cycles = 0;
  double events = 0;
  std::map<CodePlace, double> places;
  const TraceStep* example = nullptr;

  void add(const TraceStep& step, double cost) {
    cycles += cost;
    ++events;
    places[step.place] += cost;
    example = example == nullptr || places[step.place] > places[example->place] ? &step : example;
  }
};

struct Prices {
  InstructionMix mix;
  std::map<Limit, Price> of;
  std::set<CodePlace> branches;
  std::set<CodePlace> fmas;
  double given_steps = 0;
  bool moves_on = false;  // Some address changes, or something is stored or computed.
};

double cycles_of_miss(const TraceStep& step) {
  const bool is_far = step.footprint > l2_cache_bytes;
  if (step.line_use == LineUse::streamed) {
    return (is_far ? 5 : 2.5) * (step.instruction->stores ? 1.5 : 1);
  }
  return is_far ? 16 : 5;
}

void price_step(const TraceStep& step, Prices& prices) {
  const Instruction& instruction = *step.instruction;
  prices.of[Limit::instructions].add(step, instruction.computes() ? 2 : 1);
  if (step.is_falsely_shared) {
    prices.of[Limit::false_sharing].add(step, shared_line_cycles * (instruction.stores ? 1 : 0.25));
  }
  if (step.line_use != LineUse::none) {
    constexpr std::array limits = {Limit::none, Limit::streaming, Limit::strides,
                                   Limit::scattered_loads};
    prices.of[limits[static_cast<int>(step.line_use)]].add(step, cycles_of_miss(step));
  }
  if (instruction.operation == Operation::branch || instruction.operation == Operation::fma) {
    (instruction.operation == Operation::fma ? prices.fmas : prices.branches).insert(step.place);
  }
  if (step.is_mispredicted) {
    prices.of[Limit::mispredictions].add(step, misprediction_cycles);
  }
  if (instruction.operation == Operation::division) {
    prices.of[Limit::divisions].add(step,
                                    division_cycles * (instruction.vector_bytes > 32 ? 2 : 1));
  }
  if (instruction.operation == Operation::shuffle || instruction.operation == Operation::gather) {
    const bool gathers = instruction.operation == Operation::gather;
    prices.of[Limit::lane_shuffles].add(step, gathers ? instruction.vector_bytes / 3.0 : 0.6);
  }
  if (instruction.is_spill()) {
    prices.of[Limit::spills].add(step, instruction.stores ? 1 : 0.5);
  } else if (step.is_on_stack && instruction.stores && instruction.vector_bytes > 0) {
    prices.of[Limit::tile_in_memory].add(step, 1);
  }
  prices.moves_on |= instruction.stores || instruction.computes() || step.stride != 0 ||
                     contains(instruction.mnemonic, "add") || instruction.mnemonic == "inc" ||
                     instruction.mnemonic == "lea";
}

Prices price_burst(const TraceBurst& burst, const ProgramCode& code) {
  Prices prices;
  for (std::size_t i = burst.warm_start(); i < burst.steps.size(); ++i) {
    const TraceStep& step = burst.steps[i];
    prices.mix.add(step.instruction);
    if (step.instruction != nullptr) {
      price_step(step, prices);
      prices.given_steps += code.position(step.place).is_given ? 1 : 0;
    }
  }
  return prices;
}

// The cycles that the busiest kind of unit needs.
double throughput_cycles(Prices& prices) {
  const InstructionMix& mix = prices.mix;
  return std::max({mix.all / 5, mix.arithmetic() / 3, mix.fmas / 2, mix.loads / 2.5,
                   mix.stores / 1.5, prices.of[Limit::divisions].cycles,
                   prices.of[Limit::lane_shuffles].cycles});
}

class LimitFinder {
 public:
  LimitFinder(const TraceBurst& burst, const ProgramCode& code, const CoreOptions& options)
      : options_(options),
        prices_(price_burst(burst, code)),
        mix_(prices_.mix),
        path_(critical_path(burst)),
        throughput_(throughput_cycles(prices_)),
        core_(std::max(throughput_, path_.cycles)) {
    const TraceStep& first = burst.steps[0];
    starts_in_given_code_ = code.position(first.place).is_given;
  }

  BurstLimit find() {
    if (cycles(Limit::false_sharing) > options_.least_sharing * core_) {
      return due_to(Limit::false_sharing, 0);
    }
    if (starts_in_given_code_ || !prices_.moves_on) {
      return {};
    }
    if (const std::optional<BurstLimit> stall = find_stall()) {
      return *stall;
    }
    if (const std::optional<BurstLimit> waste = find_wasted_moves()) {
      return *waste;
    }
    return find_core_limit();
  }

 private:
  double cycles(Limit limit) { return prices_.of[limit].cycles; }

  BurstLimit due_to(Limit limit, double evidence, CodePlace place = 0) {
    const Price& price = prices_.of[limit];
    const Price& blamed = price.places.empty() ? prices_.of[Limit::instructions] : price;
    return {.limit = limit,
            .place = place != 0 ? place : largest_key(blamed.places),
            .evidence = evidence,
            .footprint = price.example == nullptr ? 0 : price.example->footprint,
            .mix = mix_,
            .is_full_of_tests = mix_.fmas > 0 && prices_.branches.size() > 3 &&
                                mix_.branches > 0.5 * mix_.fmas && mix_.branches > 0.1 * mix_.all &&
                                prices_.fmas.size() > 1};
  }

  // Waits for the caches, or for the right instructions.
  std::optional<BurstLimit> find_stall() {
    const double memory = std::max(
        {cycles(Limit::streaming), cycles(Limit::strides), cycles(Limit::scattered_loads)});
    const double mispredicted = cycles(Limit::mispredictions);
    const bool chases = path_.load_cycles > 0.55 * path_.cycles &&
                        path_.cycles > chain_margin * throughput_ && path_.cycles > mispredicted;
    if (chases && cycles(Limit::strides) < path_.cycles) {
      return due_to(Limit::pointer_chasing, 100 * path_.load_cycles / path_.cycles, path_.place);
    }
    if (mispredicted > 0.8 * core_ && mispredicted > memory) {
      return due_to(Limit::mispredictions, mix_.all / prices_.of[Limit::mispredictions].events);
    }
    if (memory < core_ || memory == 0) {
      return std::nullopt;
    }
    if (memory == cycles(Limit::strides)) {
      return due_to(Limit::strides,
                    std::abs(static_cast<double>(prices_.of[Limit::strides].example->stride)));
    }
    const Limit limit =
        memory == cycles(Limit::streaming) ? Limit::streaming : Limit::scattered_loads;
    // Spills take the same ports as a stream does, and are easier to remove. Dense FMAs hide one.
    return limit == Limit::streaming && (spills_matter() || mix_.fmas > 0.5 * mix_.all)
               ? std::nullopt
               : std::optional(due_to(limit, mix_.all / prices_.of[limit].events));
  }

  bool spills_matter() const {
    return mix_.calls + mix_.in_libraries == 0 && mix_.arithmetic() > 0 &&
           mix_.spill_stores > 0.25 * mix_.arithmetic();
  }

  std::optional<BurstLimit> find_wasted_moves() {
    if (mix_.is_scalar()) {
      return std::nullopt;
    }
    if (spills_matter()) {
      return due_to(Limit::spills, 10 * (mix_.spill_loads + mix_.spill_stores) / mix_.arithmetic());
    }
    if (mix_.fmas > 0 && cycles(Limit::tile_in_memory) > 0.7 * mix_.arithmetic()) {
      return due_to(Limit::tile_in_memory, 0);
    }
    if (mix_.vector_arithmetic > 0 && cycles(Limit::lane_shuffles) > 0.9 * core_) {
      return due_to(Limit::lane_shuffles, (mix_.shuffles + mix_.gathers) / mix_.vector_arithmetic);
    }
    return std::nullopt;
  }

  BurstLimit find_core_limit() {
    if (mix_.in_libraries + prices_.given_steps > 0.5 * mix_.all) {
      return {};
    }
    const bool is_chained = path_.cycles > chain_margin * throughput_;
    const Price& divisions = prices_.of[Limit::divisions];
    const bool divides = divisions.cycles >= 0.9 * core_;
    // A vector would not hide as many divisions as these.
    const bool are_dense = divisions.places.size() > 2 && mix_.all < 14 * divisions.events;
    if (divides && (are_dense || !mix_.is_scalar() || !options_.wants_vectors)) {
      return due_to(Limit::divisions, mix_.all / divisions.events);
    }
    const bool is_plain_loop = mix_.calls == 0 && mix_.scalar_arithmetic > 0.15 * mix_.all;
    if (mix_.is_scalar() && (options_.wants_vectors || (is_plain_loop && !is_chained))) {
      return due_to(Limit::scalar, is_chained ? path_.cycles / throughput_ : 0);
    }
    if (is_chained) {
      return due_to(Limit::chain, path_.cycles / throughput_, path_.place);
    }
    return due_to(Limit::instructions, 0);
  }

  const CoreOptions& options_;
  Prices prices_;
  const InstructionMix& mix_;
  CriticalPath path_;
  double throughput_;
  double core_;
  bool starts_in_given_code_ = false;
};

}  // namespace

void InstructionMix::add(const Instruction* instruction, double times) {
  all += times;
  if (instruction == nullptr) {
    in_libraries += times;
    return;
  }
  const auto count = [&](double& total, bool condition) { total += condition ? times : 0; };
  const Operation operation = instruction->operation;
  const bool is_vector = instruction->vector_bytes > 0;
  count(scalar_arithmetic, instruction->computes() && instruction->is_floating && !is_vector);
  count(vector_arithmetic, instruction->computes() && is_vector);
  vector_bytes += instruction->computes() ? times * instruction->vector_bytes : 0;
  count(fmas, operation == Operation::fma);
  count(divisions, operation == Operation::division);
  count(loads, instruction->loads);
  count(stores, instruction->stores);
  count(spill_loads, instruction->is_spill() && instruction->loads);
  count(spill_stores, instruction->is_spill() && instruction->stores);
  count(compares, operation == Operation::compare);
  count(branches, operation == Operation::branch);
  count(shuffles, operation == Operation::shuffle);
  count(gathers, operation == Operation::gather);
  count(calls, operation == Operation::call);
  count(vector_accesses, is_vector && instruction->memory);
  count(one_lane_moves,
        instruction->mnemonic.ends_with("movd") || instruction->mnemonic.ends_with("movq"));
}

bool InstructionMix::is_scalar() const {
  // g++ uses vector instructions on one integer, where no scalar one would do as well.
  const bool uses_one_lane =
      vector_accesses < 0.1 * one_lane_moves && one_lane_moves > 0.2 * vector_arithmetic;
  return uses_one_lane || vector_arithmetic < 0.5 * scalar_arithmetic ||
         vector_arithmetic + shuffles < 0.02 * all;
}

BurstLimit find_limit(const TraceBurst& burst, const ProgramCode& code,
                      const CoreOptions& options) {
  return LimitFinder(burst, code, options).find();
}

}  // namespace forkjoin::cpu
