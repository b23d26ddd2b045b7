#include "grading/profiling.hpp"

#include <algorithm>

#include "checks/backend.hpp"
#include "profile/profile.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

Profile profile_beside_reference(const CheckContext& context, Programs& programs,
                                 const fs::path& folder, const ProgressCallback& on_progress) {
  const Exercise& exercise = context.exercise;
  std::optional<Programs> reference;
  if (!exercise.is_practice() || !earns_nothing(exercise.manifest.stub)) {
    reference.emplace(context.machine, context.model, exercise,
                      read_answer(exercise, exercise.yardstick()));
  }
  Profile profile = context.backend().profile({.context = context,
                                               .programs = programs,
                                               .reference = reference ? &*reference : nullptr,
                                               .folder = folder,
                                               .on_progress = on_progress});
  profile.against_stub = profile.reference && exercise.is_practice();
  return profile;
}

void quote_diagnosis(Finding& finding, const Diagnosis& diagnosis, const CheckContext& context) {
  const Manifest& manifest = context.exercise.manifest;
  const bool own_advice_fits =
      manifest.advice.contains(Verdict::too_slow) &&
      std::ranges::count(manifest.speed.advice_for, diagnosis.bottleneck) > 0;
  finding.advice = diagnosis.sentence + " " + (own_advice_fits ? finding.advice : diagnosis.advice);

  const SourceFile* file = context.answer.find(diagnosis.place.file);
  if (file == nullptr || diagnosis.place.line == 0) {
    return;
  }
  Place place{.line = diagnosis.place.line,
              .note = "the bottleneck",
              .file = file == context.answer.files.data() ? "" : file->name};
  quote_line(place, lines_of(file->text));
  if (std::ranges::none_of(finding.places, [&](const Place& other) {
        return other.line == place.line && other.file == place.file;
      })) {
    finding.places.push_back(std::move(place));
  }
}

}  // namespace

void add_profile(Result& result, Programs& programs, const fs::path& folder,
                 const ProgressCallback& on_progress) {
  if (earns_nothing(result.verdict)) {
    return;
  }
  try {
    result.profile = std::make_shared<Profile>(
        profile_beside_reference(programs.context(result.seed), programs, folder, on_progress));
  } catch (const std::exception& error) {
    result.profile = std::make_shared<Profile>(Profile{.failure = printable(error.what())});
  }
}

void explain_slowness(Result& result, Programs& programs, const ProgressCallback& on_progress) {
  const auto speed = std::ranges::find(result.checks, Verdict::too_slow, &CheckResult::verdict);
  if (speed == result.checks.end() || speed->findings.empty()) {
    return;
  }
  on_progress("looking for the bottleneck");
  const CheckContext context = programs.context(result.seed);
  try {
    const Diagnosis diagnosis = context.backend().diagnose(
        {.context = context, .programs = programs, .on_progress = on_progress});
    if (diagnosis.bottleneck != Bottleneck::unknown) {
      quote_diagnosis(speed->findings[0], diagnosis, context);
    }
  } catch (const std::exception& error) {
    speed->log += "No diagnosis: " + printable(error.what()) + "\n";
  }
}

}  // namespace forkjoin
