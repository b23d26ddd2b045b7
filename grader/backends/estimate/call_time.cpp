// The steps are played on a timeline. The host issues them in turn, and each starts when those that
// it waits for have ended and its engine is free: the SMs, or the copy engine of its direction.
#include "backends/estimate/call_time.hpp"

#include <algorithm>
#include <map>

#include "backends/estimate/kernel_time.hpp"

namespace forkjoin {
namespace {

using gpusim::Demand;
using gpusim::StepKind;
using gpusim::TraceStep;

// The driver hands out smaller allocations from a page that it has already.
constexpr double device_page_bytes = 2 << 20;

// Fitted like the constants of kernel_time.cpp.
constexpr double write_back_factor = 0.3;  // The share of write-backs that no other work hides.
constexpr double wait_factor = 1.5;        // These two are times in real calls over those in the
constexpr double issue_cost = 1.15;        // microbenchmarks, for a wait and for a launch.

class StepPlayer {
 public:
  StepPlayer(const gpusim::Trace& trace, const gpusim::Card& card) : trace_(trace), card_(card) {
    for (const gpusim::KernelProfile& profile : trace.profiles) {
      kernels_.push_back(kernel_time(profile, card));
    }
    for (const TraceStep& step : trace.steps) {
      times_.push_back({.on_host = {.start = host_}});
      play(step);
      times_.back().on_host.end = host_;
    }
  }

  CallTime result() const {
    const auto most =
        std::ranges::max_element(costs_, {}, [](const auto& cost) { return cost.second; });
    const double seconds = std::max({host_, free_at_[0], free_at_[1], free_at_[2], 1e-9});
    return {.seconds = seconds,
            .limit = most == costs_.end() ? "the call does nothing" : most->first,
            .is_lower_bound = is_lower_bound_ || trace_.end != gpusim::TraceEnd::complete,
            .doubt = std::min(doubtful_seconds_ / seconds, most_doubt_)};
  }

  const std::vector<StepTime>& times() const { return times_; }

 private:
  enum Engine : std::uint8_t { compute, to_device, to_host };

  void play(const TraceStep& step) {
    ready_ = 0;
    for (const std::size_t earlier : step.after) {
      ready_ = std::max(ready_, earlier < ends_.size() ? ends_[earlier] : 0);
    }
    ends_.push_back(0);
    if (step.kind == StepKind::launch) {
      launch(static_cast<std::size_t>(step.amount));
    } else if (step.kind < StepKind::wait) {
      copy(step);
    } else if (step.kind == StepKind::wait) {
      const double latency =
          wait_factor * std::max(0.0, card_.launch_and_wait_seconds - card_.launch_seconds -
                                          card_.launch_gap_seconds);
      host_ = std::max(host_, ready_ + latency);
      costs_["the call is limited by the host's waits for the GPU"] += latency;
    } else {
      work_on_host(step);
    }
  }

  // The engine is taken for `share` of the time, and the step's successors wait for all of it.
  void issue(Engine engine, double seconds, double share) {
    host_ += issue_cost * card_.launch_seconds;
    const double start = std::max({host_, ready_, free_at_.at(engine)});
    free_at_.at(engine) = start + (seconds * share);
    ends_.back() = start + seconds;
    times_.back().on_device = {start, start + seconds};
  }

  // The harness leaves the L2 cache full of modified lines. Loads push them out, and so do stores,
  // but those then stay there themselves.
  double write_back(const gpusim::KernelProfile& profile) {
    const double pushed_out = std::min(modified_bytes_, profile[Demand::dram_read_bytes]);
    modified_bytes_ -= pushed_out;
    return write_back_factor * std::max(0.0, pushed_out - profile[Demand::dram_write_bytes]) /
           card_.dram_copy_rate;
  }

  void launch(std::size_t number) {
    const gpusim::KernelProfile& profile = trace_.profiles.at(number);
    const KernelTime& time = kernels_.at(number);
    issue(compute, time.seconds + write_back(profile) + card_.launch_gap_seconds,
          time.share_of_card);
    costs_[profile.name + " is limited by " + std::string(time.limit)] += time.seconds;
    costs_["the call is limited by the number of its launches"] += card_.launch_seconds;
    is_lower_bound_ |= profile[Demand::is_lower_bound] != 0;
    doubtful_seconds_ += time.doubt * time.seconds;
    most_doubt_ = std::max(most_doubt_, time.doubt);
  }

