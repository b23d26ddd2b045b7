#include "report/profile/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/command_name.hpp"
#include "report/profile/page_parts.hpp"
#include "report/profile/roofline.hpp"
#include "support/encoding.hpp"
#include "support/shell.hpp"

namespace forkjoin {
namespace {

struct PageSection {
  const char* id;
  const char* title;
  std::string body;  // Without one, the section is left out.
};

std::string paragraph_html(const char* style, const std::string& text) {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", style, escape_markup(text));
}

std::string side_name_html(const ProfileSide& side) {
  return fmt::format(R"(<span class="side {}">{}</span>)", side.key, side.name);
}

std::string diagnosis_html(const ProfileReport& report) {
  const std::vector<ProfileSide> sides = report.sides();
  const Diagnosis& diagnosis = report.profile.answer.diagnosis;
  std::string facts;
  const auto add = [&](const char* label, const std::string& html) {
    facts += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", label, html);
  };
  if (diagnosis.place.line > 0) {
    add("Where", "<code>" + place_html(sides[0], diagnosis.place) + "</code>");
  }
  if (const LessonLink lesson = lesson_link(report, diagnosis); !lesson.file.empty()) {
    const std::string path = lesson.file.lexically_relative(report.course).string() + lesson.anchor;
    add("Lesson", "<code>" + escape_markup(path) + "</code>");
  }
  if (sides.size() > 1) {
    const Diagnosis& other = sides[1].run->diagnosis;
    add(report.profile.against_stub ? "The stub" : "The reference",
        fmt::format("<code>{}</code> {}", name_of(other.bottleneck),
                    escape_markup(other.sentence)));
  }
  return fmt::format(
      R"(<section class="card diagnosis"><p class="eyebrow">Bottleneck: <b>{}</b></p>)"
      "{}{}<dl>{}</dl></section>\n",
      name_of(diagnosis.bottleneck), paragraph_html("sentence", diagnosis.sentence),
      paragraph_html("advice", diagnosis.advice), facts);
}

std::string meter_html(const ProfileSide& side, const std::string& value, Origin origin,
                       double share) {
  return fmt::format(R"(<div class="meter {}"><span>{}</span><b>{} {}</b>)"
                     R"(<i style="--bar:{:.1f}%"></i></div>)",
                     side.key, side.name, value, origin_html(origin),
                     share > 0 ? 100 * std::min(share, 1.0) : 0);
}

std::string tile_html(const char* title, const std::string& meters, const std::string& remark) {
  return fmt::format("<div class=\"card tile\"><h3>{}</h3>{}{}</div>\n", title, meters,
                     paragraph_html("remark", remark));
}

std::string time_tile_html(const std::vector<ProfileSide>& sides) {
  const double first = sides.front().run->seconds;
  const double last = sides.back().run->seconds;
  std::string meters;
  for (const ProfileSide& side : sides) {
    const double seconds = side.run->seconds;
    meters += seconds > 0 ? meter_html(side, seconds_text(seconds), side.run->origin,
                                       seconds / std::max(first, last))
                          : meter_html(side, "not known", Origin::measured, 0);
  }
  return tile_html("Time of one call", meters,
                   sides.size() > 1 && first > 0 && last > 0
                       ? fmt::format("It takes {} times as long as the {}.",
                                     figure_text(first / last), sides[1].name)
                       : "");
}

std::string rate_tile_html(const std::vector<ProfileSide>& sides, const char* title,
                           const char* unit, ProfileRate (*rate_of)(const RunProfile&)) {
  const double most =
      std::max(rate_of(*sides.front().run).per_second, rate_of(*sides.back().run).per_second);
  std::string meters;
  for (const ProfileSide& side : sides) {
    const ProfileRate rate = rate_of(*side.run);
    const std::string value = fmt::format("{} {}{}", figure_text(rate.per_second / 1e9), unit,
                                          rate.limit > 0 ? " · " + share_text(rate.share()) : "");
    meters += rate.per_second > 0
                  ? meter_html(side, value, rate.origin,
                               rate.limit > 0 ? rate.share() : rate.per_second / most)
                  : meter_html(side, "none counted", Origin::measured, 0);
  }
  const double limit = rate_of(*sides[0].run).limit;
  return tile_html(title, meters,
                   limit > 0 ? fmt::format("The limit is {} {}.", figure_text(limit / 1e9), unit)
                             : "The limit is not known.");
}

std::string roofline_html(const ProfileReport& report) {
  const Roofline plot = plot_roofline(report);
  const std::string& limits = report.profile.answer.throughput.limits;
  return plot.svg + paragraph_html("remark", join(plot.notes, " ")) +
         paragraph_html("remark", limits.empty() ? "" : "Limits: " + limits);
}

std::string figures_html(const std::vector<ProfileSide>& sides) {
  std::string heading;
  std::vector<const Figure*> figures;
  for (const ProfileSide& side : sides) {
    heading += R"(<th class="number">)" + side_name_html(side) + "</th>";
    for (const Figure& figure : side.run->figures) {
      if (std::ranges::count(figures, figure.key, &Figure::key) == 0) {
        figures.push_back(&figure);
      }
    }
  }
  std::string rows;
  for (const Figure* figure : figures) {
    rows += fmt::format("<tr><td>{} {}</td>", escape_markup(figure->label),
                        origin_html(figure->origin));
    for (const ProfileSide& side : sides) {
      const auto own = std::ranges::find(side.run->figures, figure->key, &Figure::key);
      const bool is_there = own != side.run->figures.end();
      rows += fmt::format(
          R"(<td class="number">{}{}</td>)", is_there ? escape_markup(figure_text(*own)) : "-",
          is_there && own->origin != figure->origin ? fmt::format(" ({})", name_of(own->origin))
                                                    : "");
    }
    rows += "</tr>\n";
  }
  return rows.empty()
             ? ""
             : fmt::format(R"(<table class="data"><tr><th></th>{}</tr>{}</table>)", heading, rows);
}

// A card for each run that has such a part.
std::string cards_html(const std::vector<ProfileSide>& sides, const char* layout,
                       const std::string& introduction, std::string (*part)(const ProfileSide&)) {
  std::string cards;
  for (const ProfileSide& side : sides) {
    if (const std::string html = part(side); !html.empty()) {
      cards +=
          fmt::format("<div class=\"card\"><h3>{}</h3>\n{}</div>\n", side_name_html(side), html);
    }
  }
  return cards.empty() ? ""
                       : fmt::format("{}<div class=\"{}\">{}</div>\n",
                                     paragraph_html("remark", introduction), layout, cards);
}

std::string notes_html(const ProfileReport& report) {
  const Strings& own = report.profile.answer.notes;
  std::string items;
  for (const std::string& note : own) {
    items += "<li>" + escape_markup(note) + "</li>\n";
  }
  if (const std::optional<RunProfile>& reference = report.profile.reference) {
    for (const std::string& note : reference->notes) {
      items +=
          std::ranges::count(own, note) > 0
              ? ""
              : fmt::format("<li>The {}: {}</li>\n", report.reference_name(), escape_markup(note));
    }
  }
  return items.empty() ? "" : "<div class=\"card\"><ul>" + items + "</ul></div>\n";
}

std::string further_html(const ProfileReport& report) {
  std::string html;
  const auto add = [&](const std::string& words, const std::string& text) {
    html += fmt::format("<p>{}</p><pre>{}</pre>\n", words, escape_markup(text));
  };
  if (!report.profile.command.empty()) {
    add("To run the timed program under your own tools, use this command:",
        shell_line(report.profile.command));
  }
  if (!report.trace.empty()) {
    add("To see the timelines in Perfetto, open this file at ui.perfetto.dev:", report.trace);
  }
  if (report.profile.reference && report.reference_code == ReferenceCode::on_request) {
    add("This page has only the reference's numbers. For its code and assembly too, pass the "
        "exercise, or run:",
        fmt::format("{} profile {} --reference", command_name(), report.exercise));
  }
  return html.empty() ? "" : "<div class=\"card\">" + html + "</div>\n";
}

std::vector<PageSection> page_sections(const ProfileReport& report) {
  const std::vector<ProfileSide> sides = report.sides();
  const std::string figures = figures_html(sides);
  const Origin origin =
      report.profile.answer.hot_lines_origin.value_or(report.profile.answer.origin);
  return {
      {"limits", "Speed",
       R"(<div class="tiles">)" + time_tile_html(sides) +
           rate_tile_html(sides, "Bandwidth", "GB/s", byte_rate) +
           rate_tile_html(sides, "Arithmetic", "GFLOP/s", flop_rate) +
           R"(</div><div class="pair"><div class="card"><h3>Roofline</h3>)" +
           roofline_html(report) + "</div>" +
           (figures.empty() ? "" : R"(<div class="card"><h3>Figures</h3>)" + figures + "</div>") +
           "</div>\n"},
      {"lines", "Time by line",
       cards_html(
           sides, "pair",
           origin == Origin::measured ? "" : fmt::format("These shares are {}.", name_of(origin)),
           source_html)},
      {"loop", "Hot loop",
       cards_html(sides, "pair",
                  "Each source line is followed by its instructions, with their share of the time.",
                  hot_loop_html)},
      {"timelines", "Timeline",
       cards_html(sides, "stack",
                  "Point at a span or an arrow for its details. Drag across a part to zoom in, and "
                  "double-click to see everything again. Each timeline has its own scale.",
                  timeline_html)},
      {"tables", "Details", cards_html(sides, "stack", "", tables_html)},
      {"notes", "Simulated or missing", notes_html(report)},
      {"further", "Other tools", further_html(report)}};
}

}  // namespace

std::string format_profile_page(const ProfileReport& report, const fs::path& source_folder) {
  std::string links;
  std::string sections;
  for (const auto& [id, title, body] : page_sections(report)) {
    if (!body.empty()) {
      links += fmt::format(R"(<a href="#{}">{}</a>)", id, title);
      sections += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, body);
    }
  }
  Strings subject = {display_path(report.file), report.profile.input, report.profile.machine};
  std::erase(subject, "");
  const fs::path assets = source_folder / "grader/report/profile";
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Profile of {0}</title>
<style>
{1}</style>
</head>
<body>
<header><p class="eyebrow">Forkjoin profile</p><h1>{0}</h1>{2}<nav>{3}</nav></header>
<main>
{4}{5}</main>
<script>
{6}</script>
<script>
{7}</script>
</body>
</html>
)",
                     escape_markup(report.exercise), read_file(assets / "page.css"),
                     paragraph_html("remark", join(subject, " · ")), links, diagnosis_html(report),
                     sections, read_file(assets / "listings.js"),
                     read_file(assets / "timeline.js"));
}

}  // namespace forkjoin
