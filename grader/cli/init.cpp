// The command `init`: makes a folder a workspace, and replaces nothing of the student's in it.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/editor.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

void require_own_folder(const Context& context, const fs::path& folder) {
  const auto reject = [&](std::string_view reason) {
    throw UsageError(fmt::format("{} {}; name a folder of its own, such as ~/parallel",
                                 folder.string(), reason));
  };
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    reject("is a file");
  }
  if (is_inside(context.course(), folder)) {
    reject("holds the course");
  }
  // Confined programs can read nothing in a workspace.
  if (is_inside(fs::weakly_canonical(context.tools().compiler), folder)) {
    reject("holds the compiler");
  }
  for (const char* part : {"chapters", "exercises", "solutions"}) {
    if (is_inside(folder,
                  context.course_is_installed() ? context.course() : context.course() / part)) {
      reject("is part of the course");
    }
  }
}

// The marker lists the links that `init` made, so that it can tell them from the student's own
// when the course has moved. Returns whether the link is in place.
bool place_link(const fs::path& link, const fs::path& target, Strings& marker) {
  const auto line_for = [&](const fs::path& to) {
    return fmt::format("{} -> {}", link.filename().string(), to.string());
  };
  std::error_code failure;
  if (std::erase(marker, line_for(fs::read_symlink(link, failure))) > 0) {
    fs::remove(link);
  }
  fs::create_symlink(target, link, failure);
  if (!failure) {
    marker.push_back(line_for(target));
  }
  return fs::equivalent(link, target, failure);
}

}  // namespace

int init(Context& context, const InitArguments& arguments) {
  if (arguments.folder.empty()) {
    throw UsageError("the folder's name is empty; name one, such as ~/parallel");
  }
  const Toolchain& tools = context.tools();
  const std::vector<Exercise>& exercises = context.exercises();
  fs::path folder;
  try {
    folder = fs::weakly_canonical(fs::absolute(arguments.folder));
    require_own_folder(context, folder);
    fs::create_directories(folder);
    folder = fs::canonical(folder);
  } catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot make '{}': {}", arguments.folder, error.code().message()));
  }
  const auto earlier = try_read_file(folder / workspace_marker);
  Strings marker = lines_of(earlier.value_or("This folder is a Forkjoin workspace."));
  const bool has_course = place_link(folder / "course", context.course(), marker);
  // The lessons say ./forkjoin.
  const fs::path program =
      (tools.is_installed() ? program_folder() : tools.source_folder) / "forkjoin";
  const bool has_program = place_link(folder / "forkjoin", program, marker);
  try {
    write_file(folder / workspace_marker, join(marker, "\n") + "\n");
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("cannot write in '{}': {}", arguments.folder, error.code().message()));
  }
  for (const Exercise& exercise : exercises) {
    if (const fs::path copy = copy_path(folder, exercise); earlier && fs::exists(copy)) {
      write_copy_database(context.machine(), exercise, copy);
    }
  }

  const fs::path course = has_course ? "course" : context.course();
  write_example_flags(tools, course, folder);
  std::error_code absent;
  const std::string command = fs::equivalent(find_program("forkjoin"), program, absent) ? "forkjoin"
                              : has_program ? "./forkjoin"
                                            : program.string();
  fmt::print("{} {}\n\n", folder.string(),
             earlier ? "is a workspace already, and your files are as they were."
                     : "is your workspace. Go there, and then:");
  fmt::print("  Read:   {}\n", (course / "chapters/00-start/README.md").string());
  fmt::print("  Begin:  {} start\n", command);
  return 0;
}

}  // namespace forkjoin
