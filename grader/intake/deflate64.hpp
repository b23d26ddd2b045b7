// Reads what libarchive cannot: the Deflate64 compression that Windows uses for large zips.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// `size` is what the zip's index says. Throws BadArchive.
std::string read_deflate64_entry(const Machine& machine, const fs::path& zip,
                                 const std::string& name, std::uint64_t size);

}  // namespace forkjoin
