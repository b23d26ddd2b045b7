// What a student reads besides feedback, whether from a command or in watch mode.
#pragma once

#include "report/style.hpp"
#include "study/progress.hpp"

namespace forkjoin {

// The headers that say what an answer must do. A whole program may have none.
Paths contract_files(const Exercise& exercise);

// "Your file is now ...", after a reset. Empty if there is no backup.
std::string describe_backups(const Paths& backups);

// The width of prose, on a terminal that is wide enough.
constexpr std::size_t page_columns = 80;

// Without its hints, but with its header.
std::string task_page(const Exercise& exercise, const Style& style, std::size_t columns);

// How many hints have been given with one more. Throws UsageError if the task has none.
std::size_t with_one_more_hint(const fs::path& workspace, const Exercise& exercise);
std::string hints_page(const Exercise& exercise, std::size_t count, const Style& style,
                       std::size_t columns);

// Whether this copy of the course shows how the exercise is solved; the second throws UsageError.
bool has_solution(const Exercise& exercise);
void require_solution(const Exercise& exercise);

// What to ask before the solution of an unsolved exercise is shown.
std::string solution_question(const Exercise& exercise);

// From `file` to the reference, as a unified diff.
std::string solution_diff(const Exercise& exercise, const fs::path& file, const Style& style);
std::string walk_through(const Exercise& exercise, const Style& style, std::size_t columns);

// The id, how far it is, and the title.
std::string list_line(const fs::path& workspace, const Exercise& exercise, const Progress& progress,
                      const Style& style);

}  // namespace forkjoin
