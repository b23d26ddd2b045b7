// Reads and writes archives, with libarchive. Nothing is ever unpacked under a name from inside.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "toolchain/machine.hpp"

namespace forkjoin {

// An archive, or one of its entries, cannot be read.
struct BadArchive : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class EntryKind : std::uint8_t { file, folder, unreadable_folder, link, other };

struct ArchiveEntry {
  std::string path;  // With '/', and safe to print.
  EntryKind kind = EntryKind::other;
  std::uint64_t size = 0;  // As the archive claims.
  // Gives the content piece by piece until `take` returns false. Throws BadArchive.
  std::function<void(const std::function<bool(std::string_view piece)>& take)> read;
  fs::path on_disk;  // If it is in a folder, and not in an archive.
};

// The name without ".zip", ".tar.gz" or the like; nothing if it is not an archive's.
std::optional<std::string> archive_stem(std::string_view file_name);

bool reads_archives();

// Throws BadArchive, or UsageError if the grader was built without libarchive. Entries that
// are compressed with Deflate64 are read by unzip, which runs confined on the machine.
void for_each_entry(const Machine& machine, const fs::path& archive,
                    const std::function<void(const ArchiveEntry&)>& visit);

// All that is in the folder, with its permissions, at the root of a zip.
void write_zip(const fs::path& folder, const fs::path& zip);

}  // namespace forkjoin
