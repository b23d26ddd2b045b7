#include "intake/download.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "intake/clone.hpp"
#include "intake/names.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr std::uint64_t most_download_entries = 2'000'000;
constexpr std::uint64_t most_download_gigabytes = 64;

Delivery& delivery_for(Download& download, const Owner& owner,
                       const std::vector<Exercise>& exercises) {
  Delivery& delivery =
      download.students.try_emplace(owner.id, Delivery{owner.id, owner.name, Collector(exercises)})
          .first->second;
  delivery.shows_lateness |= owner.late.has_value();
  return delivery;
}

bool is_hidden(std::string_view name) {
  return name.starts_with('.') || name == "__MACOSX";
}

void read_class_folder(const fs::path& folder, const std::vector<Exercise>& exercises,
                       const fs::path& leave_out, Download& download) {
  for (const fs::path& entry : entries_of(folder)) {
    const std::string name = printable_name(entry.filename().string());
    std::error_code dangling;
    const fs::path target = fs::canonical(entry, dangling);  // A link here is the instructor's.
    if (is_hidden(name) || (!dangling && target == leave_out)) {
      continue;
    }
    const auto owner = owner_of(name, fs::is_directory(target));
    if (!owner || dangling) {
      download.strays.push_back(name);
      continue;
    }
    Delivery& delivery = delivery_for(download, *owner, exercises);
    const Origin origin{owner->late.value_or(false), owner->upload};
    if (fs::is_directory(target)) {
      delivery.files.add_folder(target, "", origin);
      delivery.clone = is_clone(target) ? target : delivery.clone;
    } else {
      delivery.files.add_file(target, owner->file_name, origin);
    }
  }
}

Strings parts_of(const ArchiveEntry& entry) {
  Strings parts = split(entry.path, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

// Checks the limits, before anything is unpacked. Returns whether one folder wraps all students.
bool survey(const fs::path& archive) {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::set<std::string> tops;
  std::set<std::string> owners_below;
  for_each_entry(archive, [&](const ArchiveEntry& entry) {
    throw_if_interrupted();
    // One student's huge entry is that student's fault alone.
    bytes += std::min(entry.size, IntakeLimits().bytes);
    if (++entries > most_download_entries || bytes > most_download_gigabytes << 30) {
      throw BadArchive(fmt::format("it has more than {} entries or {} GB; split it",
                                   most_download_entries, most_download_gigabytes));
    }
    const Strings parts = parts_of(entry);
    if (parts.empty() || is_hidden(parts[0])) {
      return;
    }
    tops.insert(parts[0]);
    if (parts.size() > 1 && tops.size() == 1 && !is_clutter(parts[1])) {
      if (const auto owner = owner_of(parts[1], parts.size() > 2)) {
        owners_below.insert(owner->id);
      }
    }
  });
  return tops.size() == 1 && owners_below.size() > 1 &&
         !contains(*tops.begin(), "_assignsubmission_");
}

void read_class_archive(const fs::path& archive, const std::vector<Exercise>& exercises,
                        Download& download) {
  const std::size_t top = survey(archive) ? 1 : 0;
  for_each_entry(archive, [&](ArchiveEntry entry) {
    Strings parts = parts_of(entry);
    const bool is_outside = entry.path.starts_with('/') || (!parts.empty() && parts[0] == "..");
    if (!is_outside && (parts.size() <= top || is_hidden(parts[0]) || is_hidden(parts[top]))) {
      return;
    }
    const bool is_folder = parts.size() > top + 1 || entry.kind == EntryKind::folder;
    const auto owner = is_outside ? std::nullopt : owner_of(parts[top], is_folder);
    if (!owner) {
      download.strays.push_back(entry.path);
      return;
    }
    parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(top) + 1);
    entry.path = is_folder ? join(parts, "/") : owner->file_name;
    delivery_for(download, *owner, exercises)
        .files.add_entry(entry, {owner->late.value_or(false), owner->upload});
  });
}

}  // namespace

Download read_download(const fs::path& path, const std::vector<Exercise>& exercises,
                       const fs::path& leave_out) {
  if (!fs::exists(path)) {
    throw UsageError(fmt::format("there is no folder or archive '{}'", path.string()));
  }
  Download download;
  try {
    if (fs::is_directory(path)) {
      read_class_folder(path, exercises, fs::weakly_canonical(leave_out), download);
    } else {
      read_class_archive(path, exercises, download);
    }
  } catch (const BadArchive& fault) {
    throw UsageError(fmt::format("'{}' cannot be read: {}", path.string(), fault.what()));
  }
  if (download.students.empty()) {
    throw UsageError(fmt::format(
        "'{}' holds no submissions. It needs a folder or an archive for each student, or the files "
        "of a Canvas or Moodle download",
        path.string()));
  }
  return download;
}

}  // namespace forkjoin
