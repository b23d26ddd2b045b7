// Reads compressed files.
#pragma once

#include "support/files.hpp"

namespace forkjoin {

// Nothing if it is missing or damaged, or would be larger than `most_bytes`.
std::optional<std::string> try_read_gzip_file(const fs::path& file, std::size_t most_bytes);

}  // namespace forkjoin
