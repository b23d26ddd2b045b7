#include "report/github.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// GitHub's limits are 4,096 characters and 1 MiB.
constexpr std::size_t longest_annotation = 3000;
constexpr std::size_t longest_step_summary = 900'000;

std::string command_data(std::string_view text) {
  return replace_all(replace_all(printable(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string format_annotation(const Annotation& annotation) {
  std::string place;
  if (!annotation.file.empty()) {
    place = fmt::format("file={},line={},", command_property(annotation.file),
                        std::max(annotation.line, 1));
  }
  return fmt::format("::{} {}title={}::{}\n", annotation.level, place,
                     command_property(annotation.title),
                     command_data(annotation.message.substr(0, longest_annotation)));
}

}  // namespace

std::vector<Annotation> annotations_of(const std::vector<Result>& results) {
  std::vector<Annotation> annotations;
  for (const Result& result : results) {
    if (result.verdict == Verdict::passed) {
      continue;
    }
    Annotation annotation{
        .level = exit_code(result.verdict) == 1 ? "error" : "warning",
        .title = result.exercise + ": " + name_of(result.verdict),
        .message = reason_for(result),
        .file = result.verdict == Verdict::missing ? "" : display_path(result.file)};
    const auto check = std::ranges::find(result.checks, result.verdict, &CheckResult::verdict);
    if (check != result.checks.end() && !check->findings.empty()) {
      const Finding& finding = check->findings[0];
      annotation.message += "\n" + format_finding(finding, result.file, true, {});
      if (!finding.places.empty()) {
        const Place& place = finding.places[0];
        annotation.line = place.line;
        annotation.file = place.file.empty() ? annotation.file
                                             : display_path(result.file.parent_path() / place.file);
      }
    }
    annotations.push_back(annotation);
  }
  return annotations;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const unsigned char letter : printable(text)) {
    if (letter == '\n') {
      escaped += ' ';
    } else if (std::ispunct(letter) != 0 && !contains(",-/()';", std::string(1, letter))) {
      escaped += fmt::format("&#{};", int{letter});
    } else {
      escaped += static_cast<char>(letter);
    }
  }
  return escaped;
}

std::string markdown_table(const std::vector<Strings>& rows) {
  std::string table;
  for (const Strings& row : rows) {
    const bool is_heading = table.empty();
    for (const std::string& cell : row) {
      table += "| " + markdown_text(cell) + " ";
    }
    table += "|\n";
    if (is_heading) {
      table += "|" + join(Strings(row.size(), "---"), "|") + "|\n";
    }
  }
  return table;
}

std::string format_step_summary(const std::vector<Result>& results) {
  std::vector<Strings> rows = {{"Exercise", "Verdict", "Score"}};
  std::string details;
  for (const Result& result : results) {
    rows.push_back({result.exercise, name_of(result.verdict),
                    format_score(result.score, result.max_score, result.unassessed)});
    if (result.verdict != Verdict::passed) {
      details += fmt::format(
          "\n<details><summary>{}: {}</summary>\n\n<pre>{}</pre>\n\n</details>\n", result.exercise,
          name_of(result.verdict), escape_markup(format_result(result, {}, false)));
    }
  }
  return "## Forkjoin\n\n" + markdown_table(rows) + details;
}

GithubStep::GithubStep(std::FILE* stream) : stream_(stream), token_(random_name()) {
  fmt::print(stream_, "::stop-commands::{}\n", token_);
  std::fflush(stream_);
}

GithubStep::~GithubStep() {
  resume_commands();
}

void GithubStep::resume_commands() {
  if (!token_.empty()) {
    std::fflush(nullptr);
    std::fprintf(stream_, "::%s::\n", token_.c_str());
    token_.clear();
  }
}

void GithubStep::report(const std::vector<Annotation>& annotations, const std::string& summary) {
  resume_commands();
  for (const Annotation& annotation : annotations) {
    fmt::print(stream_, "{}", format_annotation(annotation));
  }
  if (const std::string file = environment_variable("GITHUB_STEP_SUMMARY"); !file.empty()) {
    std::ofstream output(file, std::ios::app);
    output << summary.substr(0, summary.rfind('\n', longest_step_summary)) << "\n";
    require(static_cast<bool>(output.flush()), "write " + file);
  }
}

}  // namespace forkjoin
