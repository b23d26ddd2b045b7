#include "intake/collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <tuple>

#include "grading/grade.hpp"
#include "intake/names.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string path_below(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + "/" + name;
}

void require_plain_path(const std::string& path) {
  if (path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/")) {
    throw Refusal(fmt::format("the entry '{}' has an absolute path", path));
  }
  if (std::ranges::count(split(path, '/'), "..") > 0) {
    throw Refusal(fmt::format("the entry '{}' leads out of its folder", path));
  }
}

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

}  // namespace

bool has_same_tokens(std::string_view first, std::string_view second) {
  return std::ranges::equal(tokenize(decode_text(first)), tokenize(decode_text(second)), {},
                            &Token::text, &Token::text);
}

bool is_stub(std::string_view source, const Exercise& exercise) {
  return has_same_tokens(source, read_file(exercise.pristine_stub()));
}

void Collector::refuse(const std::string& cause) {
  refusal_ = refusal_.empty() ? cause : refusal_;
}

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

void Collector::add_folder(const fs::path& folder, const std::string& path, const Origin& origin) {
  std::error_code failure;
  Paths files(fs::directory_iterator(folder, failure), {});
  if (failure) {
    refuse(fmt::format("the folder '{}' cannot be read: {}", path, failure.message()));
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    const std::string name = printable_name(file.filename().string());
    if (refusal_.empty() && !is_clutter(name)) {
      add_file(file, path_below(path, name), origin);
    }
  }
}

void Collector::add_file(const fs::path& file, const std::string& path, const Origin& origin) {
  std::error_code ignored;
  const fs::file_type type = fs::symlink_status(file, ignored).type();
  ArchiveEntry entry{.path = path, .read = [&](const auto& take) { read_from_disk(file, take); }};
  if (type == fs::file_type::regular) {
    entry.kind = EntryKind::file;
  } else if (type == fs::file_type::symlink && (is_source_name(path) || archive_stem(path))) {
    entry.kind = EntryKind::link;  // Any other is not followed, and so does no harm.
  }
  add_entry(entry, origin);
  if (type == fs::file_type::directory) {
    add_folder(file, path, origin);
  }
}

void Collector::add_entry(const ArchiveEntry& entry, const Origin& origin) {
  try {
    if (refusal_.empty()) {
      require_plain_path(entry.path);
      take(entry, origin);
    }
  } catch (const Refusal& refusal) {
    refuse(refusal.what());
  }
}

void Collector::take(const ArchiveEntry& entry, const Origin& origin) {
  count(1, entry.size);
  const Strings parts = split(entry.path, '/');
  if (std::ranges::any_of(parts, is_clutter)) {
    return;
  }
  if (entry.kind == EntryKind::link) {
    throw Refusal(fmt::format("the entry '{}' is a link", entry.path));
  }
  try {
    if (entry.kind == EntryKind::file && archive_stem(parts.back())) {
      take_archive(entry, origin);
    } else if (entry.kind == EntryKind::file && is_source_name(parts.back())) {
      take_source(entry, parts.back(), origin);
    }
  } catch (const BadArchive& fault) {
    throw Refusal(fmt::format("'{}' cannot be read: {}", entry.path, fault.what()));
  }
}

void Collector::take_source(const ArchiveEntry& entry, const std::string& name,
                            const Origin& origin) {
  const Exercise* meant = nullptr;
  int copy = 0;
  for (const Exercise& exercise : *exercises_) {
    const auto number = copy_number(name, exercise);
    if (number && (meant == nullptr || exercise.id.size() > meant->id.size())) {
      meant = &exercise;
      copy = *number;
    }
  }
  if (meant == nullptr) {
    if (other_sources_.size() < 5) {
      other_sources_.push_back(entry.path);
    }
    return;
  }
  if (is_in_course(entry.path, "solutions", *meant)) {
    return;
  }
  Candidate candidate{{.path = entry.path, .late = origin.late}, origin.upload, copy};
  std::string& source = candidate.answer.source;
  entry.read([&](std::string_view piece) {
    source += piece.substr(0, largest_source + 1 - source.size());
    return source.size() <= largest_source;
  });
  std::vector<Candidate>& found = candidates_[meant->id];
  found.push_back(std::move(candidate));
  if (found.size() > limits_.candidates) {
    throw Refusal(fmt::format("it has more than {} files for {}", limits_.candidates, meant->id));
  }
}

void Collector::take_archive(const ArchiveEntry& entry, const Origin& origin) {
  if (origin.depth >= limits_.nesting) {
    throw Refusal(fmt::format("it has archives nested more than {} deep", limits_.nesting));
  }
  const TemporaryFolder scratch;
  const fs::path copy = scratch.path() / "archive";
  std::ofstream output(copy, std::ios::binary);
  std::uint64_t counted = entry.size;
  std::uint64_t size = 0;
  entry.read([&](std::string_view piece) {
    size += piece.size();
    count(0, size > counted ? size - std::exchange(counted, size) : 0);  // Claims can be false.
    return static_cast<bool>(output << piece);
  });
  require(static_cast<bool>(output.flush()), "write " + copy.string());
  for_each_entry(copy, [&](ArchiveEntry inner) {
    require_plain_path(inner.path);
    inner.path = path_below(entry.path, inner.path.substr(inner.path.starts_with("./") ? 2 : 0));
    take(inner, {origin.late, origin.upload, origin.depth + 1});
  });
}

Answer Collector::choose(std::vector<Candidate> candidates, const Exercise& exercise) {
  if (candidates.size() == 1) {
    return candidates[0].answer;
  }
  Answer untouched = candidates[0].answer;
  std::erase_if(candidates,
                [&](const Candidate& one) { return is_stub(one.answer.source, exercise); });
  if (candidates.empty()) {
    return untouched;
  }
  Answer best = std::ranges::min(candidates, {}, [&](const Candidate& one) {
                  const std::string& path = one.answer.path;
                  return std::tuple(~one.upload, is_in_course(path, "exercises", exercise),
                                    -one.copy, std::ranges::count(path, '/'), path.size(), path);
                }).answer;
  best.candidates = candidates.size();
  Strings others;
  for (const Candidate& other : candidates) {
    if (!has_same_tokens(other.answer.source, best.source)) {
      others.push_back(other.answer.path);
    }
  }
  if (!others.empty()) {
    best.notes.push_back(fmt::format("Several files differ: {} was graded, and not {}.", best.path,
                                     join(others, ", ")));
  }
  return best;
}

std::map<std::string, Answer> Collector::answers() const {
  std::map<std::string, Answer> answers;
  for (const Exercise& exercise : *exercises_) {
    if (refusal_.empty() && candidates_.contains(exercise.id)) {
      answers[exercise.id] = choose(candidates_.at(exercise.id), exercise);
    }
  }
  return answers;
}

}  // namespace forkjoin
