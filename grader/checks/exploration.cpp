// The explorer knows only addresses: each step comes with its call stack. addr2line turns those
// into lines, inlined calls among them, and a step belongs to the innermost line that is the
// student's.
#include "checks/exploration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "checks/line_lookup.hpp"
#include "support/schedule.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_steps_shown = 32;
constexpr std::size_t longest_schedule = 100'000;  // It must fit into an environment variable.

std::vector<std::uint64_t> addresses_in(const Strings& record) {
  std::vector<std::uint64_t> addresses;
  for (const std::string& word : words_of(field(record, 3))) {
    addresses.push_back(std::strtoull(word.c_str(), nullptr, 16));
  }
  return addresses;
}

bool has_call_stack(const Strings& record) {
  return field(record, 0) == "step" || field(record, 0) == "thread-place";
}

std::vector<std::uint64_t> addresses_of_stacks(const std::vector<Strings>& records) {
  std::vector<std::uint64_t> addresses;
  for (const Strings& record : records) {
    if (has_call_stack(record)) {
      std::ranges::copy(addresses_in(record), std::back_inserter(addresses));
    }
  }
  return addresses;
}

// A program that is no answer may have headers anywhere.
bool is_users_file(const CheckContext& context, const std::string& file) {
  return context.answer.find_reported(file) != nullptr ||
         (context.tests.empty() && file.starts_with('/') && !file.starts_with("/usr/") &&
          !contains(file, "/include/c++/") &&
          !fs::path(file).filename().string().starts_with("forkjoin_"));
}

struct StackPlace {
  Place place;
  // The tests took the step, perhaps in a function that the answer called.
  bool is_in_tests = false;
};

StackPlace place_of_record(const CheckContext& context, const InlinedLines& lines,
                           const Strings& record) {
  StackPlace found{.place = {.note = field(record, 2)}};
  for (const std::uint64_t address : addresses_in(record)) {
    const auto inlined = lines.find(address);
    for (const Place& place : inlined == lines.end() ? std::vector<Place>() : inlined->second) {
      if (place.line > 0 && is_users_file(context, place.file)) {
        found.place.line = place.line;
        found.place.file = place.file;
        return found;
      }
      // Its bits would mean nothing to the reader, and every std::jthread has one.
      if (place.file.ends_with("/stop_token") && field(record, 0) == "step" &&
          !found.place.note.starts_with("waits")) {
        found.place.note = "uses a stop token";
      }
      found.is_in_tests |= fs::path(place.file).filename() == context.tests.filename();
    }
  }
  return found;
}

// A library function may load one value several times.
void add_step(Interleaving& interleaving, ThreadStep step) {
  std::vector<ThreadStep>& steps = interleaving.steps;
  const auto summary = [](const ThreadStep& one) {
    return std::tie(one.thread, one.place.file, one.place.line, one.place.note);
  };
  if (!steps.empty() && step.place.line > 0 && summary(steps.back()) == summary(step)) {
    return;
  }
  steps.push_back(std::move(step));
  if (steps.size() > most_steps_shown) {
    steps.erase(steps.begin());
    interleaving.is_cut = true;
  }
}

std::string with_separators(std::int64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_separators(number / 1000), number % 1000);
}

}  // namespace

Strings exploration_settings(double effort, double seconds) {
  // The libraries' tables must be complete before the explorer copies them.
  return {"LD_BIND_NOW=1", fmt::format("FORKJOIN_EXPLORE_WORK={}", std::llround(1000 * effort)),
          fmt::format("FORKJOIN_EXPLORE_MILLISECONDS={}", std::llround(1000 * seconds))};
}

std::string replay_setting(const std::string& schedule) {
  return "FORKJOIN_SCHEDULE=" + schedule;
}

Exploration read_exploration(const std::vector<Strings>& records, const std::string& output) {
  Exploration all{.is_complete = true};
  std::optional<int> bound;
  for (const Strings& record : records) {
    const auto number = [&](std::size_t index) {
      return leading_number<int>(field(record, index)).value_or(0);
    };
    if (field(record, 0) == "explored") {
      all.schedules += number(1);
      all.has_more_outcomes |= field(record, 4) == "more-outcomes";
      if (field(record, 3) != "complete") {
        all.is_complete = false;
        bound = std::min(bound.value_or(number(2)), number(2));
      }
    } else if (field(record, 0) == "outcome" && record.size() == 5) {
      all.outcomes.push_back(
          {record[1], number(2), number(3), all.outcomes.empty() ? output : record[4]});
    }
  }
  all.bound = bound.value_or(-1);
  all.is_complete &= all.schedules > 0;
  return all;
}

std::string describe_exploration(const Exploration& exploration) {
  const std::string tried = with_separators(exploration.schedules) + " tried";
  if (exploration.is_complete) {
    return tried + ", and there are no more";
  }
  return exploration.bound < 1
             ? tried
             : tried + ", among them all with up to " + count_of(exploration.bound, "preemption");
}

void read_interleaving(const CheckContext& context, const fs::path& program, ProgramRun& run) {
  const InlinedLines lines =
      look_up_lines(context.machine, program, addresses_of_stacks(run.records));
  std::vector<Place> places;
  std::string schedule;
  for (const Strings& record : run.records) {
    if (field(record, 0) == "schedule" && record.size() == 3 && parse_schedule(record[1])) {
      schedule = record[1].size() <= longest_schedule ? record[1] : "";
      run.interleaving.is_cut = record[2] == "cut";
    }
    if (!has_call_stack(record)) {
      continue;
    }
    auto [place, is_in_tests] = place_of_record(context, lines, record);
    const int thread = leading_number<int>(field(record, 1)).value_or(0);
    if (record[0] == "thread-place" && place.line > 0) {
      place.note = trim(fmt::format("thread {} {}", thread, place.note));
      places.push_back(std::move(place));
    } else if (record[0] == "step" &&
               (field(record, 3).empty() || (place.line > 0 && !is_in_tests))) {
      add_step(run.interleaving, {thread, std::move(place)});
    }
  }
  if (run.fault && run.transcript.stopped_by_finding) {
    run.fault->places = places;
    run.fault->point.schedule = schedule;
    run.fault->interleaving = run.interleaving;
  }
}

}  // namespace forkjoin
