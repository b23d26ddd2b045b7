#include "classroom/output_files.hpp"

#include <fmt/format.h>

#include "classroom/store.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

using Digests = std::map<fs::path, std::string>;

// A line for each file: the digest of what was written, and its path.
Digests read_digests(const fs::path& list) {
  Digests digests;
  for (const std::string& line : lines_of(try_read_file(list).value_or(""))) {
    digests[after(line, " ")] = before(line, " ");
  }
  return digests;
}

void remove_with_empty_folders(const fs::path& results, fs::path name) {
  std::error_code not_empty;
  while (name.has_parent_path() && fs::remove(results / name, not_empty)) {
    name = name.parent_path();
  }
}

}  // namespace

fs::path move_to_edited(const fs::path& results, const fs::path& name) {
  fs::path kept = results / "edited" / name;
  for (int number = 2; fs::exists(kept); ++number) {
    kept.replace_filename(
        fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string()));
  }
  fs::create_directories(kept.parent_path());
  fs::rename(results / name, kept);
  return kept;
}

Strings replace_outputs(const fs::path& results, const std::map<fs::path, std::string>& files,
                        const std::map<fs::path, fs::path>& copies) {
  const fs::path list = Store(results).folder() / "written.txt";
  Digests earlier = read_digests(list);
  Strings notices;
  std::string written;
  const auto replace = [&](const fs::path& name, const std::string& content) {
    const fs::path file = results / name;
    const std::optional<std::string> present = try_read_file(file);
    const std::string last = earlier[name];
    written += fmt::format("{} {}\n", digest(content), name.string());
    if (present == content) {
      return;
    }
    if (present && !is_digest_of(last, *present)) {
      if (is_digest_of(last, content)) {
        notices.push_back(
            fmt::format("{} keeps your edits. Delete it to get a fresh one.", display_path(file)));
        return;
      }
      notices.push_back(fmt::format("{} has changed. Your edited version is now {}.",
                                    display_path(file),
                                    display_path(move_to_edited(results, name))));
    }
    write_file(file, content);
  };
  for (const auto& [name, content] : files) {
    replace(name, content);
  }
  for (const auto& [name, original] : copies) {
    replace(name, read_file(original));
  }
  for (const auto& [name, last] : earlier) {
    const bool is_kept = files.contains(name) || copies.contains(name);
    const std::optional<std::string> present =
        is_kept ? std::nullopt : try_read_file(results / name);
    if (present && is_digest_of(last, *present)) {
      remove_with_empty_folders(results, name);
    }
  }
  write_file(list, written);
  return notices;
}

}  // namespace forkjoin
