#include "backends/estimate/trace_records.hpp"

#include <algorithm>
#include <cmath>

#include "backends/estimate/call_time.hpp"

namespace forkjoin {
namespace {

using gpusim::Demand;
using gpusim::StepKind;

std::optional<gpusim::KernelProfile> profile_in(const Strings& record) {
  gpusim::KernelProfile profile;
  if (record.size() != profile.demands.size() + 2) {
    return std::nullopt;
  }
  profile.name = record[1].substr(0, 200);
  for (std::size_t i = 0; i < profile.demands.size(); ++i) {
    const double demand = leading_number<double>(record[i + 2]).value_or(-1);
    if (std::isnan(demand) || demand < 0 || demand >= 1e30) {
      return std::nullopt;
    }
    profile.demands.at(i) = demand;
  }
  for (const Demand count : {Demand::blocks, Demand::resident_blocks}) {
    profile[count] = std::max(profile[count], 1.0);
  }
  return profile;
}

std::optional<gpusim::TraceStep> step_in(const std::string& text, std::size_t profiles) {
  std::vector<std::uint64_t> numbers;
  for (const std::string& word : words_of(text)) {
    numbers.push_back(leading_number<std::uint64_t>(word).value_or(0));
  }
  if (numbers.size() < 3 || numbers[0] >= static_cast<std::uint64_t>(StepKind::count) ||
      (static_cast<StepKind>(numbers[0]) == StepKind::launch && numbers[1] >= profiles)) {
    return std::nullopt;
  }
  return gpusim::TraceStep{static_cast<StepKind>(numbers[0]),
                           static_cast<double>(numbers[1]),
                           numbers[2],
                           {numbers.begin() + 3, numbers.end()}};
}

// A field that is missing or is no number gives 0.
template <typename Number>
Number number_at(const Strings& fields, std::size_t index) {
  return index < fields.size() ? leading_number<Number>(fields[index]).value_or(0) : 0;
}

// What only a profile needs. `origins` counts the steps that have theirs.
void add_details(gpusim::Trace& trace, const Strings& record, std::size_t& origins) {
  if (record[0] == "resources" && !trace.profiles.empty()) {
    trace.profiles.back().resources = {
        number_at<unsigned>(record, 1), number_at<unsigned>(record, 2),
        number_at<unsigned>(record, 3), number_at<unsigned>(record, 4)};
  } else if (record[0] == "kernel-line" && !trace.profiles.empty()) {
    gpusim::LineProfile line{.place = {record[1], number_at<int>(record, 2)}};
    for (std::size_t i = 0; i < line.counts.values.size(); ++i) {
      line.counts.values.at(i) = static_cast<double>(number_at<std::uint64_t>(record, i + 3));
    }
    trace.profiles.back().lines.push_back(line);
  } else if (record[0] == "step-place") {
    trace.places.push_back({record[1], number_at<int>(record, 2)});
  }
  for (std::size_t i = 1;
       record[0] == "origins" && i < record.size() && origins < trace.steps.size(); ++i) {
    const Strings words = words_of(record[i]);
    const auto place = number_at<std::size_t>(words, 0);
    trace.steps[origins++].origin = {place < trace.places.size() ? place : 0,
                                     number_at<std::size_t>(words, 1),
                                     number_at<int>(words, 2) != 0};
  }
}

// Returns false if the record is malformed.
bool add_to(gpusim::Trace& trace, const Strings& record) {
  if (record[0] == "profile") {
    const std::optional<gpusim::KernelProfile> profile = profile_in(record);
    trace.profiles.push_back(profile.value_or(gpusim::KernelProfile()));
    return profile.has_value();
  }
  for (std::size_t i = 1; record[0] == "steps" && i < record.size(); ++i) {
    std::optional<gpusim::TraceStep> step = step_in(record[i], trace.profiles.size());
    if (!step) {
      return false;
    }
    trace.steps.push_back(*std::move(step));
  }
  return true;
}

}  // namespace

std::optional<SampledCall> read_sampled_call(const std::vector<Strings>& records, Details details) {
  std::size_t origins = 0;
  SampledCall call;
  std::vector<gpusim::Trace> traces(1);
  for (const Strings& record : records) {
    if (record.size() < 2) {
      continue;
    }
    if (record[0] == "bytes-per-call") {
      call.bytes = static_cast<double>(leading_number<std::uint64_t>(record[1]).value_or(0));
    } else if (record[0] == "trace-end") {
      traces.back().end =
          record[1] == "complete" ? gpusim::TraceEnd::complete : gpusim::TraceEnd::cut_short;
      traces.emplace_back();
      origins = 0;
    } else if (!add_to(traces.back(), record)) {
      return std::nullopt;
    } else if (details == Details::read) {
      add_details(traces.back(), record, origins);
    }
  }
  call.has_counted_steps = traces.size() == 3;
  std::optional<gpusim::Trace> trace =
      call.has_counted_steps ? at_real_size(traces[0], traces[1]) : traces[0];
  if (!trace || trace->end == gpusim::TraceEnd::none) {
    return std::nullopt;
  }
  call.trace = *std::move(trace);
  return call;
}

}  // namespace forkjoin
