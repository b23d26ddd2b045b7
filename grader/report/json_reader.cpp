#include "report/json_reader.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace forkjoin {
namespace {

std::string text_at(const Json& json, const char* key) {
  return json.contains(key) && !json.at(key).is_null() ? json.at(key).get<std::string>() : "";
}

Verdict verdict_at(const Json& json) {
  const std::string name = text_at(json, "verdict");
  return name.empty() ? Verdict::passed : verdict_named(name).value();
}

Finding parse_finding(const Json& json, const std::string& main_file) {
  Finding finding{.verdict = verdict_at(json),
                  .message = text_at(json, "message"),
                  .test = text_at(json, "test"),
                  .advice = text_at(json, "advice")};
  for (const Json& fact : json.at("facts")) {
    finding.facts.push_back({text_at(fact, "label"), text_at(fact, "text")});
  }
  for (const Json& place : json.at("places")) {
    const std::string file = text_at(place, "file");
    finding.places.push_back({.line = place.at("line"),
                              .note = text_at(place, "note"),
                              .code = text_at(place, "code"),
                              .file = file == main_file ? "" : file});
  }
  if (json.contains("schedule")) {
    const Json& schedule = json.at("schedule");
    finding.point.schedule = text_at(schedule, "replay");
    finding.interleaving.is_cut = schedule.at("cut");
    for (const Json& step : schedule.at("steps")) {
      const std::string file = text_at(step, "file");
      finding.interleaving.steps.push_back(
          {step.at("thread"),
           {.line = step.at("line").is_null() ? 0 : step.at("line").get<int>(),
            .note = text_at(step, "action"),
            .code = text_at(step, "code"),
            .file = file == main_file ? "" : file}});
    }
  }
  return finding;
}

SkipReason parse_skip_reason(const Json& check) {
  if (!check.contains("reason")) {
    return SkipReason::none;
  }
  if (check.value("blocked", false)) {
    return SkipReason::blocked;
  }
  return check.at("reason") == timing_off_text ? SkipReason::timing_off : SkipReason::unavailable;
}

CheckResult parse_check(const Json& json, const std::string& main_file) {
  const auto status =
      std::ranges::find(status_names, text_at(json, "status")) - status_names.begin();
  CheckResult check{.check = check_named(text_at(json, "name")).value(),
                    .status = std::min(static_cast<Status>(status), Status::skipped),
                    .verdict = verdict_at(json),
                    .summary = text_at(json, "summary") + text_at(json, "reason"),
                    .skip_reason = parse_skip_reason(json),
                    .hidden = json.value("hidden", false),
                    .printed = text_at(json, "output")};
  for (const Json& finding : json.at("findings")) {
    check.findings.push_back(parse_finding(finding, main_file));
  }
  return check;
}

Speed parse_speed(const Json& json) {
  // JSON has no infinity, which is where an interval from few pairs ends.
  const auto end = [&](const char* key) {
    return json.at(key).is_null() ? std::numeric_limits<double>::infinity()
                                  : json.at(key).get<double>();
  };
  const bool is_estimated = json.value("source", "measured") == "estimated";
  return {.comparison = {.ratio = {json.at("ratio"), end("low"), end("high")},
                         .answer_seconds = json.at("seconds"),
                         .reference_seconds = json.at("reference_seconds"),
                         .pairs = json.at("pairs")},
          .pass_mark = json.at("pass_mark"),
          .bytes_per_call = json.at("bytes_per_call"),
          .cores = json.at("cores"),
          .against_stub = json.at("against") == "stub",
          .card = is_estimated ? json.at("card") : "",
          .limit = is_estimated ? json.at("limit") : ""};
}

}  // namespace

bool is_nested_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest_json; ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '[' || text[i] == '{') {
      ++depth;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
  return depth > deepest_json;
}

Json parse_json(std::string_view text) {
  return is_nested_too_deeply(text) ? Json(Json::value_t::discarded)
                                    : Json::parse(text, nullptr, false);
}

Result parse_result(const Json& json) {
  Result result{.exercise = text_at(json, "exercise"),
                .file = text_at(json, "file"),
                .verdict = verdict_at(json),
                .seed = json.at("seed"),
                .score = json.at("score"),
                .max_score = json.at("max_score"),
                .unassessed = json.at("unassessed"),
                .deciding_check = check_named(text_at(json, "deciding_check")).value(),
                .device = text_at(json, "device"),
                .isolation = json.at("isolation").get<Strings>(),
                .network_open = json.at("network_open"),
                .course_version = text_at(json, "course_version"),
                .compiler = text_at(json, "compiler"),
                .machine = text_at(json, "machine")};
  for (const Json& check : json.at("checks")) {
    result.checks.push_back(parse_check(check, result.file.filename()));
  }
  if (!json.at("speed").is_null()) {
    result.speed = parse_speed(json.at("speed"));
  }
  for (const Json& use : json.value("outside_task", Json::array())) {
    result.outside_task.push_back({text_at(use, "what"),
                                   use.at("line").is_null() ? 0 : use.at("line").get<int>(),
                                   text_at(use, "file")});
  }
  for (const Json& subset : json.value("subsets", Json::array())) {
    result.subsets.push_back({subset.at("key"), verdict_at(subset), subset.at("race")});
  }
  return result;
}

}  // namespace forkjoin
