// A span is a complete event ("X"). Perfetto keeps whole nanoseconds, and drops a slice that partly
// overlaps another, so the ends are rounded first and the durations computed from them.
//
// A message is a pair of flow events ("s" and "f"). Perfetto attaches each to the slice that
// encloses it, so one at the edge of its span is moved a nanosecond inside, and one outside every
// span gets an empty slice of its own. The end of a flow must not come before its start.
#include "report/profile/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profile/source_lines.hpp"

namespace forkjoin {
namespace {

struct TraceSlice {
  long long start = 0;
  long long end = 0;
};

long long trace_nanoseconds(double seconds) {
  return seconds > 0 ? std::llround(std::min(seconds, 1e6) * 1e9) : 0;
}

std::string trace_microseconds(long long nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

class TraceWriter {
 public:
  void add(int process, const std::string& name, const Timeline& timeline) {
    if (timeline.tracks.empty()) {
      return;
    }
    process_ = process;
    first_thread_ += slices_.size();
    slices_.assign(timeline.tracks.size(), {});
    add_name("process_name", 0, fmt::format("{} ({})", name, name_of(timeline.origin)));
    for (std::size_t track = 0; track < timeline.tracks.size(); ++track) {
      add_name("thread_name", track, timeline.tracks[track].name);
      for (const TimelineSpan& span : timeline.tracks[track].spans) {
        add_span(track, span);
      }
    }
    for (const TimelineMessage& message : timeline.messages) {
      if (message.from < slices_.size() && message.to < slices_.size()) {
        add_message(message);
      }
    }
  }

  std::string text() const {
    return events_.empty() ? ""
                           : "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n" +
                                 join(events_, ",\n") + "\n]}\n";
  }

 private:
  void add_event(std::size_t track, const std::string& fields) {
    events_.push_back(
        fmt::format(R"({{{},"pid":{},"tid":{}}})", fields, process_, first_thread_ + track));
  }

  void add_name(const char* kind, std::size_t track, const std::string& name) {
    add_event(track,
              fmt::format(R"("ph":"M","name":"{}","args":{{"name":{}}})", kind, json_string(name)));
  }

  void add_slice(std::size_t track, TraceSlice slice, const char* category, const std::string& name,
                 const std::string& arguments) {
    add_event(track, fmt::format(R"("ph":"X","cat":"{}","name":{},"ts":{},"dur":{},"args":{{{}}})",
                                 category, json_string(name), trace_microseconds(slice.start),
                                 trace_microseconds(slice.end - slice.start), arguments));
  }

  void add_span(std::size_t track, const TimelineSpan& span) {
    std::vector<TraceSlice>& earlier = slices_[track];
    const long long start =
        std::max(trace_nanoseconds(span.start), earlier.empty() ? 0 : earlier.back().end);
    earlier.push_back({start, std::max(start, trace_nanoseconds(span.end))});
    add_slice(track, earlier.back(), name_of(span.kind),
              span.label.empty() ? name_of(span.kind) : span.label,
              span.place.line > 0 ? R"("line":)" + json_string(place_text(span.place)) : "");
  }

  // The time nearest to `time` inside its span. Where two spans meet, a message leaves from the
  // later and arrives in the earlier.
  long long inside_slice(std::size_t track, long long time, bool arrives) {
    const std::vector<TraceSlice>& slices = slices_[track];
    const auto slice =
        std::ranges::lower_bound(slices, time + (arrives ? 0 : 1), {}, &TraceSlice::end);
    if (slice != slices.end() && slice->start <= time) {
      return slice->end - slice->start < 2 ? slice->start
                                           : std::clamp(time, slice->start + 1, slice->end - 1);
    }
    add_slice(track, {time, time}, "message", arrives ? "receive" : "send", "");
    return time;
  }

  void add_message(const TimelineMessage& message) {
    const long long sent = inside_slice(message.from, trace_nanoseconds(message.sent), false);
    const long long received =
        inside_slice(message.to, std::max(sent + 2, trace_nanoseconds(message.received)), true);
    const std::string common = fmt::format(R"("cat":"message","name":"{} bytes","id":{})",
                                           figure_text(message.bytes), ++flows_);
    add_event(message.from,
              fmt::format(R"("ph":"s",{},"ts":{})", common, trace_microseconds(sent)));
    add_event(message.to,
              fmt::format(R"("ph":"f","bp":"e",{},"ts":{})", common, trace_microseconds(received)));
  }

  Strings events_;
  int process_ = 0;
  std::size_t first_thread_ = 100;  // No two threads have one id, even in different processes.
  std::vector<std::vector<TraceSlice>> slices_;
  std::size_t flows_ = 0;
};

}  // namespace

std::string format_trace(const ProfileReport& report) {
  TraceWriter writer;
  writer.add(1, report.answer_name(), report.profile.answer.timeline);
  if (report.profile.reference) {
    writer.add(2, report.reference_name(), report.profile.reference->timeline);
  }
  return writer.text();
}

}  // namespace forkjoin
