#include "toolchain/build_area.hpp"

#include <algorithm>

#include "sandbox/process.hpp"
#include "toolchain/compiler_slot.hpp"

namespace forkjoin {
namespace {

void create_shared_folders(fs::path folder, const fs::path& below) {
  for (const fs::path& part : below) {
    folder /= part;
    fs::create_directory(folder);
    share(folder, true);
  }
}

}  // namespace

void share(const fs::path& path, bool executable) {
  fs::permissions(path, static_cast<fs::perms>(executable ? 0755 : 0644));
}

void write_shared(const fs::path& folder, const fs::path& name, std::string_view content) {
  create_shared_folders(folder, name.parent_path());
  write_file(folder / name, content);
  share(folder / name, false);
}

void copy_shared(const fs::path& from, const fs::path& folder, const fs::path& name) {
  for (const fs::path& entry : entries_of(from)) {
    if (fs::is_directory(entry)) {
      copy_shared(entry, folder, name / entry.filename());
    } else {
      write_shared(folder, name / entry.filename(), read_file(entry));
    }
  }
}

BuildArea::BuildArea(const Machine& machine, const BuildSettings& settings, double seconds)
    : machine_(machine), settings_(settings), seconds_(seconds), headers_(machine) {
  // Others may pass through, but the names inside cannot be listed or guessed.
  fs::permissions(scratch_.path(), static_cast<fs::perms>(0711));
}

Workbench BuildArea::new_workbench(const std::string& name) const {
  const fs::path below = fs::path(random_name()) / name;
  create_shared_folders(scratch_.path(), below);
  const fs::path folder = scratch_.path() / below;
  const auto run_here = [this, folder](const Strings& arguments) {
    return run_tool(arguments, folder, {});
  };
  const auto run_precompiled = [this, folder](const Preamble& preamble,
                                              const Workbench::ArgumentsFor& arguments) {
    return headers_.compile(preamble, [&](const PrecompiledHeader& header) {
      return run_tool(arguments(header), folder, header.readable);
    });
  };
  return {folder, run_here, run_precompiled};
}

Outcome BuildArea::run_tool(const Strings& arguments, const fs::path& folder,
                            const Paths& readable) const {
  const CompilerSlot slot(machine_);
  Command command = machine_.tool(arguments, folder);
  command.isolation = settings_.own_isolation.value_or(command.isolation);
  std::ranges::copy(settings_.readable, std::back_inserter(command.readable));
  std::ranges::copy(readable, std::back_inserter(command.readable));
  command.limits.seconds = seconds_;
  Outcome outcome = run(command);
  const bool disk_is_full = !outcome.succeeded() && fs::space(folder).available < 32 * megabyte;
  if (outcome.ending == Ending::not_started || outcome.ending == Ending::starved || disk_is_full) {
    throw std::runtime_error("this machine could not run " + arguments[0] + ": " +
                             outcome.errors.substr(0, 1000));
  }
  return outcome;
}

}  // namespace forkjoin
