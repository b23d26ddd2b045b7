// The student's own folder: their copies of the stubs. The course itself is never written to.
#pragma once

#include "course/course.hpp"

namespace forkjoin {

// That of the main file. The others lie beside it.
fs::path copy_path(const fs::path& workspace, const Exercise& exercise);

// Those of all the files that the exercise lists, the main one first.
Paths copy_paths(const fs::path& workspace, const Exercise& exercise);

// Copies each stub of which there is no copy yet. Returns the new copies.
Paths start_exercise(const fs::path& workspace, const Exercise& exercise);

// Makes the copies today's stubs. Returns the new backups: one of each file that had something to
// lose. A backup's name ends in .bak, so that it is not taken for an answer when the folder is
// handed in. The student's own files stay where they are, unless they would be built with the
// stubs.
Paths reset_exercise(const fs::path& workspace, const Exercise& exercise);

struct StudentFile {
  fs::path file;     // The main file's copy; while there is no copy, the stub as it stands.
  std::string note;  // Set if a stub has changed, or the student may expect another file's result.
};
StudentFile student_file(const fs::path& workspace, const Exercise& exercise);

// Moves the work and the progress of renamed exercises to their new ids. Returns a note on each.
Strings follow_renames(const fs::path& workspace, const std::vector<Exercise>& exercises);

// The copies of exercises that the course no longer has.
Paths stray_copies(const fs::path& workspace, const std::vector<Exercise>& exercises);

}  // namespace forkjoin
