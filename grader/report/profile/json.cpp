#include "report/profile/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/json.hpp"

namespace forkjoin {
namespace {

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json known_or_null(double value) {
  return value > 0 ? Json(value) : Json();
}

Json source_line_json(const SourceLine& place) {
  return {{"file", place.line > 0 ? Json(place.file) : Json()},
          {"line", place.line > 0 ? Json(place.line) : Json()}};
}

Json code_row_json(const SourceLine& place, double share, const std::string& code) {
  Json json = source_line_json(place);
  json["share"] = share;
  json["code"] = code;
  return json;
}

Json rate_json(double amount, const ProfileRate& rate) {
  return {{"per_call", known_or_null(amount)},
          {"per_second", known_or_null(rate.per_second)},
          {"limit", known_or_null(rate.limit)},
          {"share", known_or_null(rate.share())},
          {"source", name_of(rate.origin)}};
}

Json profile_table_json(const ProfileTable& table) {
  Json json = {{"title", table.title},
               {"source", name_of(table.origin)},
               {"columns", Json::object()},
               {"rows", Json::array()}};
  for (const ProfileTable::Column& column : table.columns) {
    json["columns"][column.key] = column.title;
  }
  for (const std::vector<ProfileTable::Cell>& cells : table.rows) {
    Json row = Json::object();
    for (std::size_t i = 0; i < std::min(cells.size(), table.columns.size()); ++i) {
      const double* number = std::get_if<double>(&cells[i]);
      row[table.columns[i].key] = number != nullptr ? Json(*number) : Json(cell_text(cells[i]));
    }
    json["rows"].push_back(row);
  }
  return json;
}

// The spans themselves are in the trace.
Json timeline_totals_json(const Timeline& timeline) {
  if (timeline.tracks.empty()) {
    return {};
  }
  Json json = {{"source", name_of(timeline.origin)},
               {"seconds", timeline_seconds(timeline)},
               {"messages", timeline.messages.size()}};
  using enum TimelineSpan::Kind;
  for (const TimelineTrack& track : timeline.tracks) {
    Json totals = {{"name", track.name}};
    for (const TimelineSpan::Kind kind : {work, wait, overhead, transfer}) {
      totals[name_of(kind)] = seconds_in(track, kind);
    }
    json["tracks"].push_back(totals);
  }
  return json;
}

Json run_profile_json(const RunProfile& run) {
  const Diagnosis& diagnosis = run.diagnosis;
  Json json = {{"bottleneck", name_of(diagnosis.bottleneck)},
               {"sentence", diagnosis.sentence},
               {"advice", diagnosis.advice},
               {"lesson", text_or_null(diagnosis.lesson)},
               {"place", diagnosis.place.line > 0 ? source_line_json(diagnosis.place) : Json()},
               {"seconds", known_or_null(run.seconds)},
               {"source", name_of(run.origin)},
               {"hot_lines_source", name_of(run.hot_lines_origin.value_or(run.origin))},
               {"hot_lines", Json::array()},
               {"throughput",
                {{"bytes", rate_json(run.throughput.bytes, byte_rate(run))},
                 {"flops", rate_json(run.throughput.flops, flop_rate(run))},
                 {"limits", run.throughput.limits}}},
               {"figures", Json::object()},
               {"tables", Json::object()},
               {"hot_loop", Json::array()},
               {"timeline", timeline_totals_json(run.timeline)},
               {"notes", run.notes}};
  for (const HotLine& line : run.hot_lines) {
    json["hot_lines"].push_back(code_row_json(line.place, line.share, line.text));
  }
  for (const Figure& figure : run.figures) {
    json["figures"][figure.key] = {{"label", figure.label},
                                   {"value", figure.value},
                                   {"unit", figure.unit},
                                   {"source", name_of(figure.origin)}};
  }
  for (const ProfileTable& table : run.tables) {
    json["tables"][table.key] = profile_table_json(table);
  }
  for (const LoopRow& row : run.hot_loop) {
    json["hot_loop"].push_back(code_row_json(row.place, row.share, row.text));
  }
  return json;
}

Json profile_json(const ProfileReport& report) {
  const Profile& profile = report.profile;
  Json json = run_profile_json(profile.answer);
  json["input"] = profile.input;
  json["machine"] = profile.machine;
  json["command"] = profile.command.empty() ? Json() : Json(profile.command);
  json["page"] = text_or_null(report.page);
  json["trace"] = text_or_null(report.trace);
  json["against"] = profile.reference ? Json(report.reference_name()) : Json();
  json["reference_code"] = profile.reference && report.reference_code == ReferenceCode::shown;
  json["reference"] = profile.reference ? run_profile_json(*profile.reference) : Json();
  return json;
}

}  // namespace

std::string format_profile_json(const Result& result, const std::optional<ProfileReport>& report) {
  Json json = result_json(result);
  json["profile"] = report ? profile_json(*report) : Json();
  json["profile_failure"] = text_or_null(result.profile ? result.profile->failure : "");
  return to_text({{"schema", json_schema}, {"results", Json::array({json})}});
}

}  // namespace forkjoin
