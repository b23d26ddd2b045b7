// The speed model plays the steps on a timeline, and each moment of the call is then charged to a
// step. The time in which the GPU or a copy engine is busy is divided among their steps by their
// lengths. What the host does counts only while they are all idle.
#include "backends/profilers/gpu/modelled_call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/estimate/call_time.hpp"
#include "profile/source_lines.hpp"

namespace forkjoin::gpu_profile {
namespace {

using gpusim::StepKind;
using gpusim::TraceStep;

constexpr std::size_t most_steps_on_the_timeline = 3000;
constexpr std::size_t most_streams_on_the_timeline = 16;

// The union of some periods.
class BusyTime {
 public:
  explicit BusyTime(std::vector<Period> periods) {
    std::ranges::sort(periods, {}, &Period::start);
    for (const Period& period : periods) {
      if (!periods_.empty() && period.start <= periods_.back().end) {
        periods_.back().end = std::max(periods_.back().end, period.end);
      } else {
        periods_.push_back(period);
      }
    }
  }

  double within(const Period& period) const {
    double seconds = 0;
    for (auto busy = std::ranges::upper_bound(periods_, period.start, {}, &Period::end);
         busy != periods_.end() && busy->start < period.end; ++busy) {
      seconds += std::min(busy->end, period.end) - std::max(busy->start, period.start);
    }
    return seconds;
  }

 private:
  std::vector<Period> periods_;
};

struct PlayedCall {
  const gpusim::Trace& trace;
  std::vector<StepTime> times;     // By step.
  std::vector<SourceLine> places;  // As in the trace.

  const SourceLine& place_of(const TraceStep& step) const { return places.at(step.origin.place); }

