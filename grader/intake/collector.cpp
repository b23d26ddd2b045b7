#include "intake/collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "assignment/unicode.hpp"
#include "course/answer.hpp"
#include "intake/documents.hpp"
#include "intake/file_choice.hpp"
#include "intake/names.hpp"
#include "intake/walk.hpp"
#include "sandbox/process.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require_plain_path(const std::string& path) {
  if (path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/")) {
    throw Refusal(fmt::format("the entry '{}' has an absolute path", path));
  }
  if (std::ranges::count(split(path, '/'), "..") > 0) {
    throw Refusal(fmt::format("the entry '{}' leads out of its folder", path));
  }
}

// What git needs to list commits and read their files. Nothing else of a repository is unpacked.
bool is_history_file(const std::string& path) {
  static const Pattern needed(
      R"((?-i)HEAD|packed-refs|shallow|refs/heads(/[-\w][-\w.]{0,99}){1,8}|)"
      R"(objects/([0-9a-f]{2}/[0-9a-f]{38}|pack/pack-[0-9a-f]{40}\.(pack|idx)))");
  return needed.matches(path);
}

DeliveredFile read_code(const ArchiveEntry& entry, const EntryOrigin& origin) {
  DeliveredFile file{.path = entry.path, .upload = origin.upload};
  entry.read([&](std::string_view piece) {
    file.source += piece.substr(0, most_source_bytes + 1 - file.source.size());
    return file.source.size() <= most_source_bytes;
  });
  file.digest = digest(file.source);
  return file;
}

auto folder_depth(const std::string& path) {
  return std::ranges::count(path, '/');
}

std::time_t order_of(const Attempt& attempt) {
  const Arrival& arrival = attempt.arrival;
  return arrival.time ? arrival.time->earliest : arrival.overdue.value_or(marked_on_time).earliest;
}

}  // namespace

void Collector::count(std::uint64_t entries, std::uint64_t bytes) {
  throw_if_interrupted();
  entries_ += entries;
  bytes_ += std::min(bytes, limits_.bytes + 1);
  if (entries_ > limits_.entries) {
    throw Refusal(fmt::format("it has more than {} files", limits_.entries));
  }
  if (bytes_ > limits_.bytes) {
    throw Refusal(fmt::format("it unpacks to more than {} MB", limits_.bytes >> 20));
  }
}

Attempt& Collector::attempt_of(const EntryOrigin& origin) {
  const auto known = std::ranges::find(attempts_, origin.arrival, &Attempt::arrival);
  return known == attempts_.end() ? attempts_.emplace_back(Attempt{
                                        .arrival = origin.arrival,
                                        .documents_sought = written_files_of(assignment_->rubric)})
                                  : *known;
}

void Collector::add_entry(const ArchiveEntry& entry, const EntryOrigin& origin) {
  try {
    attempt_of(origin);
    if (refusal_.empty()) {
      require_plain_path(entry.path);
      take(entry, origin);
    }
  } catch (const Refusal& refusal) {
    refusal_ = refusal.what();
  }
}

void Collector::take(const ArchiveEntry& entry, const EntryOrigin& origin) {
  count(1, entry.size);
  const Strings parts = path_parts(entry.path);
  try {
    if (std::ranges::any_of(parts, is_clutter)) {
      take_history(entry, parts);
      if (std::ranges::none_of(parts, is_hidden) && language_in_name(parts.back()) &&
          exercise_named_in(entry.path, assignment_->course) != nullptr) {
        note_unreadable(entry, origin);
      } else if (std::ranges::none_of(parts, is_hidden) && entry.kind == EntryKind::file &&
                 is_named_document(entry.path, *assignment_)) {
        add_document(entry, origin);  // LaTeX may have put it in a build folder.
      }
    } else if (entry.kind == EntryKind::unreadable_folder) {
      throw BadArchive("check its permissions");
    } else if (entry.kind == EntryKind::file && archive_stem(entry.path)) {
      take_archive(entry, origin);
    } else if (entry.kind != EntryKind::folder && is_named_document(entry.path, *assignment_)) {
      add_document(entry, origin);
    } else if (entry.kind == EntryKind::file && may_be_answer(entry.path, *assignment_)) {
      take_source(entry, origin);
    } else if (entry.kind == EntryKind::link &&
               attempt_of(origin).links.size() < limits_.other_files &&
               (may_be_answer(entry.path, *assignment_) || archive_stem(entry.path))) {
      attempt_of(origin).links.push_back(entry.path);
    } else {
      note_unreadable(entry, origin);
      add_companion(entry, origin);
      if (entry.kind == EntryKind::file && may_be_document(entry.path, *assignment_)) {
        add_document(entry, origin);
      }
    }
  } catch (const BadArchive& fault) {
    throw Refusal(fmt::format("'{}' cannot be read: {}", entry.path, fault.what()));
  }
}

void Collector::note_unreadable(const ArchiveEntry& entry, const EntryOrigin& origin) {
  Strings& paths = attempt_of(origin).unreadable;
  if (entry.kind == EntryKind::file && paths.size() < limits_.other_files && !entry.path.empty() &&
      may_hold_answer(entry.path, assignment_->course)) {
    paths.push_back(entry.path);
  }
}

