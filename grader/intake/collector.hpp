// Searches what one student handed in for files that could be answers, within limits.
#pragma once

#include "intake/archive.hpp"
#include "intake/delivery.hpp"

namespace forkjoin {

// For one student, over all their archives.
struct IntakeLimits {
  std::uint64_t entries = 100'000;
  std::uint64_t bytes = std::uint64_t{1} << 30;
  int nesting = 4;
  std::size_t candidates = 50;   // For one exercise.
  std::size_t other_files = 20;  // That fit no exercise. Any more can only be companions.
  std::size_t companions = 256;  // Of one attempt. Those in the deepest folders are left out.
  std::size_t companion_bytes = std::size_t{4} << 20;
  std::size_t documents = 20;  // Of one attempt: for each written answer, and for none.
};

// Of the upload that a file came from.
struct EntryOrigin {
  Arrival arrival;
  std::uint64_t upload = 0;
  int depth = 0;  // How many of the student's archives enclose it.
};

// No method throws for what the student did: the first such fault becomes the refusal.
class Collector {
 public:
  Collector(const Machine& machine, const Assignment& assignment, IntakeLimits limits = {})
      : machine_(&machine), assignment_(&assignment), limits_(limits) {}

  void add_entry(const ArchiveEntry& entry, const EntryOrigin& origin);

  // For a file that is known not to be an answer's main one.
  void add_companion(const ArchiveEntry& entry, const EntryOrigin& origin);

  const std::string& refusal() const { return refusal_; }
  const Repository& repository() const { return repository_; }

  // In the order of their arrival.
  std::vector<Attempt> attempts() const;

 private:
  void count(std::uint64_t entries, std::uint64_t bytes);
  Attempt& attempt_of(const EntryOrigin& origin);
  void take(const ArchiveEntry& entry, const EntryOrigin& origin);
  void note_unreadable(const ArchiveEntry& entry, const EntryOrigin& origin);
  void take_source(const ArchiveEntry& entry, const EntryOrigin& origin);
  void add_document(const ArchiveEntry& entry, const EntryOrigin& origin);
  void take_archive(const ArchiveEntry& entry, const EntryOrigin& origin);
  void take_history(const ArchiveEntry& entry, const Strings& parts);
  void copy_to(const fs::path& file, const ArchiveEntry& entry);

  const Machine* machine_;
  const Assignment* assignment_;
  IntakeLimits limits_;
  std::uint64_t entries_ = 0;
  std::uint64_t bytes_ = 0;
  std::vector<Attempt> attempts_;
  std::map<std::string, std::size_t> files_found_;  // By exercise; "" for the others.
  Repository repository_;
  Strings repository_path_;
  std::shared_ptr<TemporaryFolder> document_folder_;
  std::string refusal_;
};

}  // namespace forkjoin
