// The two things that the grader stores: compiled objects, and progress.
#include <sys/resource.h>

#include <csignal>
#include <future>

#include "backends/models.hpp"
#include "study/progress.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"
#include "tests/support.hpp"
#include "toolchain/cache.hpp"

namespace forkjoin {
namespace {

enum class Failure : std::uint8_t { killed, disk_full };

// Runs `action` in a process in which a write stops part of the way, after 100 bytes.
void interrupt_with(Failure failure, const std::function<void()>& action) {
  const TemporaryFolder scratch;
  const auto child = [&] {
    setenv("TMPDIR", scratch.path().c_str(), 1);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    rlimit size{};
    getrlimit(RLIMIT_FSIZE, &size);
    size.rlim_cur = 100;
    setrlimit(RLIMIT_FSIZE, &size);
    std::signal(SIGXFSZ, failure == Failure::killed ? SIG_DFL : SIG_IGN);
    try {
      action();
    } catch (const std::system_error& error) {
      _exit(error.code().value());
    }
  };
  if (failure == Failure::killed) {
    EXPECT_EXIT(child(), testing::KilledBySignal(SIGXFSZ), "");
  } else {
    EXPECT_EXIT(child(), testing::ExitedWithCode(EFBIG), "");
  }
}

TEST(Cache, SurvivesAKillAFullDiskAndConcurrentWriters) {
  const TemporaryFolder folder;
  const Machine machine(this_machine().tools(), folder.path() / "cache", {});
  write_file(folder.path() / "a.cpp", "int x = 1;\n");
  const auto build = [&] {
    return read_file(cached_object(machine, {machine.tools().compiler}, folder.path() / "a.cpp"));
  };
  const std::string whole = build();
  for (const Failure failure : {Failure::killed, Failure::disk_full}) {
    fs::remove_all(machine.cache());
    interrupt_with(failure, build);
    auto other = std::async(std::launch::async, build);
    EXPECT_EQ(build(), whole);
    EXPECT_EQ(other.get(), whole);
  }
}

TEST(Workspace, AnInterruptedResetLosesNothing) {
  const TemporaryFolder work;
  const Exercise exercise = load_exercises(fixture_course(), model_names()).at(0);
  const fs::path copy = copy_path(work.path(), exercise);
  const std::string mine(1000, 'm');
  write_file(copy, mine);
  for (const Failure failure : {Failure::killed, Failure::disk_full}) {
    interrupt_with(failure, [&] { reset_exercise(work.path(), exercise); });
    EXPECT_EQ(read_file(copy), mine);
    EXPECT_EQ(entries_of(copy.parent_path()), Paths{copy});
  }
}

TEST(ProgressFile, SurvivesAKillOrAFullDisk) {
  const TemporaryFolder work;
  record_verdict(work.path(), "a", Verdict::passed);
  for (const Failure failure : {Failure::disk_full, Failure::killed}) {
    interrupt_with(failure, [&] { record_verdict(work.path(), "b", Verdict::race); });
    EXPECT_EQ(load_progress(work.path()), (Progress{{"a", Verdict::passed}}));
  }
  record_verdict(work.path(), "b", Verdict::passed);
  EXPECT_EQ(load_progress(work.path()).size(), 2);
  EXPECT_EQ(Paths(fs::directory_iterator(work.path()), {}).size(), 2);  // It and its lock.
}

TEST(ProgressFile, DamageIsReported) {
  const TemporaryFolder work;
  for (const auto& [text, cause] : {std::pair("\n", "empty"),
                                    {"{\n\"format\": 1,\n}\n", "line 3"},
                                    {R"({"format": "1", "exercises": {}})", "\"format\": 1"},
                                    {R"({"format": 1, "exercises": {"a": 3}})", "entry for a"}}) {
    write_file(work.path() / "progress.json", text);
    try {
      load_progress(work.path());
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), cause);
    }
  }
}

TEST(ProgressFile, AnyTextIsReadOrRefused) {
  const TemporaryFolder work;
  const std::string text = R"({"format": 1, "current": "a", "exercises": {"a": {"verdict": "race",
      "hints": 2, "last_run": {"seed": 7, "check": "races", "test": "T", "input": 1}}}})";
  for_mutations_of(text, [&](const std::string& input) {
    write_file(work.path() / "progress.json", input);
    try {
      load_progress(work.path());
      load_last_run(work.path(), "a");
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "progress.json");
    }
  });
}

