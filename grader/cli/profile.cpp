// The command `profile`: where an answer's time goes, beside the reference's.
#include <fmt/format.h>

#include <algorithm>

#include "cli/check.hpp"
#include "cli/study.hpp"
#include "report/activity.hpp"
#include "report/layout.hpp"
#include "report/profile/json.hpp"
#include "report/profile/screen.hpp"
#include "study/pages.hpp"
#include "study/profile_session.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

const Exercise& exercise_to_profile(Context& context, const ProfileArguments& arguments) {
  if (arguments.name.empty()) {
    return arguments.file ? exercise_of_file(context, *arguments.file, "profile")
                          : resolve_exercise(context, "");
  }
  const std::vector<Exercise> chosen = select_exercises(context.exercises(), {arguments.name});
  if (chosen.size() > 1) {
    throw UsageError(fmt::format("'{}' is a chapter; name one exercise", arguments.name));
  }
  if (context.has_workspace()) {
    open_workspace(context);
  }
  return *std::ranges::find(context.exercises(), chosen.at(0).id, &Exercise::id);
}

fs::path file_to_profile(Context& context, const Exercise& exercise,
                         const ProfileArguments& arguments) {
  if (arguments.file) {
    return fs::absolute(given_main_file(exercise, *arguments.file)).lexically_normal();
  }
  if (arguments.solution) {
    return exercise.reference();
  }
  const StudentFile own = student_file(context.workspace(), exercise);
  if (!own.note.empty()) {
    fmt::print(stderr, "{}\n\n", wrap("Note: " + own.note, 0));
  }
  return own.file;
}

bool may_show_reference(Context& context, const Exercise& exercise,
                        const ProfileArguments& arguments) {
  const bool is_asked_for = arguments.solution || arguments.reference;
  if (is_asked_for) {
    require_solution(exercise);
  }
  if (arguments.yes ||
      (context.has_workspace() && is_done(load_progress(context.workspace()), exercise.id))) {
    return true;
  }
  return is_asked_for &&
         wants_solution(exercise, fmt::format("profile {} {}", exercise.id,
                                              arguments.solution ? "--solution" : "--reference"));
}

}  // namespace

int profile_answer(Context& context, const ProfileArguments& arguments) {
  const GradeOptions usual = grade_options(arguments.grading);
  const Exercise& exercise = exercise_to_profile(context, arguments);
  const fs::path file = file_to_profile(context, exercise, arguments);
  if (arguments.out && arguments.out->empty()) {
    throw UsageError("--out takes the name of a folder");
  }
  const bool is_allowed = may_show_reference(context, exercise, arguments);
  if (arguments.solution && !is_allowed) {
    fmt::print(arguments.json ? stderr : stdout, "Not shown.\n");
    return 0;
  }
  context.prepare_nvcc_for(exercise);
  resolve_model(exercise.manifest.model, context.machine(), usual.device);  // It may refuse.
  ProfileSession session(
      exercise,
      arguments.out ? fs::path(*arguments.out)
                    : usual_profile_folder(context.workspace(), exercise, arguments.solution),
      reference_code_for(exercise, is_allowed), arguments.solution);
  GradeOptions options = session.options(usual);
  options.on_progress = [&](const std::string& activity) {
    show_activity(fmt::format("{}: {} ...", exercise.id, activity));
  };
  const Result result = grade(context.machine(), exercise, file, options).at(0);
  const std::optional<ProfileReport> report = session.save(result, context.machine());
  show_activity("");
  const Style style = style_for_output();
  if (arguments.json) {
    fmt::print("{}", format_profile_json(result, report));
  } else {
    fmt::print("{}",
               report ? format_profile(*report, style) : explain_missing_profile(result, style));
  }
  return report ? 0 : exit_code(result.profile ? Verdict::inconclusive : result.verdict);
}

}  // namespace forkjoin
