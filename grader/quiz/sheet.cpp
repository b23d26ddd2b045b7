#include "quiz/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "quiz/text.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// A longer file is printed only around the lines that the questions change.
constexpr std::size_t longest_whole_listing = 200;
constexpr int lines_around_change = 30;

// Text between backquotes is set as code.
std::string sentence_html(std::string_view text) {
  std::string html;
  bool is_code = false;
  for (const std::string& part : split(text, '`')) {
    html += is_code ? "<code>" + escape_markup(part) + "</code>" : escape_markup(part);
    is_code = !is_code;
  }
  return html;
}

std::string code_row_html(std::string_view kind, const std::string& label, std::string_view code) {
  constexpr std::size_t longest_line = 400;
  return fmt::format(R"(<div class="{}"><b>{}</b><span>{}{}</span></div>)", kind, label,
                     escape_markup(code.substr(0, longest_line)),
                     code.size() > longest_line ? " ..." : "") +
         "\n";
}

std::string change_html(const QuizQuestion& question) {
  const std::size_t indentation = common_indentation(question.lines);
  const auto row = [&](std::string_view kind, char sign, int line, const std::string& code) {
    return code_row_html(kind, fmt::format("{} {}", sign, line),
                         code.substr(std::min(indentation, code.size())));
  };
  std::string removed;
  std::string added;
  for (const ChangedLine& changed : question.lines) {
    removed += row("old", '-', changed.line, changed.before);
    added += changed.after.empty() ? "" : row("new", '+', changed.line, changed.after);
  }
  return fmt::format(
      "<p><strong>{}</strong> <small>{}, {}</small></p>\n<div class=\"code\">\n{}{}</div>\n",
      sentence_html(question.text), escape_markup(question.file),
      describe_changed_lines(question.lines), removed, added);
}

std::string listing_html(const Quiz& quiz, const SourceFile& file) {
  std::set<int> changed;
  for (const QuizQuestion& question : quiz.questions) {
    for (const ChangedLine& line : question.lines) {
      if (question.file == file.name) {
        changed.insert(line.line);
      }
    }
  }
  const Strings lines = lines_of(file.text);
  std::string rows;
  bool is_in_gap = false;
  for (int line = 1; line <= std::ssize(lines); ++line) {
    const auto near = changed.lower_bound(line - lines_around_change);
    const bool is_shown = lines.size() <= longest_whole_listing ||
                          (near != changed.end() && *near <= line + lines_around_change);
    if (is_shown) {
      rows += code_row_html(changed.contains(line) ? "asked" : "line", std::to_string(line),
                            lines[line - 1]);
    } else if (!is_in_gap) {
      rows += code_row_html("line", "", "[lines left out]");
    }
    is_in_gap = !is_shown;
  }
  return fmt::format("<h2>{}: {}</h2>\n<div class=\"code listing\">\n{}</div>\n",
                     escape_markup(quiz.result.exercise), escape_markup(file.name), rows);
}

std::string key_entry_html(const QuizQuestion& question, const Quiz& quiz) {
  std::string html = fmt::format("<li>{}<p class=\"answer\">{}</p>\n<p>{}</p>\n<p>{}</p>\n",
                                 change_html(question), sentence_html(describe_answer(question)),
                                 sentence_html(question.why), sentence_html(question.evidence));
  if (question.finding) {
    const std::string finding =
        format_finding(*question.finding, quiz.answer.files.at(0).name, false, {});
    Strings lines = lines_of(finding);
    std::erase(lines, "");
    for (std::string& line : lines) {
      line.erase(0, std::min(line.find_first_not_of(' '), std::size_t{6}));
    }
    html += "<pre>" + escape_markup(join(lines, "\n")) + "</pre>\n";
  }
  if (!question.lesson.empty()) {
    html += "<p><small>Lesson: " + escape_markup(question.lesson) + "</small></p>\n";
  }
  return html + "</li>\n";
}

std::string sheet_heading_html(const OralCheck& check, std::string_view what) {
  return fmt::format("<article>\n<h1>{}</h1>\n<p class=\"about\">{}: {}</p>\n",
                     escape_markup(check.student), escape_markup(check.assignment), what);
}

}  // namespace

std::string question_sheet_html(const OralCheck& check) {
  std::string html = sheet_heading_html(check, "questions about your code");
  html +=
      "<p>Each question makes one change to your code. Say what happens then, and why.</p>\n"
      "<ul class=\"choices\">\n";
  for (const PredictionInfo& choice : all_predictions()) {
    html += fmt::format("<li>({}) {}</li>\n", choice.letter, choice.text);
  }
  html += "</ul>\n<ol>\n";
  std::string listings;
  for (const Quiz& quiz : check.quizzes) {
    for (const QuizQuestion& question : quiz.questions) {
      html += "<li>" + change_html(question) + "</li>\n";
    }
    for (const SourceFile& file : quiz.answer.files) {
      listings += listing_html(quiz, file);
    }
  }
  return html + "</ol>\n" + listings + "</article>\n";
}

std::string answer_key_html(const OralCheck& check) {
  std::string html = sheet_heading_html(check, "the key, for the examiner only") + "<ol>\n";
  Strings seeds;
  for (const Quiz& quiz : check.quizzes) {
    for (const QuizQuestion& question : quiz.questions) {
      html += key_entry_html(question, quiz);
    }
    seeds.push_back(fmt::format("{} with the seed {}", quiz.result.exercise, quiz.result.seed));
  }
  return html + "</ol>\n<p><small>From " + escape_markup(listed_in_words(seeds)) +
         ". A fault can show in several ways, so judge the student's reasoning, and not only the "
         "letter.</small></p>\n</article>\n";
}

}  // namespace forkjoin
