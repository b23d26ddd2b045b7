// The student's progress: the file progress.json in the workspace.
#pragma once

#include <map>
#include <vector>

#include "course/course.hpp"
#include "grading/result.hpp"

namespace forkjoin {

// The last verdict of each exercise, by id.
using Progress = std::map<std::string, Verdict>;

// What `debug` needs in order to repeat a run.
struct LastRun {
  std::uint64_t seed = 0;
  Check check = Check::tests;  // That failed.
  TestPoint point;             // Without a name if no test was to blame.
};
LastRun last_run_of(const Result& result);

// Each function here throws UsageError, and leaves the file alone, if it is damaged or from a newer
// version. Those that write keep whatever else the file holds.
Progress load_progress(const fs::path& workspace);
std::optional<LastRun> load_last_run(const fs::path& workspace, const std::string& id);
std::size_t hints_given(const fs::path& workspace, const std::string& id);

// The exercise that was last started, watched or checked; empty if there is none.
std::string load_current(const fs::path& workspace);

// A run that could not tell does not undo a pass.
void record_result(const fs::path& workspace, const Result& result);
void record_hints(const fs::path& workspace, const std::string& id, std::size_t given);
void record_current(const fs::path& workspace, const std::string& id);
void forget_result(const fs::path& workspace, const std::string& id);

// Moves what is recorded under an exercise's former ids, unless its present one has a record.
void rename_records(const fs::path& workspace, const std::vector<Exercise>& exercises);

// Held while the progress file changes or a backup is made.
Descriptor lock_workspace(const fs::path& workspace);

bool is_done(const Progress& progress, const std::string& id);
std::size_t count_done(const std::vector<Exercise>& exercises, const Progress& progress);

// The first that is neither done nor waiting for a check that could not run; null if none is. The
// search starts at the exercise `from`, if there is one, and wraps around.
const Exercise* next_exercise(const std::vector<Exercise>& exercises, const Progress& progress,
                              const std::string& from = "");

}  // namespace forkjoin
