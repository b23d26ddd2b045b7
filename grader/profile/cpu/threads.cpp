// A sample stands for the time since its thread's last one. Each call is cut into equal slots, and
// the cores that no thread uses in a slot are charged to the line that is running then. If enough
// threads ever run that line, the work on it is uneven. If not, it is a serial part.
#include "profile/cpu/threads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "profile/source_lines.hpp"
#include "support/encoding.hpp"

namespace forkjoin::cpu {
namespace {

constexpr std::size_t most_tracks = 32;

using CallSamples = std::vector<const ThreadSample*>;

std::vector<CallSamples> samples_by_call(const std::vector<ThreadSample>& samples,
                                         const Recording& recording) {
  std::vector<CallSamples> calls(recording.calls.size());
  for (const ThreadSample& sample : samples) {
    calls.at(sample.call).push_back(&sample);
  }
  return calls;
}

double wall_seconds(const ThreadSample& sample) {
  return sample.seconds + sample.lost_seconds;
}

// The most threads that run each line within one call.
std::map<SourceLine, int> teams_of_lines(const std::vector<CallSamples>& calls) {
  std::map<SourceLine, int> teams;
  for (const CallSamples& call : calls) {
    std::map<SourceLine, std::set<std::uint32_t>> threads;
    for (const ThreadSample* sample : call) {
      if (!sample->is_idle()) {
        threads[sample->line].insert(sample->thread);
      }
    }
    for (const auto& [line, team] : threads) {
      teams[line] = std::max(teams[line], static_cast<int>(team.size()));
    }
  }
  return teams;
}

struct Slot {
  int working = 0;
  int team = 0;
  const SourceLine* line = nullptr;
};

std::vector<Slot> slots_of(const CallSamples& samples, const RecordedCall& call,
                           const std::map<SourceLine, int>& teams) {
  std::vector<Slot> slots(std::clamp<std::size_t>(samples.size(), 1, 400));
  const double width = seconds_of(call) / slots.size();
  const auto slot_at = [&](double time) {
    return static_cast<std::size_t>(
        std::clamp<double>(std::round((time - call.start) / width), 0, slots.size()));
  };
  for (const ThreadSample* sample : samples) {
    if (sample->is_idle()) {
      continue;
    }
    const int team = teams.at(sample->line);
    for (std::size_t i = slot_at(sample->time - wall_seconds(*sample)); i < slot_at(sample->time);
         ++i) {
      slots[i] = {slots[i].working + 1, std::max(slots[i].team, team), &sample->line};
    }
  }
  return slots;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

// Whether the threads go from work to waiting and back about as often as they are sampled.
bool waits_are_short(const std::vector<ThreadSample>& samples) {
  std::map<std::uint32_t, const ThreadSample*> last;
  double waiting = 0;
  double waits = 0;
  for (const ThreadSample& sample : samples) {
    const ThreadSample* earlier = std::exchange(last[sample.thread], &sample);
    if (earlier != nullptr && earlier->call == sample.call && earlier->is_idle()) {
      ++waiting;
      waits += sample.is_idle() ? 0 : 1;
    }
  }
  return waits >= 20 && waiting < 12 * waits;
}

void add_balance(const std::vector<CallSamples>& calls, CoreUse& use) {
  std::vector<double> imbalances;
  std::vector<double> counts;
  for (const CallSamples& call : calls) {
    std::map<std::uint32_t, double> work;
    double total = 0;
    for (const ThreadSample* sample : call) {
      if (!sample->is_idle() && sample->activity != Activity::starting) {
        work[sample->thread] += sample->seconds;
        total += sample->seconds;
      }
    }
    if (total > 0) {
      imbalances.push_back(work[largest_key(work)] * work.size() / total);
      counts.push_back(work.size());
    }
  }
  use.imbalance = std::max(1.0, median_of(imbalances));
  use.working_threads = median_of(counts);
}

TimelineSpan span_of(const ThreadSample& sample, double start) {
  TimelineSpan span{.start = std::max(0.0, sample.time - wall_seconds(sample) - start),
                    .end = sample.time - start,
                    .label = "work",
                    .place = sample.line};
  if (sample.is_idle() || sample.activity == Activity::locking) {
    span.kind = TimelineSpan::Kind::wait;
    span.label = sample.is_idle() ? "waits" : "lock";
  } else if (sample.is_overhead()) {
    span.kind = TimelineSpan::Kind::overhead;
    span.label = sample.activity == Activity::starting ? "starts a thread or task" : "scheduling";
  } else if (sample.activity == Activity::allocating) {
    span.kind = TimelineSpan::Kind::overhead;
    span.label = "allocation";
  }
  return span;
}

void append_span(TimelineTrack& track, TimelineSpan span) {
  if (!track.spans.empty()) {
    TimelineSpan& last = track.spans.back();
    const bool touches = span.start - last.end < 1e-6;
    span.start = std::max(span.start, last.end);
    span.end = std::max(span.end, span.start);
    if (touches && last.label == span.label && last.place == span.place) {
      last.end = span.end;
      return;
    }
  }
  track.spans.push_back(std::move(span));
}

}  // namespace

CoreUse measure_core_use(const std::vector<ThreadSample>& samples, const Recording& recording,
                         int cores) {
  const std::vector<CallSamples> calls = samples_by_call(samples, recording);
  const std::map<SourceLine, int> teams = teams_of_lines(calls);
  const double total = recording.total_seconds();
  // In a call of a few samples, every wait is short.
  CoreUse use{.has_short_waits =
                  samples.size() > 12 * calls.size() * cores && waits_are_short(samples)};
  std::map<SourceLine, double> unused;
  std::map<SourceLine, double> uneven;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const std::vector<Slot> slots = slots_of(calls[i], recording.calls[i], teams);
    const double share = seconds_of(recording.calls[i]) / slots.size() / total;
    for (const Slot& slot : slots) {
      if (slot.working == 0) {
        continue;
      }
      const int team = std::clamp(std::max(slot.team, slot.working), 1, cores);
      const double unused_share = share * (cores - team) / cores;
      const double uneven_share = share * std::max(0, team - slot.working) / cores;
      use.unused_share += unused_share;
      use.uneven_share += uneven_share;
      use.together_share += slot.working > 1 ? share : 0;
      unused[*slot.line] += unused_share;
      uneven[*slot.line] += uneven_share;
    }
  }
  double stalled = 1 - use.unused_share - use.uneven_share;
  for (const ThreadSample& sample : samples) {
    use.lost_share += sample.lost_seconds / total / cores;
    stalled -= sample.is_idle() ? 0 : wall_seconds(sample) / total / cores;
  }
  use.stalled_share = std::max(0.0, stalled);
  unused.erase(SourceLine());
  uneven.erase(SourceLine());
  use.unused_line = largest_key(unused);
  use.uneven_line = largest_key(uneven);
  add_balance(calls, use);
  return use;
}

Timeline thread_timeline(const std::vector<ThreadSample>& samples, const Recording& recording) {
  std::vector<double> lengths;
  std::ranges::transform(recording.calls, std::back_inserter(lengths), seconds_of);
  const auto chosen = std::ranges::find(lengths, median_of(lengths)) - lengths.begin();
  const CallSamples call = samples_by_call(samples, recording).at(chosen);
  std::map<std::uint32_t, TimelineTrack> threads;
  for (const ThreadSample* sample : call) {
    append_span(threads[sample->thread], span_of(*sample, recording.calls[chosen].start));
  }
  Timeline timeline;
  const bool shares_tracks = threads.size() > most_tracks;
  for (auto& [number, track] : threads) {
    const double start = track.spans[0].start;
    // Threads that follow each other share a track, if there are many.
    const auto free = std::ranges::find_if(timeline.tracks, [&](const TimelineTrack& other) {
      return shares_tracks && other.name != "main" && other.spans.back().end <= start;
    });
    if (free != timeline.tracks.end()) {
      std::ranges::move(track.spans, std::back_inserter(free->spans));
    } else if (timeline.tracks.size() < most_tracks) {
      track.name = number == 0 ? "main"
                               : fmt::format("{} {}", shares_tracks ? "threads" : "thread",
                                             timeline.tracks.size());
      timeline.tracks.push_back(std::move(track));
    }
  }
  return timeline;
}

ProfileTable thread_table(const Timeline& timeline) {
  ProfileTable table{.key = "threads",
                     .title = "Each thread, in the call of the timeline",
                     .columns = {{"thread", "thread"},
                                 {"work_ms", "work (ms)"},
                                 {"wait_ms", "waits (ms)"},
                                 {"overhead_ms", "overhead (ms)"}}};
  for (const TimelineTrack& track : timeline.tracks) {
    std::map<TimelineSpan::Kind, double> milliseconds;
    for (const TimelineSpan& span : track.spans) {
      milliseconds[span.kind] += 1e3 * (span.end - span.start);
    }
    table.rows.push_back({track.name, milliseconds[TimelineSpan::Kind::work],
                          milliseconds[TimelineSpan::Kind::wait],
                          milliseconds[TimelineSpan::Kind::overhead]});
  }
  return table;
}

ProfileTable lock_table(const std::vector<ThreadSample>& samples, const Recording& recording,
                        const Answer& answer) {
  std::map<SourceLine, double> seconds;
  for (const ThreadSample& sample : samples) {
    if (sample.activity == Activity::locking && sample.line.line > 0) {
      seconds[sample.line] += sample.seconds / recording.calls.size();
    }
  }
  ProfileTable table{
      .key = "locks",
      .title = "Locks, the most contended first",
      .columns = {{"line", "where"}, {"ms", "all threads' time in a call (ms)"}, {"code", "code"}}};
  while (!seconds.empty() && table.rows.size() < 10) {
    const auto longest = seconds.extract(largest_key(seconds));
    table.rows.push_back({line_in_words(longest.key(), answer), 1e3 * longest.mapped(),
                          code_of(longest.key(), answer)});
  }
  return table;
}

std::string line_in_words(const SourceLine& line, const Answer& answer) {
  if (line.line == 0) {
    return "your code";
  }
  return fmt::format("line {}{}", line.line,
                     line.file == answer.files.at(0).name ? "" : " of " + printable(line.file));
}

}  // namespace forkjoin::cpu
