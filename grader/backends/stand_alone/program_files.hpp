// The user's files that a confined `simulate` or `explore` may use. Landlock cannot allow new files
// in a folder and protect those that are there, so the program runs in a stand-in for the current
// folder, with copies of its files or links to them. What it writes there is saved afterwards, and
// replaces nothing.
#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

// The entries of each folder, bar hidden ones and links that lead out of it. Of a folder that holds
// much else, such as a home folder or /tmp, only the files directly in it.
Paths shown_entries(const Paths& folders);

// `file`, the headers that it includes by a path such as "../common/timer.h", and theirs.
Paths included_headers(const fs::path& file);

// The files and folders that a program's arguments name, also as in --input=FILE.
Paths paths_in_arguments(const Strings& arguments);

class FolderStandIn {
 public:
  // Each of `shown` can be reached from the stand-in by the same relative path as from `real`.
  FolderStandIn(fs::path real, const Paths& shown);

  // It holds the stand-in, and the program may write all of it.
  const fs::path& scratch() const { return scratch_.path(); }
  fs::path folder() const { return place_of(real_); }

  // Copies the new and the changed files to the real folder, and returns their paths there. If
  // out.txt exists already, the copy is out.1.txt.
  Paths save_written_files() const;

 private:
  fs::path place_of(const fs::path& path) const {
    return scratch() / "root" / path.relative_path();
  }

  fs::path real_;
  TemporaryFolder scratch_;
  fs::file_time_type copy_time_;  // Given to each copy, and earlier than any write.
};

}  // namespace forkjoin
