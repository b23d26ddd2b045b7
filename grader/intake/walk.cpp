#include "intake/walk.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "intake/names.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

void read_from_disk(const fs::path& file, const std::function<bool(std::string_view)>& take) {
  std::ifstream input(file, std::ios::binary);
  std::array<char, 65536> buffer;
  while (input.read(buffer.data(), buffer.size()).gcount() > 0) {
    if (!take({buffer.data(), static_cast<std::size_t>(input.gcount())})) {
      return;
    }
  }
  if (!input.eof()) {
    throw BadArchive("check its permissions");
  }
}

EntryKind kind_on_disk(fs::file_type type) {
  switch (type) {
    case fs::file_type::regular:
      return EntryKind::file;
    case fs::file_type::directory:
      return EntryKind::folder;
    case fs::file_type::symlink:
      return EntryKind::link;
    default:
      return EntryKind::other;
  }
}

void walk_folder(const fs::path& folder, const std::string& path, const WalkOptions& options,
                 const std::function<void(const ArchiveEntry&)>& visit) {
  std::error_code failure;
  Paths files(fs::directory_iterator(folder, failure), {});
  if (failure && path.empty()) {
    throw BadArchive(failure.message());
  }
  if (failure) {
    visit({.path = path, .kind = EntryKind::unreadable_folder});
  }
  std::ranges::sort(files);
  const bool is_trusted = path.empty() && options.is_instructors;
  for (fs::path& file : files) {
    throw_if_interrupted();
    const std::string name = printable_name(file.filename().string());
    if (const fs::path target = is_trusted ? fs::canonical(file, failure) : file; !target.empty()) {
      file = target;
    }
    if (file == options.leave_out) {
      continue;
    }
    const ArchiveEntry entry{.path = path.empty() ? name : path + "/" + name,
                             .kind = kind_on_disk(fs::symlink_status(file, failure).type()),
                             .read = [&](const auto& take) { read_from_disk(file, take); },
                             .on_disk = file};
    visit(entry);
    if (entry.kind == EntryKind::folder && !(is_trusted ? is_hidden(name) : is_clutter(name))) {
      walk_folder(file, entry.path, options, visit);
    }
  }
}

}  // namespace

void walk(const Machine& machine, const fs::path& path, const WalkOptions& options,
          const std::function<void(const ArchiveEntry&)>& visit) {
  if (fs::is_directory(path)) {
    walk_folder(fs::canonical(path), "", options, visit);
  } else {
    for_each_entry(machine, path, visit);
  }
}

Strings path_parts(const std::string& path) {
  Strings parts = split(path, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

}  // namespace forkjoin
