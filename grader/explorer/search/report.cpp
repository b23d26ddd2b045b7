#include "explorer/search/report.hpp"

#include "explorer/trace.hpp"
#include "harness/narration.hpp"

namespace forkjoin::explorer {

std::vector<std::vector<std::string>> report_execution(const std::string& schedule) {
  std::vector<std::vector<std::string>> records = execution->ending.records;
  records.push_back({"schedule", schedule, has_dropped_events() ? "cut" : "whole"});
  const auto add = [&](const char* kind, const Mark& mark) {
    // A debugger's user has seen the steps already.
    if (!harness::is_narrating()) {
      records.push_back({kind, std::to_string(mark.thread), mark.text, addresses_of(mark.site)});
    }
  };
  for (const Mark& event : traced_events()) {
    add("step", event);
  }
  if (const std::optional<Failure>& failure = execution->ending.failure) {
    for (const Mark& place : failure->places) {
      add("thread-place", place);
    }
    records.push_back({"finding", failure->verdict, failure->message, failure->advice, ""});
    records.push_back({"stopped"});
  }
  return records;
}

}  // namespace forkjoin::explorer
