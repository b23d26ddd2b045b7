// What the commands that work on the student's own files share.
#pragma once

#include "cli/commands.hpp"
#include "study/progress.hpp"

namespace forkjoin {

// Brings the workspace up to date with renamed exercises. Returns what the student should be told.
std::string migrate_renamed_exercises(Context& context);

// The same, told on standard error. Throws UsageError if the progress file is damaged.
Progress open_workspace(Context& context);

// The current exercise while it is unfinished, and then the next; null if none is left.
const Exercise* exercise_to_do(Context& context);

// The named exercise, or the first unfinished one of the named chapter. With no name: the current
// one, finished or not.
const Exercise& resolve_exercise(Context& context, const std::string& name);

// Grades, prints the feedback unless JSON is asked for, and records the student's own result.
std::vector<Result> grade_and_record(Context& context, const Exercise& exercise,
                                     const CheckArguments& arguments);

// Asks a student who has not passed. With no terminal, throws UsageError, which suggests `command`
// with --yes.
bool wants_solution(const Exercise& exercise, const std::string& command);

// `next` may be null.
void print_what_comes_next(Context& context, const Exercise* next);

}  // namespace forkjoin
