// One profile of one answer, from the options for grading it to the saved page.
#pragma once

#include "grading/grade.hpp"
#include "report/profile/report.hpp"
#include "report/style.hpp"
#include "study/profile_folder.hpp"

namespace forkjoin {

// `is_allowed`: the student has passed, or has asked for the reference.
ReferenceCode reference_code_for(const Exercise& exercise, bool is_allowed);

class ProfileSession {
 public:
  ProfileSession(Exercise exercise, const fs::path& folder, ReferenceCode reference_code,
                 bool is_solution = false);

  // With these, grade() profiles a right answer. This object must outlive that call.
  GradeOptions options(GradeOptions usual);

  // Writes the page and the trace. Nothing if the result has no profile.
  std::optional<ProfileReport> save(const Result& result, const Machine& machine) const;

 private:
  Exercise exercise_;
  ProfileFolder folder_;
  ReferenceCode reference_code_;
  bool is_solution_;
  std::vector<SourceFile> sources_;  // As they were graded.
};

// For a result of which there is no profile: the reason, after the feedback if the answer is wrong.
std::string explain_missing_profile(const Result& result, const Style& style);

}  // namespace forkjoin
