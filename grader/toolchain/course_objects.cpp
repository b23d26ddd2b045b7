#include "toolchain/course_objects.hpp"

#include <algorithm>
#include <map>

#include "course/answer.hpp"
#include "support/digest.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/preamble.hpp"

namespace forkjoin {
namespace {

bool has_headers_to_complete(const Exercise& exercise) {
  return std::ranges::any_of(exercise.files(), is_header);
}

// Another grader may be compiling it.
void write_once(const fs::path& file, const std::string& text) {
  if (try_read_file(file) != text) {
    write_file(file, text);
  }
}

// The header of a C exercise that is called `search` or `time` must not hide the system's.
std::string include_flag(const Exercise& exercise) {
  return (exercise.language() == Language::c ? "-iquote" : "-I") + exercise.folder().string();
}

// One header is nearly all of the text, and all exercises can share it if the others are left out.
// Nor does it depend on the folders and macros of a library such as MPI.
Preamble shared_preamble(const Toolchain& tools, BuildSettings settings, Variant variant,
                         const fs::path& driver) {
  std::erase_if(settings.harness_flags,
                [](const std::string& flag) { return !flag.starts_with("-f"); });
  Strings headers = preamble_of_file(driver, {driver.parent_path()});
  std::erase_if(headers, [](const std::string& name) {
    return name != "forkjoin/test.hpp" && name != "forkjoin/bench.hpp";
  });
  return {.command = harness_compile_command(tools, settings, variant), .headers = headers};
}

}  // namespace

fs::path CourseObjects::tests(const TestsFile& file) const {
  const Strings command = harness_compile_command(machine_.tools(), settings_, file.variant);
  return compile_driver(command, file.variant, file.source);
}

fs::path CourseObjects::benchmark() const {
  const Toolchain& tools = machine_.tools();
  // A header is timed as part of the benchmark, which then needs an answer's flags.
  const Strings command = exercise_.takes_header()
                              ? reference_command() + dependency_include_flags(tools) +
                                    Strings{"-I" + tools.harness_headers.string()}
                              : harness_compile_command(tools, settings_, Variant::optimised);
  return compile_driver(command, Variant::optimised, exercise_.benchmark());
}

Paths CourseObjects::reference() const {
  const Strings command = reference_command() + Strings{include_flag(exercise_)};
  const bool is_staged = has_headers_to_complete(exercise_);
  const fs::path folder = is_staged ? stage_reference() : exercise_.yardstick().parent_path();
  Paths objects;
  for (const std::string& unit : read_answer(exercise_, exercise_.yardstick()).translation_units) {
    objects.push_back(cached_object(machine_, command, folder / unit));
  }
  for (const std::string& unit : given_sources(exercise_)) {
    objects.push_back(
        cached_object(machine_, command, (is_staged ? folder : exercise_.folder()) / unit));
  }
  return objects;
}

// In the exercise's own folder, an #include would find the stub of such a header.
fs::path CourseObjects::stage_reference() const {
  std::map<std::string, std::string> files;
  for (const fs::path& file : entries_of(exercise_.folder())) {
    if (is_code(file)) {
      files[file.filename()] = read_file(file);
    }
  }
  for (const SourceFile& file : read_answer(exercise_, exercise_.yardstick()).files) {
    files[file.name] = file.text;
  }
  std::string digests;
  for (const auto& [name, text] : files) {
    digests += name + digest(text);
  }
  const fs::path folder = machine_.cache() / "references" / digest(digests);
  for (const auto& [name, text] : files) {
    write_once(folder / name, text);
  }
  return folder;
}

Strings CourseObjects::reference_command() const {
  const bool strict = machine_.tools().warnings_as_errors && !exercise_.is_practice();
  return settings_.compiler->command(
             {settings_, exercise_.language(), Variant::optimised, {.strict = strict}}) +
         (settings_.has_parallel_stl ? Strings{"-isystem", parallel_stl_folder(machine_.tools())}
                                     : Strings());
}

fs::path CourseObjects::compile_driver(const Strings& command, Variant variant,
                                       const fs::path& driver) const {
  if (!exercise_.takes_header()) {
    return cached_object(machine_, command + Strings{include_flag(exercise_)}, driver,
                         shared_preamble(machine_.tools(), settings_, variant, driver));
  }
  const fs::path folder = stage_reference();
  // So that messages name the author's file.
  const std::string text = "#line 1 \"" +
                           replace_all(replace_all(driver, "\\", "\\\\"), "\"", "\\\"") + "\"\n" +
                           read_file(driver);
  const fs::path copy = folder / (digest(text) + ".cpp");
  write_once(copy, text);
  return cached_object(machine_,
                       command + Strings{"-iquote", folder, "-iquote", driver.parent_path()}, copy);
}

Strings given_sources(const Exercise& exercise) {
  Strings sources = exercise.given_files();
  std::erase_if(sources, is_header);
  return sources;
}

}  // namespace forkjoin
