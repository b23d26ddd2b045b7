#include "cli/context.hpp"

#include <unistd.h>

#include <cstdio>

#include "backends/models.hpp"
#include "report/activity.hpp"
#include "support/error.hpp"
#include "toolchain/installed.hpp"

namespace forkjoin {
namespace {

// Empty if the variable is not set.
fs::path folder_from(const char* variable) {
  const std::string given = environment_variable(variable);
  return given.empty() ? fs::path() : fs::weakly_canonical(fs::absolute(given));
}

fs::path enclosing_workspace() {
  std::error_code ignored;
  for (fs::path folder = fs::current_path(ignored); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / workspace_marker, ignored)) {
      return folder;
    }
  }
  return {};
}

fs::path first_given(const Paths& folders) {
  for (const fs::path& folder : folders) {
    if (!folder.empty()) {
      return fs::weakly_canonical(folder);
    }
  }
  return {};
}

void print_build_notice(const std::string& what) {
  show_activity("");
  std::fprintf(stderr, "Building %s, for the first command that needs it ...\n", what.c_str());
}

}  // namespace

Context::Context()
    : tools_(load_toolchain(program_folder() / "toolchain.txt")),
      course_(first_given({folder_from("FORKJOIN_COURSE"), tools_.source_folder})),
      workspace_(first_given({folder_from("FORKJOIN_WORK"), enclosing_workspace(),
                              course_is_installed() ? fs::path() : course_ / "work"})) {
  tools_.announce_build = print_build_notice;
}

bool Context::course_is_installed() const {
  return tools_.is_installed() && course_ == tools_.source_folder;
}

const fs::path& Context::writable_course() const {
  if (course_is_installed()) {
    throw UsageError(
        "the installed course is read-only; work in a clone, or set FORKJOIN_COURSE to a folder "
        "of your own");
  }
  return course_;
}

fs::path Context::course_of_examples() const {
  return fs::is_directory(course_ / "chapters") ? course_ : tools_.source_folder;
}

const fs::path& Context::workspace() const {
  if (!has_workspace()) {
    throw UsageError(
        "this folder is not in a workspace; go to yours, or make one with `forkjoin init DIR`");
  }
  return workspace_;
}

const std::vector<Exercise>& Context::exercises() {
  if (exercises_.empty()) {
    exercises_ = load_exercises(course_, model_names());
  }
  return exercises_;
}

// A container's user may have no home, and a cluster's node one that cannot be written to.
fs::path Context::usual_cache() {
  if (!tools_.is_installed()) {
    return tools_.build_folder / "cache";
  }
  for (const auto& [base, rest] :
       {std::pair<fs::path, const char*>(environment_variable("XDG_CACHE_HOME"), "forkjoin"),
        {environment_variable("HOME"), ".cache/forkjoin"},
        {workspace_, ".cache/forkjoin"}}) {
    if (base.is_absolute()) {
      std::error_code ignored;
      fs::create_directories(base / rest, ignored);
      if (access((base / rest).c_str(), W_OK | X_OK) == 0) {
        return base / rest;
      }
    }
  }
  passing_cache_ = std::make_unique<TemporaryFolder>();
  return passing_cache_->path();
}

void Context::keep_secret(const Paths& paths) {
  for (const fs::path& path : paths) {
    if (!path.empty()) {
      secrets_.push_back(fs::absolute(path));
    }
  }
}

const Machine& Context::machine() {
  if (!machine_) {
    require_essentials(tools_);
    Paths secrets = {course_ / "solutions", tools_.source_folder / "solutions",
                     tools_.source_folder / ".git"};
    secrets.insert(secrets.end(), secrets_.begin(), secrets_.end());
    if (has_workspace()) {
      secrets.push_back(workspace_);
    }
    const fs::path cache = folder_from("FORKJOIN_CACHE");
    machine_ = std::make_unique<Machine>(tools_, cache.empty() ? usual_cache() : cache, secrets);
  }
  return *machine_;
}

void Context::prepare_nvcc(NvccConsent consent) {
  if (machine_before_nvcc_) {
    return;
  }
  const Machine& before = machine();
  tools_ = set_up_nvcc(before, {.places = usual_nvcc_places(),
                                .consent = consent,
                                .installer = usual_nvcc_installer(tools_)});
  machine_before_nvcc_ =
      std::exchange(machine_, std::make_unique<Machine>(tools_, before.cache(), before.secrets()));
}

void Context::prepare_nvcc_for(const Exercise& exercise, NvccConsent consent) {
  if (model_info(exercise.manifest.model).languages.at(0) == Language::cuda) {
    prepare_nvcc(consent);
  }
}

}  // namespace forkjoin
