// Replaces the reports in a results folder, and loses nothing that somebody else wrote there.
#pragma once

#include <map>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

// `files` are by their paths in `results`. Those of an earlier call that are not among them are
// removed. One that was edited since stays while there is nothing new to write, and then moves to
// edited/. Returns a sentence for each such file. Each of `copies` gets the content of another
// file.
Strings replace_outputs(const fs::path& results, const std::map<fs::path, std::string>& files,
                        const std::map<fs::path, fs::path>& copies = {});

// Returns the file's new path.
fs::path move_to_edited(const fs::path& results, const fs::path& name);

}  // namespace forkjoin
