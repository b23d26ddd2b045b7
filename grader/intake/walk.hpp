// Lists a folder as if it were an archive, so that both are searched by the same code.
#pragma once

#include "intake/archive.hpp"

namespace forkjoin {

struct WalkOptions {
  fs::path leave_out;          // The folder of the results, which may lie among the submissions.
  bool is_instructors = true;  // Then links at the top are followed, and no name there is clutter.
};

// `path` is a folder or an archive. A folder that is clutter is listed, but not what it holds.
// Throws BadArchive if `path` itself cannot be read.
void walk(const Machine& machine, const fs::path& path, const WalkOptions& options,
          const std::function<void(const ArchiveEntry&)>& visit);

// Without empty parts and ".".
Strings path_parts(const std::string& path);

}  // namespace forkjoin
