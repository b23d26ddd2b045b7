// Takes out of a Markdown page the links to what a handout does not have.
#pragma once

#include "support/files.hpp"

namespace forkjoin {

// A link to a file that is not there, seen from `folder`, becomes its text.
std::string without_dead_links(std::string_view page, const fs::path& folder);

}  // namespace forkjoin
