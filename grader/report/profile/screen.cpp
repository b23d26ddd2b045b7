// The screen is a list of sections, each with the rows that it would like. There are seldom enough,
// so they are granted in steps: first a little of each section that matters, then more of each, and
// last the blank lines. A section that is cut short ends in an ellipsis, and the page has the rest.
#include "report/profile/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "profile/source_lines.hpp"
#include "report/layout.hpp"
#include "report/profile/glance.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace profile_screen {
namespace {

enum class Section : std::uint8_t {
  title,
  rates,
  figures,
  gap_1,
  sentence,
  advice,
  lesson,
  gap_2,
  hot_lines,
  gap_3,
  glance,
  gap_4,
  notes,
  legend,
  count
};

// A part, and how many rows it has after this step, if there is room.
constexpr std::array<std::pair<Section, std::size_t>, 26> steps = {{
    {Section::title, 1},   {Section::rates, 3},   {Section::sentence, 4},  {Section::legend, 1},
    {Section::lesson, 2},  {Section::advice, 3},  {Section::hot_lines, 2}, {Section::notes, 1},
    {Section::figures, 2}, {Section::glance, 3},  {Section::sentence, 6},  {Section::advice, 5},
    {Section::gap_1, 1},   {Section::gap_2, 1},   {Section::glance, 5},    {Section::hot_lines, 3},
    {Section::figures, 3}, {Section::notes, 2},   {Section::gap_4, 1},     {Section::gap_3, 1},
    {Section::figures, 6}, {Section::notes, 4},   {Section::hot_lines, 5}, {Section::glance, 9},
    {Section::notes, 8},   {Section::glance, 14},
}};

constexpr std::size_t most_rows_of_a_path = 5;

const char* mark_of(Origin origin) {
  constexpr std::array marks = {"", "*", "~"};
  return marks.at(static_cast<std::size_t>(origin));
}

std::string rate_cell(const ProfileRate& rate) {
  if (rate.per_second == 0) {
    return "-";
  }
  return figure_text(rate.per_second / 1e9) + mark_of(rate.origin) +
         (rate.limit > 0 ? " (" + share_text(rate.share()) + ")" : "");
}

std::string rate_heading(const std::string& unit, const ProfileRate& rate) {
  return rate.limit > 0 ? unit + " of " + figure_text(rate.limit / 1e9) : unit;
}

std::string rates_row(const Strings& cells) {
  return cut_line(pad_line(cells[0], 11) + pad_line(cells[1], 11) + pad_line(cells[2], 18) +
                      pad_line(cells[3], 20) + cells[4],
                  report_columns);
}

Strings rates(const ProfileReport& report, const Style& style) {
  const auto row = [](const std::string& name, const RunProfile& run, const std::string& cause) {
    return rates_row({name, run.seconds > 0 ? seconds_text(run.seconds) + mark_of(run.origin) : "-",
                      rate_cell(byte_rate(run)), rate_cell(flop_rate(run)), cause});
  };
  const RunProfile& answer = report.profile.answer;
  Strings rows = {
      style.faint(rates_row({"", "time", rate_heading("GB/s", byte_rate(answer)),
                             rate_heading("GFLOP/s", flop_rate(answer)), "bottleneck"})),
      row(report.answer_name(), answer, style.doubtful(name_of(answer.diagnosis.bottleneck)))};
  if (const std::optional<RunProfile>& other = report.profile.reference) {
    rows.push_back(row(report.reference_name(), *other, name_of(other->diagnosis.bottleneck)));
  }
  return rows;
}

// Each goes in the first row that has room for it.
Strings figures(const Profile& profile, const Style& style) {
  constexpr std::size_t half = report_columns / 2;
  Strings rows;
  for (const Figure& figure : profile.answer.figures) {
    if (!figure.is_headline) {
      continue;
    }
    const Figure* other = reference_figure(profile, figure);
    const std::string values = one_line(figure_text(figure)) + mark_of(figure.origin) +
                               (other != nullptr ? " vs " + one_line(figure_text(*other)) : "");
    const std::string text = style.faint(one_line(figure.label) + ":") + " " + values;
    const std::size_t width = columns_of(text);
    const auto row = std::ranges::find_if(rows, [&](const std::string& earlier) {
      return columns_of(earlier) + 3 + width <= report_columns;
    });
    if (row == rows.end()) {
      rows.push_back(cut_line(text, report_columns));
    } else {
      *row = pad_line(*row + "   ", std::min(half, report_columns - width)) + text;
    }
  }
  return rows;
}

Strings paragraph(const std::string& text) {
  return text.empty() ? Strings() : fold_line(text, report_columns, 0);
}

// With its place, unless it names the line itself.
std::string sentence(const Diagnosis& diagnosis) {
  const bool needs_place =
      diagnosis.place.line > 0 &&
      !contains(diagnosis.sentence, fmt::format("line {}", diagnosis.place.line));
  return one_line(diagnosis.sentence +
                  (needs_place ? " See " + place_text(diagnosis.place) + "." : ""));
}

Strings lesson(const ProfileReport& report, const Style& style) {
  const LessonLink link = lesson_link(report, report.profile.answer.diagnosis);
  if (link.file.empty()) {
    return {};
  }
  std::string path = one_line(display_path(link.file) + link.anchor);
  if (columns_of(path) + 8 > report_columns) {
    path = one_line(link.file.lexically_relative(report.course).string() + link.anchor);
  }
  return paragraph(style.faint("Lesson:") + " " + path);
}

Strings hot_lines(const RunProfile& run, const Style& style) {
  std::size_t count = std::min<std::size_t>(run.hot_lines.size(), 5);
  while (count > 1 && run.hot_lines[count - 1].share < 0.02) {
    --count;
  }
  Strings places;
  std::size_t width = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const SourceLine& place = run.hot_lines[i].place;
    const std::string file = cut_line(one_line(fs::path(place.file).filename().string()), 24);
    places.push_back(place_text({file, place.line}));
    width = std::max(width, columns_of(places.back()));
  }
  Strings rows;
  for (std::size_t i = 0; i < count; ++i) {
    const HotLine& line = run.hot_lines[i];
    rows.push_back(
        cut_line(fmt::format("{:>4}{} {} {}{}", share_text(line.share),
                             mark_of(run.hot_lines_origin.value_or(run.origin)),
                             style.faint(i == 0 ? "of the time" : "           "),
                             width > 0 ? pad_line(style.strong(places[i]), width + 2) : "",
                             one_line(line.text)),
                 report_columns));
  }
  return rows;
}