  // Of the steps of that kind on the device, or of all of them.
  std::vector<Period> periods(std::optional<StepKind> kind) const {
    std::vector<Period> found;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (times[i].on_device.seconds() > 0 &&
          kind.value_or(trace.steps[i].kind) == trace.steps[i].kind) {
        found.push_back(times[i].on_device);
      }
    }
    return found;
  }
};

double bytes_of(const TraceStep& step) {
  const bool has_bytes = step.kind != StepKind::launch && step.kind != StepKind::host_accesses;
  const double passes = step.kind == StepKind::device_copy ? 2 : 1;  // It reads and writes.
  return has_bytes ? passes * step.amount : 0;
}

void charge_steps(const PlayedCall& played, ModelledCall& modelled) {
  const std::vector<Period> periods = played.periods(std::nullopt);
  const BusyTime busy(periods);
  double lengths = 0;
  for (const Period& period : periods) {
    lengths += period.seconds();
  }
  const double share = lengths > 0 ? busy.within({0, modelled.call.seconds}) / lengths : 0;
  std::map<std::pair<SourceLine, Activity>, HostLine> lines;
  for (std::size_t i = 0; i < played.times.size(); ++i) {
    const TraceStep& step = played.trace.steps[i];
    const auto& [on_host, on_device] = played.times[i];
    const SourceLine& place = played.place_of(step);
    if (step.kind == StepKind::host_accesses && step.origin.place == 0) {
      continue;  // These are too few to be a loop.
    }
    HostLine& line =
        lines.try_emplace({place, activity_of(step)}, HostLine{place, activity_of(step)})
            .first->second;
    line.count += 1;
    line.bytes += bytes_of(step);
    line.seconds += on_host.seconds() - busy.within(on_host);
    if (step.kind == StepKind::launch) {
      Launches& launches = modelled.launches[{static_cast<std::size_t>(step.amount), place}];
      launches.count += 1;
      launches.seconds += share * on_device.seconds();
    } else {
      line.seconds += share * on_device.seconds();
    }
  }
  for (const auto& [key, line] : lines) {
    modelled.call.host_lines.push_back(line);
  }
}

void gather_kernels(const gpusim::Trace& trace, const gpusim::Card& card, const Answer& answer,
                    ModelledCall& modelled) {
  using KernelKey = std::pair<std::string, SourceLine>;
  const auto key_of = [&](const LaunchKey& key) {
    return KernelKey(kernel_named(trace.profiles.at(key.profile).name).name, key.place);
  };
  std::map<KernelKey, Kernel> kernels;
  for (const auto& [key, launches] : modelled.launches) {
    const gpusim::KernelProfile& profile = trace.profiles.at(key.profile);
    Kernel& kernel = kernels.try_emplace(key_of(key), kernel_named(profile.name)).first->second;
    kernel.launched_at = key.place;
    add_launches(kernel, profile, launches.count, launches.seconds, card, answer);
  }
  std::vector<Kernel>& sorted = modelled.call.kernels;
  for (auto& [key, kernel] : kernels) {
    sorted.push_back(std::move(kernel));
  }
  std::ranges::stable_sort(sorted, std::greater(), &Kernel::seconds);
  std::map<KernelKey, std::size_t> numbers;
  for (const Kernel& kernel : sorted) {
    numbers.try_emplace({kernel.name, kernel.launched_at}, numbers.size());
  }
  for (auto& [key, launches] : modelled.launches) {
    launches.kernel = numbers.at(key_of(key));
  }
}

double seconds_in_both_directions(const PlayedCall& played) {
  const BusyTime uploads(played.periods(StepKind::copy_to_device));
  double seconds = 0;
  for (const Period& download : played.periods(StepKind::copy_to_host)) {
    seconds += uploads.within(download);
  }
  return seconds;
}

std::string label_of(const TraceStep& step, const gpusim::Trace& trace) {
  if (step.kind == StepKind::launch) {
    return kernel_named(trace.profiles.at(static_cast<std::size_t>(step.amount)).name).name;
  }
  std::string label = name_of(activity_of(step));
  if (activity_of(step) == Activity::pinned_copy) {
    label = step.kind == StepKind::copy_to_device ? "copy to the GPU" : "copy to the host";
  }
  return bytes_of(step) > 0 ? label + ", " + bytes_in_words(step.amount) : label;
}

TimelineSpan::Kind kind_on_host(Activity activity) {
  switch (activity) {
    case Activity::wait:
      return TimelineSpan::Kind::wait;
    case Activity::host_loop:
      return TimelineSpan::Kind::work;
    case Activity::pageable_copy:
    case Activity::migration:
      return TimelineSpan::Kind::transfer;
    default:
      return TimelineSpan::Kind::overhead;
  }
}

void add_span(TimelineTrack& track, const Period& period, TimelineSpan span) {
  span.start = std::max(period.start, track.spans.empty() ? 0 : track.spans.back().end);
  span.end = period.end;
  if (span.end > span.start) {
    track.spans.push_back(std::move(span));
  }
}

void draw_timeline(const PlayedCall& played, ModelledCall& modelled) {
  using Kind = TimelineSpan::Kind;
  std::vector<TimelineTrack>& tracks = modelled.timeline.tracks;
  modelled.timeline.origin = Origin::estimated;
  tracks = {{"host"}};
  std::map<std::size_t, std::size_t> tracks_by_stream;
  for (std::size_t i = 0; i < played.times.size(); ++i) {
    const TraceStep& step = played.trace.steps[i];
    const auto& [on_host, on_device] = played.times[i];
    const bool is_in_stream = on_device.seconds() > 0;
    const bool is_new = is_in_stream && !tracks_by_stream.contains(step.origin.stream);
    if (i == most_steps_on_the_timeline ||
        (is_new && tracks.size() > most_streams_on_the_timeline)) {
      modelled.is_timeline_cut = true;
      return;
    }
    if (is_new) {
      tracks_by_stream[step.origin.stream] = tracks.size();
      const std::size_t number = tracks_by_stream.size() - tracks_by_stream.count(0);
      tracks.push_back(
          {step.origin.stream == 0 ? "default stream" : fmt::format("stream {}", number)});
    }
    const Activity activity = activity_of(step);
    TimelineSpan span{.kind = activity == Activity::launch ? Kind::work : Kind::transfer,
                      .label = label_of(step, played.trace),
                      .place = played.place_of(step)};
    if (is_in_stream) {
      add_span(tracks.at(tracks_by_stream.at(step.origin.stream)), on_device, span);
      span.label.insert(0, "queues ");
    }
    span.kind = kind_on_host(activity);
    add_span(tracks.front(), on_host, span);
  }
}

}  // namespace

Activity activity_of(const TraceStep& step) {
  switch (step.kind) {
    case StepKind::launch:
      return Activity::launch;
    case StepKind::copy_to_device:
    case StepKind::copy_to_host:
      return Activity::pinned_copy;
    case StepKind::pageable_copy:
      return Activity::pageable_copy;
    case StepKind::device_copy:
    case StepKind::fill:
      return Activity::device_copy;
    case StepKind::other_work:
      return step.origin.is_library_call ? Activity::library_call : Activity::other_work;
    case StepKind::wait:
      return Activity::wait;
    case StepKind::host_accesses:
      return Activity::host_loop;
    case StepKind::migration:
      return Activity::migration;
    case StepKind::stream:
      return Activity::stream;
    default:
      return Activity::allocation;
  }
}

ModelledCall model_call(const gpusim::Trace& trace, const gpusim::Card& card,
                        const Answer& answer) {
  const CallTime time = call_time(trace, card);
  PlayedCall played{trace, step_times(trace, card)};
  for (const gpusim::CodePlace& place : trace.places) {
    played.places.push_back(line_of_answer(answer, place.file, place.line));
  }
  ModelledCall modelled{.call = {.seconds = time.seconds, .sms = card.sms},
                        .is_lower_bound = time.is_lower_bound};
  charge_steps(played, modelled);
  gather_kernels(trace, card, answer, modelled);
  modelled.call.copy_overlap = seconds_in_both_directions(played) / time.seconds;
  draw_timeline(played, modelled);
  return modelled;
}

}  // namespace forkjoin::gpu_profile
