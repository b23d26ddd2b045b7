#include "study/profile_session.hpp"

#include "report/layout.hpp"
#include "report/profile/page.hpp"
#include "report/profile/trace.hpp"
#include "report/terminal.hpp"
#include "study/pages.hpp"

namespace forkjoin {

ReferenceCode reference_code_for(const Exercise& exercise, bool is_allowed) {
  if (!has_solution(exercise)) {
    return ReferenceCode::absent;
  }
  return is_allowed ? ReferenceCode::shown : ReferenceCode::on_request;
}

ProfileSession::ProfileSession(Exercise exercise, const fs::path& folder,
                               ReferenceCode reference_code, bool is_solution)
    : exercise_(std::move(exercise)),
      folder_(folder),
      reference_code_(reference_code),
      is_solution_(is_solution) {}

GradeOptions ProfileSession::options(GradeOptions usual) {
  usual.timing = false;
  usual.profile_folder = folder_.programs();
  usual.after_checks = [this](const Result& result, Programs& programs) {
    sources_ = programs.context(result.seed).answer.files;
  };
  return usual;
}

std::optional<ProfileReport> ProfileSession::save(const Result& result,
                                                  const Machine& machine) const {
  if (!result.profile || !result.profile->failure.empty()) {
    return std::nullopt;
  }
  ProfileReport report{.exercise = exercise_.id,
                       .course = exercise_.root,
                       .file = result.file,
                       .is_solution = is_solution_,
                       .profile = *result.profile,
                       .reference_code = reference_code_,
                       .sources = sources_};
  if (report.profile.reference && reference_code_ == ReferenceCode::shown) {
    report.reference_sources = read_answer(exercise_, exercise_.reference()).files;
  } else if (report.profile.reference) {
    remove_code(*report.profile.reference);
  }
  if (const std::string trace = format_trace(report); !trace.empty()) {
    report.trace = folder_.trace();
    write_file(report.trace, trace);
  }
  report.page = folder_.page();
  write_file(report.page, format_profile_page(report, machine.tools().source_folder));
  return report;
}

std::string explain_missing_profile(const Result& result, const Style& style) {
  if (result.profile) {
    return wrap("There is no profile: " + result.profile->failure +
                    (result.profile->failure.ends_with('.') ? "" : "."),
                0) +
           "\n";
  }
  return format_result(result, style, false) +
         (exit_code(result.verdict) == 1 ? "\nOnly a right answer can be profiled.\n"
                                         : "\nThere is no profile, for the reason above.\n");
}

}  // namespace forkjoin