  void copy(const TraceStep& step) {
    const double bytes = step.amount;
    if (step.kind == StepKind::pageable_copy) {
      const double seconds =
          (wait_factor * card_.copy_and_wait_seconds) + (bytes / card_.pageable_rate);
      host_ = std::max(host_, ready_) + seconds;
      costs_["the call is limited by copies to or from pageable memory"] += seconds;
      doubtful_seconds_ += bytes / card_.pageable_rate;
    } else if (step.kind == StepKind::copy_to_device || step.kind == StepKind::copy_to_host) {
      const bool is_up = step.kind == StepKind::copy_to_device;
      const bool is_duplex = free_at_.at(is_up ? to_host : to_device) >
                             std::max({host_, ready_, free_at_.at(is_up ? to_device : to_host)});
      const double seconds =
          card_.copy_seconds + (bytes / (is_duplex ? card_.duplex_rate : card_.pinned_rate));
      issue(is_up ? to_device : to_host, seconds, 1);
      costs_["the call is limited by copies over PCIe"] += seconds;
    } else {
      const double seconds =
          (step.kind == StepKind::device_copy ? 2 : 1) * bytes / card_.dram_copy_rate;
      issue(compute, seconds + card_.launch_gap_seconds, 1);
      costs_["the call is limited by copies and fills within the GPU"] += seconds;
    }
  }

  std::pair<double, const char*> host_cost(const TraceStep& step) const {
    const double amount = step.amount;
    switch (step.kind) {
      case StepKind::host_accesses:
        return {amount * card_.host_access_seconds, "loops on the host"};
      case StepKind::allocation:
        return {amount < device_page_bytes / 2
                    ? card_.small_allocation_seconds
                    : card_.allocation_seconds + (amount / card_.allocation_rate),
                "cudaMalloc and cudaFree"};
      case StepKind::pool_allocation:
        return {card_.pool_seconds + (amount / card_.pool_rate),
                "cudaMallocAsync, whose pool starts empty"};
      case StepKind::pinned_allocation:
        return {card_.pinning_seconds + (amount / card_.pinning_rate),
                "the allocation of pinned memory"};
      case StepKind::managed_allocation:
      case StepKind::migration:
        return {card_.managed_seconds + (amount / card_.managed_rate),
                "the page faults of managed memory"};
      default:
        return {card_.stream_seconds, "the creation of streams"};
    }
  }

  void work_on_host(const TraceStep& step) {
    const auto [seconds, cause] = host_cost(step);
    host_ += seconds;
    costs_[std::string("the call is limited by ") + cause] += seconds;
    doubtful_seconds_ += seconds;
  }

  const gpusim::Trace& trace_;
  const gpusim::Card& card_;
  std::vector<KernelTime> kernels_;
  std::vector<double> ends_;  // By step.
  std::vector<StepTime> times_;
  std::array<double, 3> free_at_{};
  double modified_bytes_ = card_.l2_bytes;
  double host_ = 0;
  double ready_ = 0;  // When all that the current step waits for has ended.
  std::map<std::string, double> costs_;
  double doubtful_seconds_ = 0;
  double most_doubt_ = 1;
  bool is_lower_bound_ = false;
};

// Each pass between two barriers of the grid is taken to cost the same.
gpusim::KernelProfile with_barriers(gpusim::KernelProfile profile, double barriers) {
  const double factor = (barriers + 1) / (profile[Demand::grid_barriers] + 1);
  for (auto demand = static_cast<std::size_t>(Demand::issue_slots);
       demand < static_cast<std::size_t>(Demand::grid_barriers); ++demand) {
    profile.demands.at(demand) *= factor;
  }
  for (gpusim::LineProfile& line : profile.lines) {
    line.counts.scale(factor);
  }
  profile[Demand::grid_barriers] = barriers;
  profile[Demand::is_lower_bound] = 0;
  return profile;
}

}  // namespace

CallTime call_time(const gpusim::Trace& trace, const gpusim::Card& card) {
  return StepPlayer(trace, card).result();
}

std::vector<StepTime> step_times(const gpusim::Trace& trace, const gpusim::Card& card) {
  return StepPlayer(trace, card).times();
}

// Of several launches from one line, the largest is taken, since the others may have returned early
// for want of true results.
std::optional<gpusim::Trace> at_real_size(gpusim::Trace small, const gpusim::Trace& real_start) {
  const auto size_of = [&](const TraceStep& step) {
    return step.kind == StepKind::launch
               ? real_start.profiles.at(static_cast<std::size_t>(step.amount))[Demand::issue_slots]
               : step.amount;
  };
  std::map<std::pair<StepKind, std::uint64_t>, const TraceStep*> largest;
  for (const TraceStep& step : real_start.steps) {
    const TraceStep*& known = largest[{step.kind, step.source}];
    known = known == nullptr || size_of(step) > size_of(*known) ? &step : known;
  }
  const std::vector<gpusim::KernelProfile> small_profiles =
      std::exchange(small.profiles, real_start.profiles);
  for (TraceStep& step : small.steps) {
    const auto real = largest.find({step.kind, step.source});
    if (real == largest.end() && step.kind == StepKind::launch) {
      return std::nullopt;
    }
    const double barriers =
        step.kind == StepKind::launch
            ? small_profiles.at(static_cast<std::size_t>(step.amount))[Demand::grid_barriers]
            : 0;
    step.amount = real != largest.end() ? real->second->amount : step.amount;
    if (barriers > 0) {
      small.profiles.push_back(
          with_barriers(small.profiles.at(static_cast<std::size_t>(step.amount)), barriers));
      step.amount = static_cast<double>(small.profiles.size() - 1);
    }
  }
  return small;
}

}  // namespace forkjoin
