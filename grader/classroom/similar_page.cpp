#include "classroom/similar_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/html_parts.hpp"
#include "classroom/similar_code.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_entries_in_report = 10;
constexpr std::size_t most_entries_on_page = 1'000;
constexpr std::size_t most_names_in_a_row = 8;
constexpr std::size_t most_side_by_side_bytes = 4'000'000;

constexpr const char* side_by_side_style = R"(body { max-width: 110rem; }
main, article > p { max-width: 68rem; }
.sides { display: grid; gap: 0 1rem; grid-template-columns: 1fr 1fr; }
.sides > div { min-width: 0; }
.sides h3, .sides p { margin: .3rem 0; overflow-wrap: anywhere; }
.sides pre { margin-top: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.sides span { display: block; padding-left: 3.5em; }
.sides i {
  display: inline-block; width: 2.7em; margin: 0 .8em 0 -3.5em; text-align: right;
  color: var(--faint); font-style: normal; user-select: none;
}
mark { background: #e8a80055; color: inherit; }
)";

constexpr const char* similarity_caution =
    "<p>Similarity changes no mark, and students are not told of it. It is a reason to read the "
    "code and to talk to the students, and is not proof of copying.</p>\n";

std::string authors_of(const similarity::Document& document) {
  Strings names;
  for (const similarity::Author& author : document.authors) {
    names.push_back(name_and_id({.id = author.id, .name = author.name}));
  }
  return escape_markup(names.size() == 1 ? names[0] : "the team of " + listed_in_words(names));
}

std::string origin_of(const similarity::Document& document) {
  if (document.origin == similarity::Origin::student) {
    return authors_of(document);
  }
  return document.origin == similarity::Origin::published
             ? "our " + escape_markup(document.source)
             : fmt::format("{} in {}", authors_of(document), escape_markup(document.source));
}

std::string students_in(const SimilarEntry& entry, std::size_t most) {
  const std::vector<std::size_t>& students = entry.match->students;
  Strings names;
  for (std::size_t i = 0; i < std::min(students.size(), most); ++i) {
    names.push_back(authors_of(entry.exercise->documents[students[i]]));
  }
  if (students.size() > most) {
    names.push_back(fmt::format("and {} more", students.size() - most));
  }
  return join(names, "; ");
}

std::string evidence_of(const similarity::Match& match) {
  return match.is_weak ? "<span class=\"badge short\">weak</span> too short to tell"
                       : count_of(match.symbols, "token") + " match";
}

// `links` has the page that shows each of the first entries, or nothing for one that is not shown.
std::string entry_table(const std::vector<SimilarEntry>& entries,
                        const std::vector<std::optional<std::string>>& links) {
  std::string rows;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const SimilarEntry& entry = entries[i];
    rows += html_row(
        {std::to_string(i + 1), fmt::format("<b>{:.2f}</b>", entry.match->score),
         entry.exercise->exercise, students_in(entry, most_names_in_a_row),
         entry.right().source.empty() ? "each other" : origin_of(entry.right()),
         evidence_of(*entry.match),
         links[i] ? fmt::format("<a href=\"{}#pair-{}\">Compare</a>", *links[i], i + 1) : ""});
  }
  return html_table({"", "Score", "Exercise", "Students", "Similar to", "Evidence", ""}, rows);
}

std::string side_by_side(const SimilarEntry& entry, std::size_t rank) {
  const similarity::Match& match = *entry.match;
  std::string about =
      match.is_weak
          ? "<b>This is weak evidence.</b> Apart from the stub, what was taught and what most of "
            "the class has, there is so little code that independent answers can be the same. "
            "Matching code that is not the stub's is marked."
          : "Matching code is marked, unless it is in the stub, was taught, or is in most of the "
            "class's answers. Very short statements are not marked.";
  if (match.students.size() > (entry.right().source.empty() ? 2U : 1U)) {
    about += fmt::format(
        "</p>\n<p>Each of these students has one of the answers below, apart from names, layout "
        "and unused code: {}.",
        students_in(entry, match.students.size()));
  }
  return fmt::format(
      "<article id=\"pair-{0}\">\n<p><a href=\"#list\">Back to the list</a></p>\n"
      "<h2>{0}. {1}: score {2:.2f}</h2>\n<p>{3}</p>\n<div class=\"sides\">\n"
      "<div><h3>{4}</h3>\n{5}</div>\n<div><h3>{6}</h3>\n{7}</div>\n</div>\n</article>\n",
      rank, entry.exercise->exercise, match.score, about, origin_of(entry.left()),
      marked_code(entry.left().files, match.left.passages), origin_of(entry.right()),
      marked_code(entry.right().files, match.right.passages));
}

