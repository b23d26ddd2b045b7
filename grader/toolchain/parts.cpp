#include "toolchain/parts.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/cores.hpp"
#include "sandbox/process.hpp"

namespace forkjoin {
namespace {

fs::path ready_mark(const Toolchain& tools, const std::string& name) {
  return tools.build_folder / "ready" / name;
}

bool has_every_part(const Toolchain& tools) {
  return tools.is_installed() || fs::exists(ready_mark(tools, "everything"));
}

// With the user's environment, as the launcher's build has it.
Command cmake_build_command(const Toolchain& tools, const Strings& targets,
                            const fs::path& folder) {
  Command command{.arguments = Strings{tools.cmake, "--build", tools.build_folder, "--parallel",
                                       std::to_string(usable_cores().numbers.size()), "--target"} +
                               targets,
                  .folder = folder,
                  .limits = {.seconds = 3600,
                             .memory_bytes = 65536 * megabyte,
                             .file_bytes = 2048 * megabyte,
                             .tasks = 4096}};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    command.environment.emplace_back(*variable);
  }
  return command;
}

void build_targets(const Toolchain& tools, Strings targets, const std::string& what) {
  const auto are_all_ready = [&] {
    std::erase_if(targets, [&](const std::string& target) {
      return has_every_part(tools) || fs::exists(ready_mark(tools, target));
    });
    return targets.empty();
  };
  if (are_all_ready()) {
    return;
  }
  if (access(tools.build_folder.c_str(), W_OK) != 0) {
    throw std::runtime_error(fmt::format(
        "this needs {}, but {} is read-only, so nothing can be built there; its owner can build "
        "everything with `forkjoin doctor`",
        what, tools.build_folder.string()));
  }
  const Descriptor lock = lock_file(tools.build_folder / "build.lock", throw_if_interrupted);
  if (are_all_ready()) {
    return;  // Another command has built them meanwhile.
  }
  if (tools.announce_build) {
    tools.announce_build(what);
  }
  const TemporaryFolder folder;
  const Outcome outcome = run(cmake_build_command(tools, targets, folder.path()));
  if (!outcome.succeeded()) {
    const std::string messages = outcome.output + outcome.errors;
    const std::size_t failure = messages.find("FAILED: ");
    throw std::runtime_error(
        fmt::format("cannot build {}:\n{}", what,
                    messages.substr(failure == std::string::npos ? 0 : failure, 4000)));
  }
  for (const std::string& target : targets) {
    write_file(ready_mark(tools, target), "");
  }
}

}  // namespace

void build_parts(const Toolchain& tools, const Paths& files) {
  Strings targets;
  for (const Part& part : tools.parts) {
    if (std::ranges::count(files, part.file) > 0 && !fs::exists(ready_mark(tools, part.target))) {
      targets.push_back(part.target);
    }
  }
  build_targets(tools, targets, "the grader's " + join(targets, ", "));
}

void build_every_part(const Toolchain& tools) {
  build_targets(tools, {"grader"}, "the rest of the grader");
}

}  // namespace forkjoin
