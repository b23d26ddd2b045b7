#include "report/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace forkjoin {
namespace {

Json check_json(const CheckResult& check, const std::string& file) {
  Json json = {{"name", name_of(check.check)},
               {"status", status_names.at(static_cast<std::size_t>(check.status))},
               {check.status == Status::skipped ? "reason" : "summary", check.summary},
               {"verdict", name_of(check.verdict)},
               {"findings", Json::array()}};
  if (check.is_blocked()) {
    json["blocked"] = true;
  }
  if (check.hidden) {
    json["hidden"] = true;
  }
  for (const Finding& finding : check.findings) {
    json["findings"].push_back(finding_json(finding, file));
  }
  if (!check.printed.empty()) {
    json["output"] = check.printed;
  }
  return json;
}

Json speed_json(const Speed& speed) {
  const Comparison& comparison = speed.comparison;
  return {{"ratio", comparison.ratio.median},
          {"low", comparison.ratio.low},
          {"high", comparison.ratio.high},
          {"pass_mark", speed.pass_mark},
          {"seconds", comparison.answer_seconds},
          {"reference_seconds", comparison.reference_seconds},
          {"pairs", comparison.pairs},
          {"cores", speed.cores},
          {"bytes_per_call", speed.bytes_per_call},
          {"against", speed.against_stub ? "stub" : "reference"},
          {"source", speed.is_estimated() ? "estimated" : "measured"},
          {"card", speed.is_estimated() ? Json(speed.card) : Json()},
          {"limit", speed.is_estimated() ? Json(speed.limit) : Json()}};
}

Json points_json(const std::vector<ScalePoint>& curve) {
  Json list = Json::array();
  for (const ScalePoint& point : curve) {
    list.push_back({{"ranks", point.ranks},
                    {"messages", json_number(point.messages)},
                    {"bytes", json_number(point.bytes)},
                    {"rounds", json_number(point.rounds)},
                    {"seconds", point.seconds ? Json(*point.seconds) : Json()}});
  }
  return list;
}

Json simulated_points_json(const std::vector<SimulatedPoint>& points) {
  Json list = Json::array();
  for (const SimulatedPoint& point : points) {
    list.push_back({{"ranks", point.ranks},
                    {"size", json_number(point.size)},
                    {"seconds", point.seconds},
                    {"computing", point.computing}});
  }
  return list;
}

Json simulated_json(const SimulatedScaling& scaling) {
  const Cluster& cluster = scaling.cluster;
  Json json = {{"cluster",
                {{"nodes", cluster.nodes},
                 {"topology", cluster.topology},
                 {"link_latency", cluster.link_latency},
                 {"link_bandwidth", cluster.link_bandwidth},
                 {"flops", cluster.flops},
                 {"seconds_per_block", cluster.seconds_per_block}}},
               {"size_name", scaling.size_name}};
  for (const auto& [side, curves] :
       {std::pair("answer", scaling.answer), {"reference", scaling.reference}}) {
    json[side] = {{"strong", simulated_points_json(curves.strong)},
                  {"weak", simulated_points_json(curves.weak)},
                  {"unassessed", curves.unassessed.empty() ? Json() : Json(curves.unassessed)}};
  }
  return json;
}

Json estimate_json(const Estimate& estimate) {
  return {{"median", estimate.median}, {"low", estimate.low}, {"high", estimate.high}};
}

Json speedups_json(const Speedups& speedups) {
  Json json = {
      {"over", "threads"}, {"rounds", speedups.rounds}, {"machine_busy", speedups.machine_busy}};
  for (const auto& [side, curve] :
       {std::pair("answer", speedups.answer), {"reference", speedups.reference}}) {
    for (const SpeedupPoint& point : curve.points) {
      const std::optional<double> fraction = karp_flatt(point);
      json[side].push_back({{"threads", point.threads},
                            {"seconds", point.seconds},
                            {"speedup", estimate_json(point.speedup)},
                            {"efficiency", point.efficiency()},
                            {"karp_flatt", fraction ? Json(*fraction) : Json()},
                            {"noisy", point.is_noisy()}});
    }
    Json fit = estimate_json(curve.serial_fraction);
    fit["fits"] = follows_amdahl(curve);
    json["serial_fraction"][side] = speedups.machine_busy ? Json() : fit;
  }
  return json;
}

Json pictures_json(const SavedPictures& pictures) {
  const PictureSource& source = pictures.source;
  return {{"test", source.test},
          {"yours", display_path(pictures.yours)},
          {"expected", display_path(pictures.expected)},
          {"difference", display_path(pictures.difference)},
          {"wrong_pixels", source.wrong_pixels},
          {"left", source.left},
          {"top", source.top},
          {"width", source.width},
          {"height", source.height},
          {"scale", pictures.scale}};
}

}  // namespace

