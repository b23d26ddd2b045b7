// Where things are, and what the commands share. Each part is loaded when it is first needed.
#pragma once

#include <memory>
#include <vector>

#include "cli/nvcc_setup.hpp"
#include "course/course.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// The file by which a folder is known as a workspace.
constexpr const char* workspace_marker = ".forkjoin-workspace";

class Context {
 public:
  Context();

  const Toolchain& tools() const { return tools_; }
  const fs::path& course() const { return course_; }
  bool course_is_installed() const;
  // Throws UsageError if the course is installed.
  const fs::path& writable_course() const;
  // A course of exercises alone borrows the grader's examples.
  fs::path course_of_examples() const;

  // FORKJOIN_WORK, else the nearest folder above that `init` made, else work/ in the course. An
  // installed course has no work/, and then workspace() throws UsageError.
  const fs::path& workspace() const;
  bool has_workspace() const { return !workspace_.empty(); }

  const std::vector<Exercise>& exercises();
  const Machine& machine();

  // Gives tools() and machine() a usable nvcc, or none. Call one of these before CUDA is compiled,
  // and call machine() again afterwards. Only the first call has an effect.
  void prepare_nvcc(NvccConsent consent = usual_nvcc_consent());
  void prepare_nvcc_for(const Exercise& exercise, NvccConsent consent = usual_nvcc_consent());

  // For a command that has the whole screen. Call it before machine().
  void build_parts_silently() { tools_.announce_build = nullptr; }

  // Hides these from graded code. Call it before machine().
  void keep_secret(const Paths& paths);

 private:
  fs::path usual_cache();

  Toolchain tools_;
  fs::path course_;
  fs::path workspace_;
  Paths secrets_;
  std::vector<Exercise> exercises_;
  std::unique_ptr<TemporaryFolder> passing_cache_;
  std::unique_ptr<Machine> machine_;
  std::unique_ptr<Machine> machine_before_nvcc_;  // A caller may still refer to it.
};

}  // namespace forkjoin