TEST(Cache, RebuildsOnlyWhenContentOrFlagsChange) {
  const TemporaryFolder folder;
  const Machine machine(this_machine().tools(), folder.path() / "cache", {});
  const fs::path header = folder.path() / "a b.hpp";
  write_file(header, "int x = 1;");
  write_file(folder.path() / "a.cpp", "#include \"a b.hpp\"\n");
  const auto build = [&](const char* flag) {
    return cached_object(machine, {machine.tools().compiler, flag}, folder.path() / "a.cpp");
  };
  const fs::path first = build("-O0");
  const std::string content = read_file(first);
  const auto built_at = fs::last_write_time(first);
  write_file(header, "int x = 1;");
  EXPECT_EQ(build("-O0"), first);
  EXPECT_EQ(fs::last_write_time(first), built_at);
  EXPECT_NE(build("-O1"), first);

  fs::resize_file(first, 10);
  EXPECT_EQ(read_file(build("-O0")), content);
  write_file(header, "int x = 2;");
  EXPECT_NE(read_file(build("-O0")), content);
}

TEST(ProgressFile, InconclusiveKeepsAPassButAFaultRemovesIt) {
  const TemporaryFolder work;
  record_verdict(work.path(), "a", Verdict::passed);
  record_verdict(work.path(), "a", Verdict::inconclusive);
  EXPECT_TRUE(is_done(load_progress(work.path()), "a"));
  record_verdict(work.path(), "a", Verdict::race);
  EXPECT_FALSE(is_done(load_progress(work.path()), "a"));
}

TEST(ProgressFile, AnInconclusiveExerciseDoesNotBlockTheNext) {
  const std::vector<Exercise> exercises = {{.id = "a"}, {.id = "b"}, {.id = "c"}};
  EXPECT_EQ(next_exercise(exercises, {{"a", Verdict::inconclusive}, {"b", Verdict::crash}})->id,
            "b");
}

TEST(ProgressFile, KeepsUnknownFields) {
  const TemporaryFolder work;
  const fs::path file = work.path() / "progress.json";
  write_file(file, R"({"format": 1, "exercises": {"renamed": {"verdict": "passed", "hints": 2}}})");
  record_verdict(work.path(), "a", Verdict::passed);
  EXPECT_EQ(Json::parse(read_file(file))["exercises"]["renamed"]["hints"], 2);
}

TEST(ProgressFile, ADamagedOrNewerFileIsNotOverwritten) {
  const TemporaryFolder work;
  const fs::path file = work.path() / "progress.json";
  for (const char* text : {"", "[]", "{\"format\": 1, \"exer", R"({"format": 2, "exercises": {}})",
                           R"({"format": 1, "exercises": {"a": 3}})"}) {
    write_file(file, text);
    EXPECT_THROW(record_verdict(work.path(), "a", Verdict::passed), UsageError) << text;
    EXPECT_EQ(read_file(file), text);
  }
}

TEST(ProgressFile, AFileNestedTooDeeplyIsNotOverwritten) {
  const TemporaryFolder work;
  const fs::path file = work.path() / "progress.json";
  const std::string text = R"({"format": 1, "exercises": {}, "x": )" + std::string(200'000, '[') +
                           std::string(200'000, ']') + "}";
  write_file(file, text);
  EXPECT_THROW(record_verdict(work.path(), "a", Verdict::passed), UsageError);
  EXPECT_TRUE(read_file(file) == text);
}

TEST(ProgressFile, ManyWritersLoseNothing) {
  const TemporaryFolder work;
  std::vector<std::future<void>> writers(16);
  for (std::size_t i = 0; i < writers.size(); ++i) {
    writers[i] = std::async(std::launch::async, record_verdict, work.path(), std::to_string(i),
                            Verdict::passed);
  }
  writers.clear();
  EXPECT_EQ(load_progress(work.path()).size(), 16);
}

}  // namespace
}  // namespace forkjoin