Json json_number(double value) {
  const double rounded = std::round(100 * value) / 100;
  return rounded == std::floor(rounded) ? Json(static_cast<std::int64_t>(rounded)) : Json(rounded);
}

Json result_json(const Result& result) {
  Json checks = Json::array();
  for (const CheckResult& check : result.checks) {
    checks.push_back(check_json(check, result.file.filename()));
  }
  Json json = {{"exercise", result.exercise},
               {"verdict", name_of(result.verdict)},
               {"seed", result.seed},
               {"score", json_number(result.score)},
               {"max_score", json_number(result.max_score)},
               {"unassessed", json_number(result.unassessed)},
               {"file", display_path(result.file)},
               {"deciding_check", name_of(result.deciding_check)},
               {"checks", checks},
               {"speed", result.speed ? speed_json(*result.speed) : Json()},
               {"device", result.device.empty() ? Json() : Json(result.device)},
               {"isolation", result.isolation},
               {"network_open", result.network_open},
               {"course_version", result.course_version},
               {"compiler", result.compiler},
               {"machine", result.machine},
               {"outside_task", Json::array()}};
  for (const OutsideUse& use : result.outside_task) {
    Json entry = {{"what", use.what}, {"line", use.line > 0 ? Json(use.line) : Json()}};
    if (!use.file.empty()) {
      entry["file"] = use.file;
    }
    json["outside_task"].push_back(entry);
  }
  for (const SubsetResult& subset : result.subsets) {
    json["subsets"].push_back(
        {{"key", subset.key}, {"verdict", name_of(subset.verdict)}, {"race", subset.has_race}});
  }
  if (result.pictures) {
    json["pictures"] = pictures_json(*result.pictures);
  }
  if (result.scaling) {
    json["scaling"] = {{"over", "ranks"},
                       {"answer", points_json(result.scaling->answer)},
                       {"reference", points_json(result.scaling->reference)},
                       {"simulated", simulated_json(result.scaling->simulated)}};
  } else if (result.speedups) {
    json["scaling"] = speedups_json(*result.speedups);
  }
  return json;
}

Json schedule_json(const std::string& schedule, const Interleaving& interleaving,
                   const std::string& file) {
  Json steps = Json::array();
  for (const auto& [thread, place] : interleaving.steps) {
    steps.push_back({{"thread", thread},
                     {"file", place.file.empty() ? file : display_path(place.file)},
                     {"line", place.line > 0 ? Json(place.line) : Json()},
                     {"code", place.code},
                     {"action", place.note}});
  }
  return {{"replay", schedule}, {"cut", interleaving.is_cut}, {"steps", steps}};
}

Json finding_json(const Finding& finding, const std::string& file) {
  const auto file_of = [&](const Place& place) {
    return place.file.empty() ? file : display_path(place.file);
  };
  Json json = {
      {"message", finding.message},
      {"verdict", finding.verdict == Verdict::passed ? Json() : Json(name_of(finding.verdict))},
      {"file", finding.places.empty() ? file : file_of(finding.places[0])},
      {"line", finding.places.empty() ? Json() : Json(finding.places[0].line)},
      {"severity", finding.verdict == Verdict::passed ? "warning" : "error"},
      {"test", finding.test.empty() ? Json() : Json(finding.test)},
      {"facts", Json::array()},
      {"places", Json::array()},
      {"advice", finding.advice}};
  for (const Fact& fact : finding.facts) {
    json["facts"].push_back({{"label", fact.label}, {"text", fact.text}});
  }
  for (const Place& place : finding.places) {
    json["places"].push_back({{"file", file_of(place)},
                              {"line", place.line},
                              {"code", place.code},
                              {"note", place.note}});
  }
  if (!finding.point.schedule.empty()) {
    json["schedule"] = schedule_json(finding.point.schedule, finding.interleaving, file);
  }
  return json;
}

std::string format_json(const std::vector<Result>& results) {
  Json list = Json::array();
  for (const Result& result : results) {
    list.push_back(result_json(result));
  }
  return to_text({{"schema", json_schema}, {"results", list}});
}

std::string to_text(const Json& json) {
  // GitHub's runner would obey "##[" in a student's output.
  return replace_all(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n", "##[",
                     "#\\u0023[");
}

}  // namespace forkjoin
