// What a download holds under one name, before anybody has decided whose it is or what counts.
#pragma once

#include <memory>

#include "assignment/roster.hpp"
#include "support/digest.hpp"

namespace forkjoin {

// Who a download says handed something in.
struct Owner {
  Platform platform = Platform::none;
  std::string id;  // The platform's, or else the name of a folder or an archive.
  std::string name;
  std::string other_name;      // Such as that of the one folder in a student's archive.
  bool is_anonymous = false;   // The id is not one that the platform imports.
  bool is_loose_file = false;  // Nothing says whose it is.
};

struct DeliveredFile {
  std::string path;    // In the submission.
  std::string source;  // As it was handed in. A huge one is cut, and is still too large to grade.
  std::string digest;  // Of the bytes that were handed in.
  std::uint64_t upload = 0;  // Canvas counts them.

  bool operator==(const DeliveredFile& other) const {
    return path == other.path && digest == other.digest && upload == other.upload;
  }
};

// A file that could be a written answer. It may be large, so its bytes stay on disk.
struct Document {
  std::string path;  // In the submission.
  std::string digest;
  std::uint64_t upload = 0;
  std::string problem;  // Why it could not be read. It has no file then.
  fs::path file;        // In `folder`, or else in the results' state/.
  std::shared_ptr<TemporaryFolder> folder;

  bool operator==(const Document& other) const {
    return path == other.path && digest == other.digest && upload == other.upload;
  }
};

// The files that were handed in at one time: an upload, or a commit.
struct Attempt {
  std::vector<DeliveredFile> files;       // Those that could be the main file of an answer.
  std::vector<DeliveredFile> companions;  // Headers and other code that could only be part of one.
  bool predates_companions = false;       // It was first read by a release that kept none.
  Strings links;       // Those with the name of an answer. They are never followed.
  Strings unreadable;  // Other entries that may hold an answer, such as amdahl.cpp.gz.
  Arrival arrival;
  std::time_t first_seen = unbounded;
  std::string commit;           // Its short name.
  bool dates_disagree = false;  // Its author's and its committer's, across the deadline.
  bool is_timed_by_roster = false;
  bool is_inherited = false;        // A later download has other files.
  std::optional<Arrival> relisted;  // A later time that Moodle's worksheet has given since.
  std::optional<Arrival> settled;   // By `submitted` in the assignment.
  Strings covered_by;               // The entries there that were written for it.
  std::vector<Document> documents;
  Strings documents_sought;  // The written answers that the assignment had when it was read.
};

struct Repository {
  fs::path git_folder;                    // Empty if there is none.
  std::shared_ptr<TemporaryFolder> copy;  // Holds it, if it came in an archive.
};

struct Delivery {
  Owner owner;
  std::vector<Attempt> attempts;  // The latest is the last.
  std::string refusal;            // Why it was not opened.
  fs::path download;
  Repository repository;
  std::string history_read_for;  // The rules by which commits were picked as the attempts.
  std::string ruled_to;          // Whose work `students` in the assignment said it is.
  Strings superseded;            // The digests of the deliveries that it has replaced.
  Strings rulings_read;          // The entries of `submitted` that stood in the last run.
  bool is_remembered = false;    // It is from an earlier run, and not in this download.
  bool is_identified = false;
  Hash hash = Hash::xxh3;         // Of its digests.
  bool is_from_format_1 = false;  // Rebuilt from the reports of a folder that kept no deliveries.
};

}  // namespace forkjoin
