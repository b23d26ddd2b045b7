#include "classroom/leaderboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "classroom/html_parts.hpp"
#include "classroom/statistics.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"
#include "support/record.hpp"

namespace forkjoin {
namespace {

ChannelKey pseudonym_key(const Store& store) {
  constexpr std::size_t digits = 16;
  const fs::path file = store.folder() / "pseudonyms.key";
  if (!fs::exists(file)) {
    write_durably(file, random_name() + random_name());
  }
  const std::string text(trim(read_file(file)));
  if (text.size() != 2 * digits ||
      text.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw UsageError(fmt::format("{} is damaged; delete it, and everybody gets a new pseudonym",
                                 display_path(file)));
  }
  return {std::stoull(text.substr(0, digits), nullptr, 16),
          std::stoull(text.substr(digits), nullptr, 16)};
}

std::string pseudonym_from(std::uint64_t bits) {
  static const Strings adjectives = words_of(
      "Agile Bold Brave Bright Calm Clever Cosmic Curious Daring Eager Fair Gentle Golden Happy "
      "Jolly Keen Lively Lucky Merry Mighty Nimble Noble Patient Polar Proud Quiet Silver Solar "
      "Steady Sunny Vivid Wise");
  static const Strings animals = words_of(
      "Badger Beaver Bison Condor Dolphin Eagle Falcon Gazelle Gecko Heron Ibex Jaguar Kestrel "
      "Koala Lemur Llama Lynx Marmot Narwhal Ocelot Orca Osprey Otter Owl Panther Pelican Penguin "
      "Puffin Puma Salmon Toucan Zebra");
  return fmt::format("{} {} {}", adjectives[bits % adjectives.size()],
                     animals[(bits >> 8) % animals.size()], 100 + ((bits >> 16) % 900));
}

struct RankedEntry {
  double value = 0;  // Rounded as it is shown.
  std::string pseudonym;
  std::string text;
};

// Equal values share a rank.
std::string ranking_table(std::vector<RankedEntry> entries, const std::string& heading) {
  std::ranges::sort(entries, {},
                    [](const RankedEntry& one) { return std::pair(-one.value, one.pseudonym); });
  std::string rows;
  std::size_t rank = 1;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    rank = entries[i].value == entries[rank - 1].value ? rank : i + 1;
    rows += html_row({std::to_string(rank), entries[i].pseudonym, entries[i].text});
  }
  return rows.empty() ? "" : html_table({"Rank", "Pseudonym", heading}, rows);
}

bool is_ranked(const StudentGrades& grades) {
  return !grades.pseudonym.empty() && grades.student->id == grades.student->graded_as;
}

std::string speed_ranking(const Gradebook& book, std::size_t column) {
  std::vector<RankedEntry> entries;
  for (const StudentGrades* grades : by_speed(book, column)) {
    const Mark& mark = grades->marks[column];
    const Speed& speed = *mark.result.speed;
    const double ratio = std::round(100 * speed.comparison.ratio.median) / 100;
    if (is_ranked(*grades) && !mark.is_void() && !mark.overridden && !grades->overridden) {
      entries.push_back(
          {ratio, grades->pseudonym,
           fmt::format("{:.2f}x{}", ratio, speed.is_estimated() ? ", estimated" : "")});
    }
  }
  return ranking_table(entries, "Speed");
}

// Late penalties, overrides and people's marks are private, and a friend could recognise them.
std::string points_ranking(const Gradebook& book) {
  std::vector<RankedEntry> entries;
  for (const StudentGrades& grades : book.students) {
    double points = 0;
    for (const Mark& mark : grades.marks) {
      points += mark.is_void() || mark.overridden ? 0 : mark.result.score;
    }
    if (is_ranked(grades) && !grades.overridden && points > 0) {
      entries.push_back({std::round(100 * points), grades.pseudonym, format_points(points)});
    }
  }
  return ranking_table(entries, "Points");
}

}  // namespace

void set_pseudonyms(Gradebook& book, const Store& store) {
  if (!book.assignment->leaderboard) {
    return;
  }
  const ChannelKey key = pseudonym_key(store);
  std::map<std::string, std::string> owners;
  for (StudentGrades& grades : book.students) {
    const std::string& id = grades.student->graded_as;
    std::string pseudonym;
    for (int trial = 0; pseudonym.empty() || owners.try_emplace(pseudonym, id).first->second != id;
         ++trial) {
      pseudonym = pseudonym_from(siphash(key, fmt::format("{} {}", trial, id)));
    }
    grades.pseudonym = grades.is_held() ? "" : pseudonym;
  }
}

std::string leaderboard_page(const Gradebook& book, const std::string& style_sheet) {
  std::string speeds;
  for (std::size_t column = 0; column < book.assignment->exercises.size(); ++column) {
    if (const std::string table = speed_ranking(book, column); !table.empty()) {
      speeds += fmt::format("<div><h3>{}</h3>\n{}</div>\n",
                            book.assignment->exercises[column].exercise.id, table);
    }
  }
  const auto section = [](const char* title, const char* caption, const std::string& tables) {
    return html_section(
        title, tables.empty()
                   ? ""
                   : fmt::format("<p>{}</p>\n<div class=\"columns\">{}</div>\n", caption, tables));
  };
  const std::string body =
      section("Speed",
              "Correct answers, relative to the reference. Timings vary from run to run, so close "
              "ranks are not significant.",
              speeds) +
      section("Points", "What the checks gave for the exercises. These are not the final marks.",
              points_ranking(book));
  return html_page(book.assignment->title + ": leaderboard", style_sheet,
                   "<p class=\"faint\">Your pseudonym is in your feedback.</p>\n" +
                       (body.empty() ? "<p>Nobody is ranked yet.</p>\n" : body));
}

}  // namespace forkjoin