Strings legend(const ProfileReport& report, const Style& style) {
  std::vector<Origin> origins;
  const auto add = [&](const RunProfile& run) {
    origins.push_back(run.origin);
    origins.push_back(run.hot_lines_origin.value_or(run.origin));
    for (const ProfileRate& rate : {byte_rate(run), flop_rate(run)}) {
      origins.push_back(rate.per_second > 0 ? rate.origin : Origin::measured);
    }
    for (const Figure& figure : run.figures) {
      origins.push_back(figure.is_headline ? figure.origin : Origin::measured);
    }
  };
  add(report.profile.answer);
  if (report.profile.reference) {
    add(*report.profile.reference);
  }
  Strings parts;
  for (const Origin origin : {Origin::simulated, Origin::estimated}) {
    if (std::ranges::count(origins, origin) > 0) {
      parts.push_back(fmt::format("{} {}", mark_of(origin), name_of(origin)));
    }
  }
  if (report.profile.reference && report.reference_code == ReferenceCode::on_request) {
    parts.push_back(fmt::format("For the reference's code on the page: {}",
                                style.has_keys ? "the key P" : "--reference"));
  }
  return parts.empty() ? Strings() : Strings{style.faint(join(parts, "   "))};
}

std::size_t rows_on_terminal(const std::string& line) {
  return (columns_of(line) + report_columns - 1) / report_columns;
}

Strings foot(const ProfileReport& report, const Style& style) {
  Strings lines;
  const auto add = [&](const char* label, const std::string& text, const char* if_too_long) {
    const std::string start = style.faint(label) + " ";
    const bool fits = rows_on_terminal(start + text) <= most_rows_of_a_path;
    lines.push_back(start + (fits ? text : if_too_long));
  };
  if (!report.page.empty()) {
    add("Page:", printable_name(display_path(report.page)), "in the profile's folder");
  }
  if (!report.profile.command.empty()) {
    add("To run it:", printable_name(profile_command(report.profile)),
        "the command is on the page");
  }
  return lines;
}

}  // namespace
}  // namespace profile_screen

std::string format_profile(const ProfileReport& report, const Style& style) {
  using namespace profile_screen;
  const Profile& profile = report.profile;
  const RunProfile& answer = profile.answer;
  std::array<Strings, static_cast<std::size_t>(Section::count)> wanted;
  const auto rows_of = [&](Section part) -> Strings& {
    return wanted.at(static_cast<std::size_t>(part));
  };
  rows_of(Section::title) = {
      cut_line(fmt::format("{}: {}{}{}", style.strong(report.exercise), one_line(profile.input),
                           profile.machine.empty() ? "" : "; ", one_line(profile.machine)),
               report_columns)};
  rows_of(Section::rates) = rates(report, style);
  rows_of(Section::figures) = figures(profile, style);
  if (!answer.diagnosis.sentence.empty()) {
    rows_of(Section::sentence) = paragraph(style.strong(sentence(answer.diagnosis)));
  }
  rows_of(Section::advice) = paragraph(one_line(answer.diagnosis.advice));
  rows_of(Section::lesson) = lesson(report, style);
  rows_of(Section::hot_lines) = hot_lines(answer, style);
  rows_of(Section::glance) = profile_glance(answer, profile_rows, style);
  if (!answer.notes.empty()) {
    rows_of(Section::notes) = paragraph(style.faint(one_line(join(answer.notes, " "))));
  }
  rows_of(Section::legend) = legend(report, style);
  rows_of(Section::gap_1) = rows_of(Section::gap_2) = rows_of(Section::gap_4) = {""};
  rows_of(Section::gap_3) = {""};

  const Strings last_lines = foot(report, style);
  std::size_t room = profile_rows;
  for (const std::string& line : last_lines) {
    room -= rows_on_terminal(line);
  }
  std::array<std::size_t, wanted.size()> granted{};
  for (const auto& [part, rows] : steps) {
    std::size_t& has = granted.at(static_cast<std::size_t>(part));
    const std::size_t more = std::min(room, std::min(rows, rows_of(part).size()) - has);
    // A heading alone says nothing.
    if (part != Section::glance || has + more > 1) {
      has += more;
      room -= more;
    }
  }
  rows_of(Section::glance) =
      profile_glance(answer, granted.at(static_cast<std::size_t>(Section::glance)), style);

  Strings screen;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Strings& rows = wanted.at(i);
    const auto part = static_cast<Section>(i);
    const bool is_prose =
        part == Section::sentence || part == Section::advice || part == Section::notes;
    const bool is_cut = rows.size() > granted.at(i);
    rows.resize(std::min(rows.size(), granted.at(i)));
    if (is_cut && is_prose && !rows.empty()) {
      rows.back() = cut_line(rows.back() + " …", report_columns);
    }
    if (rows != Strings{""} || !screen.back().empty()) {
      screen = std::move(screen) + rows;
    }
  }
  return style.preformatted(join(screen + last_lines, "\n") + "\n");
}

}  // namespace forkjoin
