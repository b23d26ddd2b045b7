#include "intake/download.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/collector.hpp"
#include "intake/documents.hpp"
#include "intake/names.hpp"
#include "intake/walk.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr std::uint64_t most_download_entries = 2'000'000;
constexpr std::uint64_t most_download_gigabytes = 64;
constexpr std::size_t levels_surveyed = 5;

bool leads_outside(const ArchiveEntry& entry, const Strings& parts) {
  return entry.path.starts_with('/') || (!parts.empty() && parts[0] == "..");
}

void add_to_tree(EntryTree& root, const ArchiveEntry& entry, const Assignment& assignment) {
  const Strings parts = path_parts(entry.path);
  if (parts.empty() || leads_outside(entry, parts)) {
    return;
  }
  const bool is_work = entry.kind == EntryKind::file &&
                       std::none_of(parts.begin() + 1, parts.end(), is_clutter) &&
                       (archive_stem(parts.back()) || may_be_answer(entry.path, assignment) ||
                        is_named_document(parts.back(), assignment));
  EntryTree* node = &root;
  for (std::size_t i = 0; i < std::min(parts.size(), levels_surveyed) && !is_hidden(parts[i]);
       ++i) {
    node = &node->children[parts[i]];
    node->holds_work |= is_work;
    node->is_folder |= i + 1 < parts.size() || entry.kind == EntryKind::folder;
  }
  if (entry.kind == EntryKind::file && parts.size() <= levels_surveyed &&
      parts.back().ends_with(".txt")) {
    if (const auto named = blackboard_entry(parts.back(), {}); named && named->file_name.empty()) {
      entry.read([&](std::string_view piece) {
        node->receipt = piece.substr(0, 300);
        return false;
      });
    }
  }
}

// Checks the limits, before anything is unpacked.
EntryTree scan_entries(const Machine& machine, const fs::path& path, const WalkOptions& options,
                       const Assignment& assignment) {
  EntryTree root{.is_folder = fs::is_directory(path)};
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  walk(machine, path, options, [&](const ArchiveEntry& entry) {
    throw_if_interrupted();
    // One student's huge entry is that student's fault alone.
    bytes += std::min(entry.size, IntakeLimits().bytes);
    if (++entries > most_download_entries || bytes > most_download_gigabytes << 30) {
      throw BadArchive(fmt::format("it has more than {} entries or {} GB; split it",
                                   most_download_entries, most_download_gigabytes));
    }
    add_to_tree(root, entry, assignment);
  });
  return root;
}

class DeliverySorter {
 public:
  DeliverySorter(const Machine& machine, const Assignment& assignment, Layout layout)
      : machine_(machine), assignment_(assignment), layout_(std::move(layout)) {}

  void add(ArchiveEntry entry) {
    if (layout_.only_student) {
      deliver(entry, *layout_.only_student);
      return;
    }
    Strings parts = path_parts(entry.path);
    const std::size_t top = layout_.wrapper.size();
    const bool is_inside =
        !leads_outside(entry, parts) && parts.size() > top &&
        std::equal(layout_.wrapper.begin(), layout_.wrapper.end(), parts.begin());
    const auto named = is_inside ? layout_.entries.find(parts[top]) : layout_.entries.end();
    if (named != layout_.entries.end()) {
      parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(top) + 1);
      entry.path = parts.empty() ? named->second.file_name : join(parts, "/");
      deliver(entry, named->second);
    } else if (entry.kind != EntryKind::folder && std::ranges::none_of(parts, is_hidden)) {
      strays_.push_back(entry.path);
    }
  }

  Download download(const fs::path& path) const {
    Download download{.strays = strays_};
    for (const auto& [key, found] : found_) {
      const Collector& files = found.second;
      download.deliveries.push_back({.owner = found.first,
                                     .attempts = files.attempts(),
                                     .refusal = files.refusal(),
                                     .download = fs::weakly_canonical(fs::absolute(path)),
                                     .repository = files.repository()});
      if (found.first.platform == Platform::brightspace) {
        std::erase(download.strays, "index.html");
      }
    }
    return download;
  }

 private:
  void deliver(const ArchiveEntry& entry, const TopEntry& top) {
    // Moodle numbers groups and participants separately.
    const Owner& owner = top.owner;
    const std::string name = owner.platform == Platform::moodle ? owner.name : "";
    found_.try_emplace({owner.platform, owner.id, name}, owner, Collector(machine_, assignment_))
        .first->second.second.add_entry(entry, {top.arrival, top.upload});
  }

  const Machine& machine_;
  const Assignment& assignment_;
  Layout layout_;
  std::map<std::tuple<Platform, std::string, std::string>, std::pair<Owner, Collector>> found_;
  Strings strays_;
};

}  // namespace

Download read_download(const Machine& machine, const fs::path& path, const Assignment& assignment,
                       const IsStudent& is_student, const fs::path& leave_out) {
  if (!fs::exists(path)) {
    throw UsageError(fmt::format("there is no folder or archive '{}'", path.string()));
  }
  const WalkOptions options{.leave_out = fs::weakly_canonical(fs::absolute(leave_out))};
  Download download;
  try {
    const EntryTree tree = scan_entries(machine, path, options, assignment);
    const std::string name = printable_name(fs::canonical(path).filename().string());
    const Layout layout = recognise_layout(tree, name, assignment, is_student);
    DeliverySorter sorter(machine, assignment, layout);
    if (!layout.only_student || std::ranges::any_of(tree.children, [](const auto& child) {
          return child.second.holds_work;
        })) {
      walk(machine, path, options, [&](const ArchiveEntry& entry) { sorter.add(entry); });
    }
    download = sorter.download(path);
  } catch (const BadArchive& fault) {
    throw UsageError(fmt::format("'{}' cannot be read: {}", path.string(), fault.what()));
  }
  if (std::ranges::all_of(download.deliveries,
                          [](const Delivery& one) { return one.owner.is_loose_file; })) {
    throw UsageError(fmt::format(
        "'{}' {}. It needs a folder or an archive for each student, or the files of a download "
        "from Canvas, Moodle, Blackboard or Brightspace",
        path.string(),
        download.deliveries.empty() ? "holds no submissions" : "does not say whose its files are"));
  }
  return download;
}

}  // namespace forkjoin
