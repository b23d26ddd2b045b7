// The command `author compile-commands`, which the launcher also runs after each build.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/editor.hpp"

namespace forkjoin {

int author_compile_commands(Context& context, const NoArguments& /*arguments*/) {
  const fs::path folder = context.writable_course() / "build/course";
  write_course_database(context.machine(), context.exercises(), folder);
  fmt::print("{}\n", display_path(folder / "compile_commands.json"));
  return 0;
}

}  // namespace forkjoin
