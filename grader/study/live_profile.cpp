#include "study/live_profile.hpp"

#include "report/layout.hpp"
#include "report/profile/screen.hpp"
#include "study/progress.hpp"
#include "study/workspace.hpp"

namespace forkjoin {

void LiveProfile::start() {
  const fs::path& workspace = context_.workspace;
  const bool is_allowed = with_reference_ || is_done(load_progress(workspace), exercise_.id);
  ProfileSession& session =
      session_.emplace(exercise_, usual_profile_folder(workspace, exercise_, false),
                       reference_code_for(exercise_, is_allowed));
  run_.emplace(context_.machine, exercise_, copy_path(workspace, exercise_),
               session.options(context_.options()));
}

void LiveProfile::go_on(const Style& style) {
  try {
    if (!session_ || !run_) {
      start();
    } else if (const std::optional<Result> result = run_->take_result()) {
      const std::optional<ProfileReport> report = session_->save(*result, context_.machine);
      outcome_ = report ? format_profile(*report, style) : explain_missing_profile(*result, style);
    }
  } catch (const std::runtime_error& error) {
    outcome_ = "There is no profile: " + one_line(error.what()) + ".";
  }
}

std::string LiveProfile::text(const Style& style) const {
  if (has_ended()) {
    return outcome_;
  }
  const std::string activity = run_ ? run_->so_far().activity : "waiting for the checks";
  return "\n" + style.faint("  · " + (activity.empty() ? "profiling" : activity) + " ...");
}

}  // namespace forkjoin