void Collector::take_source(const ArchiveEntry& entry, const EntryOrigin& origin) {
  const Exercise* const exercise = fit_name(entry.path, *assignment_).exercise;
  const bool is_assigned =
      exercise != nullptr && std::ranges::count(assignment_->ids(), exercise->id) > 0;
  const std::size_t found = ++files_found_[exercise == nullptr ? "" : exercise->id];
  if (is_assigned && found > limits_.candidates) {
    throw Refusal(
        fmt::format("it has more than {} files for {}", limits_.candidates, exercise->id));
  }
  if (!is_assigned && found > limits_.other_files) {
    add_companion(entry, origin);
    return;
  }
  DeliveredFile file = read_code(entry, origin);
  if (may_be_document(entry.path,
                      *assignment_)) {  // Such as amdahl.txt. An entry is read only once.
    add_document({.path = entry.path,
                  .kind = entry.kind,
                  .read = [&](const auto& take) { take(file.source); }},
                 origin);
  }
  if (exercise == nullptr || is_assigned || is_begun(file.source, *exercise)) {
    attempt_of(origin).files.push_back(std::move(file));
  }
}

// A library that a student has copied in must not displace the files beside their answer.
void Collector::add_companion(const ArchiveEntry& entry, const EntryOrigin& origin) {
  if (entry.kind != EntryKind::file || !may_be_companion(entry.path, *assignment_)) {
    return;
  }
  std::vector<DeliveredFile>& kept = attempt_of(origin).companions;
  const auto place = std::ranges::upper_bound(
      kept, folder_depth(entry.path), {}, [](const auto& file) { return folder_depth(file.path); });
  if (std::cmp_greater_equal(place - kept.begin(), limits_.companions)) {
    return;
  }
  kept.insert(place, read_code(entry, origin));
  std::size_t bytes = 0;
  for (const DeliveredFile& file : kept) {
    bytes += file.source.size();
  }
  for (; kept.size() > limits_.companions || bytes > limits_.companion_bytes; kept.pop_back()) {
    bytes -= kept.back().source.size();
  }
}

void Collector::add_document(const ArchiveEntry& entry, const EntryOrigin& origin) {
  std::vector<Document>& kept = attempt_of(origin).documents;
  const auto is_named = [&](const auto& one) { return is_named_document(one.path, *assignment_); };
  const std::size_t alike = std::ranges::count(kept, is_named(entry), is_named);
  const std::size_t kinds = is_named(entry) ? attempt_of(origin).documents_sought.size() : 1;
  if (entry.kind == EntryKind::other || alike >= kinds * limits_.documents) {
    return;
  }
  if (!document_folder_) {
    document_folder_ = std::make_shared<TemporaryFolder>();
  }
  kept.push_back(read_document(entry, origin.upload, document_folder_));
}

void Collector::copy_to(const fs::path& file, const ArchiveEntry& entry) {
  std::ofstream output(file, std::ios::binary);
  std::uint64_t counted = entry.size;
  std::uint64_t size = 0;
  entry.read([&](std::string_view piece) {
    size += piece.size();
    count(0, size > counted ? size - std::exchange(counted, size) : 0);  // Claims can be false.
    return static_cast<bool>(output << piece);
  });
  require(static_cast<bool>(output.flush()), "write " + file.string());
}

void Collector::take_archive(const ArchiveEntry& entry, const EntryOrigin& origin) {
  if (origin.depth >= limits_.nesting) {
    throw Refusal(fmt::format("it has archives nested more than {} deep", limits_.nesting));
  }
  const TemporaryFolder scratch;
  const fs::path copy = scratch.path() / "archive";
  copy_to(copy, entry);
  for_each_entry(*machine_, copy, [&](ArchiveEntry inner) {
    require_plain_path(inner.path);
    inner.path = entry.path + "/" + join(path_parts(inner.path), "/");
    take(inner, {origin.arrival, origin.upload, origin.depth + 1});
  });
}

// The outermost repository is the student's. It matters only to a deadline.
void Collector::take_history(const ArchiveEntry& entry, const Strings& parts) {
  const auto git = std::ranges::find_if(parts, is_clutter);
  if (*git != ".git" || (!assignment_->late.deadline && assignment_->extensions.empty())) {
    return;
  }
  const Strings place(parts.begin(), git);
  const std::string inside = join({git + 1, parts.end()}, "/");
  const bool is_on_disk = !entry.on_disk.empty() && entry.kind == EntryKind::folder;
  if (!is_on_disk && (entry.kind != EntryKind::file || !is_history_file(inside))) {
    return;
  }
  if (repository_.git_folder.empty() || place.size() < repository_path_.size()) {
    repository_path_ = place;
    repository_ = {.git_folder = entry.on_disk};
    if (!is_on_disk) {
      repository_.copy = std::make_shared<TemporaryFolder>();
      repository_.git_folder = repository_.copy->path();
      fs::create_directory(repository_.git_folder / "refs");
      fs::create_directory(repository_.git_folder / "objects");
    }
  }
  if (repository_.copy && !is_on_disk && place == repository_path_) {
    const fs::path file = repository_.git_folder / inside;
    std::error_code clash;
    fs::create_directories(file.parent_path(), clash);
    if (clash || fs::is_directory(file)) {
      throw BadArchive("it is both a file and a folder");
    }
    copy_to(file, entry);
  }
}

std::vector<Attempt> Collector::attempts() const {
  std::vector<Attempt> attempts = attempts_;
  std::ranges::stable_sort(attempts, {}, order_of);
  return attempts;
}

}  // namespace forkjoin
