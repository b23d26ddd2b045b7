#include "study/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/task.hpp"
#include "report/terminal.hpp"
#include "sandbox/process.hpp"
#include "study/answer_files.hpp"
#include "study/markdown.hpp"
#include "study/workspace.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::string text_of(const fs::path& file) {
  return decode_text(try_read_file(file).value_or(""));
}

std::string paint_diff_line(const std::string& line, const Style& style) {
  if (line.starts_with('+')) {
    return style.good(line);
  }
  if (line.starts_with('-')) {
    return style.bad(line);
  }
  return line.starts_with('@') ? style.faint(line) : line;
}

// Empty if the manifest has no estimate.
std::string effort_column(const Manifest& manifest) {
  if (manifest.difficulty.empty() && manifest.minutes == 0) {
    return "";
  }
  return fmt::format("{:<6} {:>8}  ", manifest.difficulty,
                     manifest.minutes == 0 ? "" : fmt::format("~{} min", manifest.minutes));
}

// Empty if they are the same.
std::string file_diff(const fs::path& diff, const fs::path& yours, const fs::path& reference) {
  // As clean text, or another line ending would make every line differ.
  const TemporaryFolder folder;
  const std::string text = text_of(yours);
  write_file(folder.path() / "yours", text.empty() ? "" : std::string(trim(text)) + "\n");
  write_file(folder.path() / "reference", std::string(trim(text_of(reference))) + "\n");
  const Outcome outcome =
      run({.arguments = {diff, "-a", "-u", "yours", "reference"}, .folder = folder.path()});
  if (outcome.succeeded()) {
    return "";
  }
  if (outcome.ending != Ending::exited || outcome.code != 1) {
    throw std::runtime_error("diff failed: " + outcome.errors);
  }
  return fmt::format("--- {}\n+++ {}\n", printable(display_path(yours)), display_path(reference)) +
         printable(after(after(outcome.output, "\n"), "\n"));
}

}  // namespace

Paths contract_files(const Exercise& exercise) {
  Paths files = exercise.takes_header() ? Paths{exercise.pristine_stub()} : Paths();
  for (const std::string& name : exercise.given_files()) {
    if (is_header(name)) {
      files.push_back(exercise.folder() / name);
    }
  }
  return files;
}

std::string task_page(const Exercise& exercise, const Style& style, std::size_t columns) {
  std::string markdown = read_task(exercise).text;
  if (const Manifest& manifest = exercise.manifest;
      manifest.has(Check::speed) && !exercise.is_practice()) {
    markdown += fmt::format(
        "\n\nThe pass mark is {} times the speed of the reference. Partial points start at {}.",
        manifest.speed.pass_mark, manifest.speed.points_from);
  }
  for (const fs::path& file : contract_files(exercise)) {
    markdown += fmt::format("\n\n## {}\n\n```\n{}\n```", display_path(file), trim(text_of(file)));
  }
  return render_markdown(markdown, style, columns);
}

std::string describe_backups(const Paths& backups) {
  Strings names;
  std::ranges::transform(backups, std::back_inserter(names), display_path);
  if (names.empty()) {
    return "";
  }
  return (names.size() == 1 ? "Your file is now " : "Your files are now ") + listed_in_words(names);
}

std::size_t with_one_more_hint(const fs::path& workspace, const Exercise& exercise) {
  const std::size_t hints = read_task(exercise).hints.size();
  if (hints == 0) {
    throw UsageError(fmt::format("this copy of the course has no hints for {}", exercise.id));
  }
  return std::min(hints_given(workspace, exercise.id), hints - 1) + 1;
}

std::string hints_page(const Exercise& exercise, std::size_t count, const Style& style,
                       std::size_t columns) {
  const std::vector<Hint> hints = read_task(exercise).hints;
  std::string markdown;
  for (std::size_t i = 0; i < std::min(count, hints.size()); ++i) {
    markdown += fmt::format("## Hint {} of {}{}{}\n\n{}\n\n", i + 1, hints.size(),
                            hints[i].title.empty() ? "" : ": ", hints[i].title, hints[i].text);
  }
  return render_markdown(markdown, style, columns);
}

bool has_solution(const Exercise& exercise) {
  return fs::exists(exercise.reference());
}

void require_solution(const Exercise& exercise) {
  if (!has_solution(exercise)) {
    throw UsageError(fmt::format("this copy of the course has no solution for {}", exercise.id));
  }
}

std::string solution_question(const Exercise& exercise) {
  return fmt::format("You have not passed {} yet. Show the solution? [y/N]", exercise.id);
}

std::string solution_diff(const Exercise& exercise, const fs::path& file, const Style& style) {
  const Strings names = answer_file_names(exercise, exercise.reference());
  const fs::path diff = find_program("diff");
  std::string lines;
  for (const std::string& name : names) {
    const fs::path reference = exercise.solution_folder() / name;
    lines += diff.empty() ? fmt::format("// {}\n{}\n", name, printable(text_of(reference)))
                          : file_diff(diff, file.parent_path() / name, reference);
  }
  if (diff.empty()) {
    return style.strong("The reference (install diffutils to compare it with yours)") + "\n\n" +
           style.preformatted(lines);
  }
  if (lines.empty()) {
    return names.size() == 1 ? "Your file is the same as the reference.\n"
                             : "Your files are the same as the reference's.\n";
  }
  std::string text = style.strong("From yours (-) to the reference (+)") + "\n\n";
  for (const std::string& line : lines_of(lines)) {
    text += style.preformatted(paint_diff_line(line, style)) + "\n";
  }
  return text;
}

std::string walk_through(const Exercise& exercise, const Style& style, std::size_t columns) {
  const std::string text = text_of(exercise.solution_folder() / "README.md");
  return text.empty() ? "" : render_markdown(text, style, columns) + "\n";
}

std::string list_line(const fs::path& workspace, const Exercise& exercise, const Progress& progress,
                      const Style& style) {
  const bool started = fs::exists(copy_path(workspace, exercise));
  return fmt::format("{:<20} {} {}{}{}", exercise.id,
                     progress.contains(exercise.id)
                         ? format_verdict(progress.at(exercise.id), style, 14)
                         : fmt::format("{:<14}", started ? "started" : "-"),
                     effort_column(exercise.manifest),
                     exercise.manifest.optional ? "(optional) " : "", exercise.manifest.title);
}

}  // namespace forkjoin
