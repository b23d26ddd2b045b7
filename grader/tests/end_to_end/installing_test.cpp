// `cmake --install` and `init`: the grader away from its checkout.
#include <map>

#include "backends/models.hpp"
#include "course/course.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

std::map<fs::path, fs::file_time_type> dates_under(const fs::path& folder) {
  std::map<fs::path, fs::file_time_type> dates;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    dates[entry.path()] = entry.last_write_time();
  }
  return dates;
}

TEST(Installing, AStudentWorksInAFolderOfTheirOwnAndTheCourseIsNeverWritten) {
  const Toolchain& tools = this_machine().tools();
  const CliFixture cli;
  const fs::path& home = cli.folder();
  const Outcome installed = run(plain_command(
      {tools.cmake, "--install", tools.build_folder, "--prefix", home / "first"}, home));
  ASSERT_TRUE(installed.succeeded()) << installed.errors;
  const auto type = [&](const fs::path& folder, const Strings& words) {
    Command command = cli.command({});
    command.arguments = words;
    command.folder = folder;
    std::erase_if(command.environment,
                  [](const std::string& setting) { return setting.starts_with("FORKJOIN_"); });
    command.environment.push_back("HOME=" + home.string());
    return run(command);
  };
  const Outcome lost = type(home, {home / "first/bin/forkjoin", "check"});
  EXPECT_EQ(lost.code, 2);
  EXPECT_CONTAINS(lost.errors, "forkjoin init DIR");
  ASSERT_EQ(type(home, {home / "first/bin/forkjoin", "init", "my work"}).code, 0);

  // The prefix moves, and `init` mends the links.
  const fs::path prefix = home / "second prefix";
  const fs::path work = home / "my work";
  fs::rename(home / "first", prefix);
  const auto as_installed = dates_under(prefix);
  ASSERT_EQ(type(work, {prefix / "bin/forkjoin", "init", "."}).code, 0);
  const fs::path course = prefix / "share/forkjoin";
  EXPECT_EQ(fs::read_symlink(work / "course"), course);
  EXPECT_CONTAINS(read_file(work / "compile_flags.txt"), "\n-Icourse/chapters\n");

  const fs::path program = work / "forkjoin";
  const Exercise first = load_exercises(course, model_names()).at(0);
  ASSERT_EQ(type(work, {program, "start", first.id}).code, 0);
  const std::string database = read_file(work / first.id / "compile_commands.json");
  EXPECT_CONTAINS(database, "-I" + first.folder().string());
  const Strings check = {program, "check", first.id, "--no-timing"};
  const Outcome stub = type(work, check);
  EXPECT_EQ(stub.code, 1);
  EXPECT_CONTAINS(stub.output, "\nwrong-answer");
  write_file(work / first.id / first.file_name, read_file(first.reference()));
  const Outcome passed = type(work / first.id, check);
  EXPECT_EQ(passed.code, 0) << passed.output << passed.errors;
  EXPECT_EQ(Json::parse(type(work, {program, "list", "--json"}).output)["exercises"][0]["done"],
            true);

  EXPECT_CONTAINS(type(work, {program, "author", "new", "01-x/fine"}).errors, "read-only");
  EXPECT_CONTAINS(type(work, {program, "init", "course/mine"}).errors, "part of the course");
  EXPECT_EQ(type(work, {program, "--version"}).output, "forkjoin " + tools.version + "\n");
  EXPECT_FALSE(
      contains(read_file(prefix / "lib/forkjoin/toolchain.txt"), tools.build_folder.string()));
  EXPECT_TRUE(dates_under(prefix) == as_installed);

  // A handout is made of the installed sources, so they must be enough for CMake.
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  const Outcome handed_out =
      type(home, {program, "handout", "--exercises", first.id, "--out", "handout"});
  ASSERT_EQ(handed_out.code, 0) << handed_out.errors;
  for (const char* file : {".github/actions/forkjoin/run.sh", ".github/workflows/check.yml",
                           "docs/grading.md", "forkjoin"}) {
    EXPECT_EQ(fs::status(home / "handout" / file).type(), fs::file_type::regular) << file;
  }
  const Outcome configured = type(
      home, {tools.cmake, "-S", "handout", "-B", "again", "-G", "Ninja",
             "-DCMAKE_CXX_COMPILER=" + tools.compiler.string(),
             "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"});
  EXPECT_TRUE(configured.succeeded()) << configured.errors;
}

TEST(Installing, InitReplacesNoStudentFile) {
  const CliFixture cli;
  const fs::path notes = cli.write("mine/course", "my notes");
  const fs::path flags = cli.write("mine/compile_flags.txt", "-DMINE");
  fs::create_symlink("elsewhere", cli.folder() / "mine/forkjoin");
  for (int time = 0; time < 2; ++time) {
    const Outcome outcome = cli.forkjoin({"init", "mine"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_CONTAINS(outcome.output, (source_folder() / "forkjoin start").string());
    EXPECT_EQ(read_file(notes), "my notes");
    EXPECT_EQ(read_file(flags), "-DMINE");
    EXPECT_EQ(fs::read_symlink(cli.folder() / "mine/forkjoin"), "elsewhere");
  }
  for (const auto& [folder, reason] : {std::pair<std::string, std::string>("", "empty"),
                                       {"mine/course", "is a file"},
                                       {"mine/course/below", "cannot make"}}) {
    const Outcome outcome = cli.forkjoin({"init", folder});
    EXPECT_EQ(outcome.code, 2) << folder;
    EXPECT_CONTAINS(outcome.errors, reason);
  }
}

}  // namespace
}  // namespace forkjoin
