#include "assignment/late_keys.hpp"

#include <fmt/format.h>

#include "assignment/unicode.hpp"

namespace forkjoin {

const Strings late_keys = {"time_zone", "date_order",      "deadline",    "grace",
                           "cutoff",    "late_penalty",    "deducted_by", "extensions",
                           "submitted", "submitted_column"};

namespace {

WrittenTime read_moment(const Field& field, const TimeStyle& style) {
  const std::string text = field.text();
  WrittenTime time = read_time(text, style);
  if (time.problem == TimeProblem::no_zone) {
    field.reject(fmt::format(
        "'{}' needs a time zone such as America/New_York, or an offset from UTC such as -05:00; "
        "add it, or set 'time_zone'",
        text));
  }
  if (time.problem == TimeProblem::unknown_zone) {
    field.reject(fmt::format(
        "'{}' has an unknown time zone; write one such as Europe/Berlin, or +01:00", text));
  }
  if (time.problem == TimeProblem::ambiguous_order) {
    field.reject(fmt::format(
        "'{}' could have the day or the month first; write it as 2027-02-12 23:59", text));
  }
  if (time.problem != TimeProblem::none || !time.has_clock) {
    field.reject(fmt::format(
        "'{}' is not a date, a time and a zone, such as 2027-02-12 23:59 America/New_York", text));
  }
  if (time.interval.latest - time.interval.earliest >= 60) {
    field.reject(fmt::format("the clocks show '{}' twice; give its offset from UTC", text));
  }
  return time;
}

double read_late_percent(const Field& field) {
  return read_percent(field,
                      "A flat penalty is 'late_penalty: 20%', and a daily one is "
                      "'late_penalty: {per_day: 10%, cap: 50%}'");
}

LatePenalty read_penalty(const Field& field) {
  if (!field.node.IsMap()) {
    return {.flat = read_late_percent(field)};
  }
  const auto parts = field.members({"flat", "per_day", "cap"}, {"per_day"});
  return {.flat = parts.contains("flat") ? read_late_percent(parts.at("flat")) : 0,
          .per_day = read_late_percent(parts.at("per_day")),
          .cap = parts.contains("cap") ? read_late_percent(parts.at("cap")) : 100};
}

TimeStyle read_time_style(const std::map<std::string, Field>& fields) {
  TimeStyle style;
  if (fields.contains("time_zone")) {
    const Field& field = fields.at("time_zone");
    style.zone = zone_id(field.text()).value_or("");
    if (style.zone.empty()) {
      field.reject(fmt::format(
          "unknown time zone '{}'; write one such as America/New_York, or an offset such as -05:00",
          field.text()));
    }
  }
  if (fields.contains("date_order")) {
    const bool is_day = fields.at("date_order").one_of({"day-first", "month-first"}) == "day-first";
    style.order = is_day ? DateOrder::day_first : DateOrder::month_first;
  }
  return style;
}

void read_cutoff(const Field& field, Assignment& assignment) {
  LatePolicy& policy = assignment.late;
  policy.cutoff = read_moment(field, assignment.time_style).interval.latest;
  if (!policy.deadline || *policy.cutoff < *policy.deadline) {
    field.reject("'cutoff' needs a 'deadline' that is no later than it");
  }
  if (!policy.penalty && !policy.canvas_deducts) {
    field.reject("say what work costs until the 'cutoff': set 'late_penalty', to 0% if nothing");
  }
}

std::time_t read_extension(const Field& field, const Assignment& assignment) {
  const auto length = read_duration(field.text());
  if (length && !assignment.late.deadline) {
    field.reject(fmt::format("an extension of {} needs a 'deadline'", field.text()));
  }
  if (!length && field.text().find_first_not_of("0123456789.") == std::string::npos) {
    field.reject(fmt::format("an extension needs a unit, as in '{} days'", field.text()));
  }
  if (!length) {
    return read_moment(field, assignment.time_style).interval.latest;
  }
  // Whole days end at the deadline's time of day, even if the clocks have changed.
  const std::time_t deadline = *assignment.late.deadline;
  const std::time_t end = deadline + length->earliest;
  const std::string& zone = assignment.time_style.zone;
  const bool is_in_days = length->latest - length->earliest >= seconds_per_day - 1;
  return is_in_days ? end + utc_offset(deadline, zone) - utc_offset(end, zone) : end;
}

Arrival read_arrival(const Field& field, const Assignment& assignment) {
  const std::string text = lower_case(field.text());
  if (text == "on time") {
    return {.overdue = marked_on_time};
  }
  if (text == "late") {
    return {.overdue = marked_late, .extended = true};
  }
  if (text.ends_with(" late")) {
    const auto length = read_duration(text.substr(0, text.size() - 5));
    if (!length) {
      field.reject(fmt::format("'{}' is not a length of time, such as '2 days late'", text));
    }
    return {.overdue = TimeInterval{length->earliest, length->earliest}, .extended = true};
  }
  if (!assignment.late.deadline) {
    field.reject("without a 'deadline', write 'on time', 'late' or '2 days late'");
  }
  return {.time = read_moment(field, assignment.time_style).interval};
}

}  // namespace

std::map<std::string, Field> entries_by_student(const std::map<std::string, Field>& fields,
                                                const std::string& key) {
  if (!fields.contains(key) || fields.at(key).node.IsNull()) {
    return {};
  }
  return fields.at(key).members({}, {});
}

double read_percent(const Field& field, const std::string& examples) {
  static const Pattern percent(R"(([0-9]+(?:[.,][0-9]+)?|\.[0-9]+)\s*(%?))");
  const auto parts = percent.groups(field.text());
  if (!parts) {
    field.reject(fmt::format("'{}' is not a percentage. {}", field.text(), examples));
  }
  const Field amount{YAML::Node(replace_all((*parts)[1], ",", ".")), field.name, field.file,
                     field.manual, field.line};
  if ((*parts)[2].empty()) {
    field.reject(fmt::format("write '{}' with a per cent sign, such as 20%", field.name));
  }
  return amount.number(0, 100);
}

void read_late_keys(const std::map<std::string, Field>& fields, Assignment& assignment) {
  LatePolicy& policy = assignment.late;
  assignment.time_style = read_time_style(fields);
  if (fields.contains("deadline")) {
    const WrittenTime deadline = read_moment(fields.at("deadline"), assignment.time_style);
    policy.deadline = deadline.interval.latest;
    if (assignment.time_style.zone.empty()) {
      assignment.time_style.zone = deadline.zone;
    }
  }
  if (fields.contains("late_penalty")) {
    policy.penalty = read_penalty(fields.at("late_penalty"));
  }
  if (fields.contains("deducted_by")) {
    assignment.says_who_deducts = true;
    policy.canvas_deducts = fields.at("deducted_by").one_of({"forkjoin", "canvas"}) == "canvas";
  }
  if (fields.contains("grace")) {
    const Field& field = fields.at("grace");
    const auto length = read_duration(field.text());
    if (!length || !policy.applies()) {
      field.reject("'grace' takes a length of time, such as 15 minutes, and needs a 'deadline'");
    }
    policy.grace = length->earliest;
  }
  if (fields.contains("cutoff")) {
    read_cutoff(fields.at("cutoff"), assignment);
  }
  if (fields.contains("submitted_column")) {
    assignment.submitted_column = fields.at("submitted_column").text();
    if (!fields.contains("roster") || !policy.deadline) {
      fields.at("submitted_column").reject("'submitted_column' needs a 'roster' and a 'deadline'");
    }
  }
  for (const auto& [student, field] : entries_by_student(fields, "extensions")) {
    assignment.extensions.push_back({student, read_extension(field, assignment), field.place()});
  }
  for (const auto& [student, field] : entries_by_student(fields, "submitted")) {
    assignment.submitted.push_back({student, read_arrival(field, assignment), field.place()});
  }
}

}  // namespace forkjoin
