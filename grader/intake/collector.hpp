// Searches what one student handed in for the exercises' files, within limits.
#pragma once

#include <map>

#include "course/course.hpp"
#include "intake/archive.hpp"

namespace forkjoin {

// For one student, over all their archives.
struct IntakeLimits {
  std::uint64_t entries = 100'000;
  std::uint64_t bytes = std::uint64_t{1} << 30;
  int nesting = 4;
  std::size_t candidates = 50;  // For one exercise.
};

// Of the upload that a file came from.
struct Origin {
  bool late = false;
  std::uint64_t upload = 0;
  int depth = 0;  // How many of the student's archives enclose it.
};

struct Answer {
  std::string path;    // In the submission.
  std::string source;  // As it was handed in. A huge one is cut, and is still too large to grade.
  bool late = false;
  std::size_t candidates = 1;  // How many files it was chosen from, stubs aside.
  Strings notes;               // Such as why this file and not another.
};

// Whether the two differ only in comments, layout and encoding.
bool has_same_tokens(std::string_view first, std::string_view second);
bool is_stub(std::string_view source, const Exercise& exercise);

// No method throws for what the student did: the first such fault becomes the refusal.
class Collector {
 public:
  explicit Collector(const std::vector<Exercise>& exercises, IntakeLimits limits = {})
      : exercises_(&exercises), limits_(limits) {}

  void add_folder(const fs::path& folder, const std::string& path, const Origin& origin);
  void add_file(const fs::path& file, const std::string& path, const Origin& origin);
  void add_entry(const ArchiveEntry& entry, const Origin& origin);
  void refuse(const std::string& cause);

  const std::string& refusal() const { return refusal_; }
  const Strings& other_sources() const { return other_sources_; }

  // By exercise. docs/assignments.md states the rule that picks among several files.
  std::map<std::string, Answer> answers() const;

 private:
  struct Candidate {
    Answer answer;
    std::uint64_t upload = 0;
    int copy = 0;
  };

  void count(std::uint64_t entries, std::uint64_t bytes);
  void take(const ArchiveEntry& entry, const Origin& origin);
  void take_source(const ArchiveEntry& entry, const std::string& name, const Origin& origin);
  void take_archive(const ArchiveEntry& entry, const Origin& origin);
  static Answer choose(std::vector<Candidate> candidates, const Exercise& exercise);

  const std::vector<Exercise>* exercises_;
  IntakeLimits limits_;
  std::uint64_t entries_ = 0;
  std::uint64_t bytes_ = 0;
  std::map<std::string, std::vector<Candidate>> candidates_;
  Strings other_sources_;
  std::string refusal_;
};

}  // namespace forkjoin
