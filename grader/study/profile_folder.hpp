// The folder in which a profile's page, trace and program are kept.
#pragma once

#include "course/course.hpp"

namespace forkjoin {

// Below `build`, which is never part of an answer or of a submission. The reference has its own.
fs::path usual_profile_folder(const fs::path& workspace, const Exercise& exercise,
                              bool is_solution);

// Holds the folder for one run. A hidden file in it lists what the last run wrote, and only those
// files are ever removed.
class ProfileFolder {
 public:
  // Removes the last profile, so that it cannot be taken for this one. Throws UsageError if the
  // folder has files but has never held a profile.
  explicit ProfileFolder(const fs::path& folder);
  ProfileFolder(const ProfileFolder&) = delete;
  ProfileFolder& operator=(const ProfileFolder&) = delete;
  ~ProfileFolder();

  fs::path page() const { return folder_ / "profile.html"; }
  fs::path trace() const { return folder_ / "trace.json"; }
  fs::path programs() const { return folder_ / "bin"; }  // For the back end.

 private:
  Strings files_that_may_be_ours() const;

  fs::path folder_;
  Descriptor lock_;
  Strings users_files_;
};

}  // namespace forkjoin
