#include "intake/platform_entries.hpp"

#include <algorithm>
#include <set>

#include "assignment/unicode.hpp"
#include "intake/archive.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

using TopEntries = std::map<std::string, TopEntry>;

// Canvas gives each user one name. Where students may have named their own archives, it takes more:
// numbers that no date and no counter would give.
bool is_canvas_download(const TopEntries& entries, std::size_t other_entries) {
  static const Pattern date(R"(20\d\d(0[1-9]|1[0-2])[0-3]\d|0.*)");
  std::map<std::string, std::string> names;
  std::set<std::uint64_t> uploads;
  bool is_unmistakable = false;
  bool has_plausible_numbers = entries.size() >= other_entries;
  for (const auto& [name, entry] : entries) {
    const std::string& id = entry.owner.id;
    if (names.try_emplace(id, entry.owner.name).first->second != entry.owner.name) {
      return false;
    }
    is_unmistakable |= entry.arrival.is_marked_late() || !archive_stem(name);
    has_plausible_numbers &=
        entry.upload >= 100 && uploads.insert(entry.upload).second && !date.matches(id);
  }
  return is_unmistakable || has_plausible_numbers;
}

// From TITLE_USER. The title is what all entries start with, unless the roster knows better.
std::string blackboard_user(const std::string& head, const std::set<std::string>& heads,
                            const IsStudent& is_student) {
  std::size_t start = 0;
  for (std::size_t end = head.find('_'); end != std::string::npos; end = head.find('_', end + 1)) {
    if (is_student(head.substr(end + 1))) {
      return head.substr(end + 1);
    }
    const bool is_shared = std::ranges::all_of(heads, [&](const std::string& other) {
      return other.starts_with(head.substr(0, end + 1));
    });
    start = is_shared || start == 0 ? end + 1 : start;
  }
  return head.substr(start);
}

void name_blackboard_users(TopEntries& entries, const EntryTree& folder,
                           const IsStudent& is_student) {
  static const Pattern name_line(R"([^:]+: (.+) \((.+)\))");
  std::set<std::string> heads;
  std::map<std::string, Strings> receipts;
  for (const auto& [name, entry] : entries) {
    heads.insert(entry.owner.id);
    const std::string receipt = decode_text(folder.children.at(name).receipt);
    const auto parts = name_line.groups(printable_name(trim(before(receipt, "\n"))));
    if (parts && entry.owner.id.ends_with("_" + (*parts)[2])) {
      receipts[entry.owner.id] = *parts;
    }
  }
  for (auto& entry : entries) {
    Owner& owner = entry.second.owner;
    const auto receipt = receipts.find(owner.id);
    const bool has_receipt = receipt != receipts.end();
    owner.id = has_receipt ? receipt->second[2] : blackboard_user(owner.id, heads, is_student);
    owner.name = has_receipt ? receipt->second[1] : owner.id;
  }
}

}  // namespace

TopEntries platform_entries(const EntryTree& folder, const TimeStyle& style,
                            const IsStudent& is_student) {
  TopEntries entries;
  TopEntries blackboard;
  TopEntries canvas;
  std::size_t others = 0;
  for (const auto& [name, child] : folder.children) {
    std::optional<TopEntry> entry = moodle_entry(name);
    if (entry = entry ? entry : brightspace_entry(name, style); entry) {
      entries[name] = *entry;
    } else if (entry = blackboard_entry(name, style); entry) {
      blackboard[name] = *entry;
    } else if (entry = canvas_entry(name); entry && !child.is_folder) {
      canvas[name] = *entry;
    } else {
      others += child.is_folder || archive_stem(name) ? 1 : 0;
    }
  }
  name_blackboard_users(blackboard, folder, is_student);
  entries.merge(blackboard);
  // A log or a screenshot with a date in its name has Canvas's form too.
  const bool has_work = std::ranges::any_of(
      canvas, [&](const auto& entry) { return folder.children.at(entry.first).holds_work; });
  if (!has_work && others > 0) {
    return entries;
  }
  static const Pattern dated(R"(.*_20\d\d_(0?[1-9]|1[0-2])_[0-3]?\d([-_. ].*)?)");
  std::erase_if(canvas, [](const auto& entry) {
    return entry.second.upload <= 12 && dated.matches(entry.first);
  });
  if (entries.empty() && is_canvas_download(canvas, others)) {
    return canvas;
  }
  return entries;
}

}  // namespace forkjoin