// What a reader must know before they take an empty list, or a long one, at face value.
std::string limits_of_comparison(const ClassSimilarity& found) {
  std::string text;
  Strings too_short;
  for (const ExerciseSimilarity& exercise : found.exercises) {
    if (!exercise.problem.empty()) {
      text += fmt::format("<p><b>Similarity was not checked in {}:</b> {}.</p>\n",
                          exercise.exercise, escape_markup(exercise.problem));
    } else if (exercise.comparison.is_too_short) {
      too_short.push_back(exercise.exercise);
    }
  }
  if (!too_short.empty()) {
    text += fmt::format(
        "<p><b>Too short for similarity to mean much: {}.</b> The usual answer adds so little to "
        "the stub and to what was taught that independent answers can be the same.</p>\n",
        listed_in_words(too_short));
  }
  return text;
}

std::string verdict_without_entries(const ClassSimilarity& found) {
  const bool is_checked = std::ranges::any_of(
      found.exercises, [](const ExerciseSimilarity& one) { return one.problem.empty(); });
  return is_checked ? "<p>No similar answers were found.</p>\n" : "";
}

std::string exercise_table(const ClassSimilarity& found) {
  std::string rows;
  for (const ExerciseSimilarity& exercise : found.exercises) {
    const auto count = [&](similarity::Origin origin) {
      return std::to_string(
          std::ranges::count(exercise.documents, origin, &similarity::Document::origin));
    };
    if (exercise.problem.empty()) {
      rows += html_row({exercise.exercise, count(similarity::Origin::student),
                        count(similarity::Origin::published), count(similarity::Origin::earlier),
                        std::to_string(exercise.comparison.matches.size())});
    }
  }
  const Strings headings = {"Exercise", "Students' answers", "Our answers",
                            "Earlier years' answers", "Entries"};
  return rows.empty() ? "" : html_section("What was compared", html_table(headings, rows));
}

}  // namespace

std::string similarity_section(const ClassSimilarity& found) {
  const std::vector<SimilarEntry> entries = ranked_entries(found);
  if (entries.empty()) {
    return verdict_without_entries(found) + limits_of_comparison(found);
  }
  const std::size_t count = std::min(entries.size(), most_entries_in_report);
  return similarity_caution + limits_of_comparison(found) +
         entry_table(entries, {count, std::string(similarity_page_name)}) +
         fmt::format("<p><a href=\"{}\">The whole list</a> has {} {}.</p>\n", similarity_page_name,
                     entries.size(), entries.size() == 1 ? "entry" : "entries");
}

std::string similarity_page(const ClassSimilarity& found, const std::string& title,
                            const std::string& style_sheet) {
  const std::vector<SimilarEntry> entries = ranked_entries(found);
  std::vector<std::optional<std::string>> links(std::min(entries.size(), most_entries_on_page));
  std::string views;
  for (std::size_t i = 0; i < links.size() && views.size() < most_side_by_side_bytes; ++i) {
    if (entries[i].match->is_marked) {
      views += side_by_side(entries[i], i + 1);
      links[i] = "";
    }
  }
  std::string list = entries.empty() ? verdict_without_entries(found) : entry_table(entries, links);
  if (static_cast<std::size_t>(std::ranges::count(links, std::string())) < entries.size()) {
    list += fmt::format(
        "<p>Only the first entries can be compared here. results.json has all {}, and the folder "
        "sources has the code.</p>\n",
        entries.size());
  }
  return html_page(
      title + ": similar answers", style_sheet + side_by_side_style,
      fmt::format(R"(<p class="faint">Not for students: it shows names, code and our solutions.
<a href="report.html">Back to the report</a></p>
{}<main id="list">
{}<p>The score is the share of one answer's own code that the other has too, from 0 to 1. Names,
layout, the order of statements and added code do not count. Weak evidence is listed last.</p>
{}{}{}</main>
)",
                  views, similarity_caution, limits_of_comparison(found), list,
                  exercise_table(found)));
}

}  // namespace forkjoin
