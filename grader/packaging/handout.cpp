#include "packaging/handout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/answer.hpp"
#include "course/case_files.hpp"
#include "course/task.hpp"
#include "intake/file_choice.hpp"
#include "packaging/course_copy.hpp"
#include "packaging/handout_lessons.hpp"
#include "packaging/handout_pages.hpp"
#include "packaging/pages.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

Paths files_below(const fs::path& folder) {
  Paths files;
  for (const fs::path& entry : entries_of(folder)) {
    const Paths found = fs::is_directory(entry) ? files_below(entry) : Paths{entry};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

// What lies in the exercise's folder, but is none of its files and is neither included nor linked
// to by one: hidden tests, drafts of the solution, an editor's backups.
Paths stray_files(const Exercise& exercise) {
  Paths needed = {exercise.task(), exercise.tests(), exercise.benchmark(),
                  exercise.folder() / "exercise.yaml"};
  for (const std::string& name : exercise.files() + exercise.given_files()) {
    needed.push_back(exercise.folder() / name);
  }
  Paths strays = files_below(exercise.folder());
  for (const fs::path& tests : {exercise.tests(), exercise.benchmark()}) {
    for (const fs::path& name : case_files_of(tests)) {
      std::erase(strays, exercise.folder() / name);
    }
  }
  while (!needed.empty()) {
    const fs::path user = needed.back();
    needed.pop_back();
    if (std::erase(strays, user) == 0) {
      continue;
    }
    const std::string text = replace_all(decode_text(read_file(user)), "./", "");
    for (const fs::path& file : strays) {
      const std::string name =
          replace_all(file.lexically_relative(user.parent_path()).string(), "./", "");
      if (contains(text, '"' + name + '"') || contains(text, "](" + name + ")") ||
          contains(text, "](" + name + "#")) {
        needed.push_back(file);
      }
    }
  }
  return strays;
}

// Whether the stub of that file has the reference's code.
bool is_solved(const Exercise& exercise, const std::string& name) {
  return has_same_tokens(read_file(exercise.folder() / name),
                         read_file(exercise.solution_folder() / name), Literals::drop);
}

// The last guard, whatever folder a secret lay in and whatever referred to it.
void require_no_secret(const Assignment& assignment, const fs::path& root) {
  std::map<std::string, fs::path> secrets;  // By their content.
  for (const auto& [exercise, hidden_tests, accepts_estimate, credit] : assignment.exercises) {
    for (const std::string& name : read_answer(exercise, exercise.reference()).names()) {
      const fs::path file = exercise.solution_folder() / name;
      if (std::ranges::count(exercise.files(), name) == 0 || !is_solved(exercise, name)) {
        secrets[read_file(file)] = file;
      }
    }
    if (!hidden_tests.empty()) {
      secrets[read_file(hidden_tests)] = hidden_tests;
    }
  }
  for (const fs::path& file : files_below(root)) {
    if (const auto secret = secrets.find(read_file(file)); secret != secrets.end()) {
      throw UsageError(fmt::format("the handout's {} would give {} away; move it elsewhere",
                                   file.lexically_relative(root).string(),
                                   display_path(secret->second)));
    }
  }
}

// Returns what was left out.
Paths copy_stub_and_task(const Assigned& assigned, bool hints, const fs::path& root) {
  const Exercise& exercise = assigned.exercise;
  Paths strays = stray_files(exercise);
  const Exercise copy = copy_exercise(exercise, root, strays);
  for (const std::string& name : read_answer(copy, copy.stub()).names()) {
    copy_tree(copy.folder() / name, copy.spare_stub().parent_path() / name);
  }
  const std::string task = decode_text(try_read_file(copy.task()).value_or(""));
  write_file(copy.task(), assigned_task(hints ? task : without_hints(task), assigned));
  return strays;
}

// Everything that `check` needs. Returns the files in the exercises' folders that were left out.
Paths copy_course(const Assignment& assignment, const fs::path& sources, const fs::path& course,
                  const fs::path& root) {
  copy_grader(sources, root);
  copy_lessons_and_manual(assignment, sources, course, root);
  Paths left_out;
  for (const Assigned& assigned : assignment.exercises) {
    std::ranges::copy(copy_stub_and_task(assigned, assignment.hints, root),
                      std::back_inserter(left_out));
  }
  for (const char* name : {".github/actions", ".devcontainer", "compose.yaml", "docker"}) {
    copy_tree(sources / name, root / name);
  }
  copy_tree(sources / "docs/ci/student.yml", root / ".github/workflows/check.yml");
  write_file(root / ".gitignore", "build/\n.cache/\n/work/.*\n/work/**/*.json\n*.bak\n");
  return left_out;
}

void commit_all(const fs::path& git, const fs::path& root) {
  for (const Strings& step : std::vector<Strings>{
           {"init", "--initial-branch=main"},
           {"add", "--all"},
           {"-c", "user.name=Forkjoin", "-c", "user.email=", "commit", "-m", "Hand out"}}) {
    Command command{
        .arguments = Strings{git} + step,
        .environment = {"PATH=" + environment_variable("PATH"), "GIT_CONFIG_NOSYSTEM=1"},
        .folder = root};
    command.limits.file_bytes = 1024 * megabyte;
    if (const Outcome outcome = run(command); !outcome.succeeded()) {
      throw std::runtime_error("git failed: " + outcome.errors);
    }
  }
}

}  // namespace

Paths solved_stubs(const Assignment& assignment) {
  Paths stubs;
  for (const Assigned& assigned : assignment.exercises) {
    for (const std::string& name : assigned.exercise.files()) {
      if (is_solved(assigned.exercise, name)) {
        stubs.push_back(assigned.exercise.folder() / name);
      }
    }
  }
  return stubs;
}

void require_handout_possible(const Assignment& assignment, const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw UsageError(fmt::format("'{}' exists; give --out a new folder", folder.string()));
  }
  if (find_program("git").empty()) {
    throw UsageError("a handout is a git repository; install git");
  }
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    if (std::ranges::all_of(exercise.files(),
                            [&](const std::string& name) { return is_solved(exercise, name); })) {
      throw UsageError(fmt::format("{} is the solution; put the stub back first",
                                   display_path(exercise.stub())));
    }
  }
}

Paths make_handout(const Assignment& assignment, const fs::path& sources, const fs::path& course,
                   const fs::path& folder) {
  require_handout_possible(assignment, folder);
  const TemporaryFolder draft;
  const fs::path& root = draft.path();
  Paths left_out =
      assignment.exercises.empty() ? Paths() : copy_course(assignment, sources, course, root);
  write_file(root / "README.md", front_page(assignment));
  for (const fs::path& page : Paths(fs::recursive_directory_iterator(root), {})) {
    if (page.extension() == ".md") {
      write_file(page, without_dead_links(read_file(page), page.parent_path()));
    }
  }
  require_no_secret(assignment, root);
  commit_all(find_program("git"), root);
  fs::create_directories(folder);
  fs::copy(root, folder, fs::copy_options::recursive);
  return left_out;
}

}  // namespace forkjoin
