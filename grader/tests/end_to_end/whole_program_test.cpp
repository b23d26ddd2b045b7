// Answers that are whole programs: the references in tests/shapes, with a few changes.
#include "intake/archive.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

class WholeProgram : public testing::Test {
 protected:
  // `changes` are old texts and new ones, in turn.
  std::string answer(const std::string& id, const Strings& changes) const {
    std::string source = read_file(course / "solutions/02-programs" / id / (id + ".c"));
    for (std::size_t i = 0; i + 1 < changes.size(); i += 2) {
      EXPECT_CONTAINS(source, changes[i]);
      source = replace_all(source, changes[i], changes[i + 1]);
    }
    return source;
  }

  // In the workspace, where `debug` finds it too.
  Json check(const std::string& id, const Strings& changes) const {
    cli.write(fs::path("work") / id / (id + ".c"), answer(id, changes));
    return Json::parse(cli.forkjoin({"check", id, "--json"}).output).at("results").at(0);
  }

  // Of the first finding, as "label: text" lines.
  static std::string facts(const Json& result) {
    const Json finding = first_finding(result);
    std::string text;
    for (const Json& fact : finding.at("facts")) {
      text +=
          fact.at("label").get<std::string>() + ": " + fact.at("text").get<std::string>() + "\n";
    }
    return text;
  }

  Outcome debug(const Strings& options, const std::string& for_gdb) const {
    const Outcome printed = cli.forkjoin(Strings{"debug"} + options);
    EXPECT_EQ(printed.code, 0) << printed.errors;
    Command gdb = cli.command({});
    gdb.arguments = {"/bin/sh", "-c", lines_of(printed.output).back() + " -batch " + for_gdb};
    return run(gdb);
  }

  void assign_hidden_cases() const {
    cli.write("secret/hidden.cpp",
              "#include <forkjoin/program.hpp>\n"
              "TEST(Hidden, Files) { forkjoin::expect_output_files(\"more\"); }\n");
    cli.write("secret/more/big.args", "2\r\n");
    cli.write("secret/more/big.in",
              "\xEF\xBB\xBF"
              "31337\r\n");
    cli.write("secret/more/big.out", "31337");
    cli.write("hw.yaml", "exercises: [{id: total, hidden_tests: secret/hidden.cpp}]\n");
  }

  const fs::path course = source_folder() / "grader/tests/shapes";
  const CliFixture cli{course};
  const std::string joining = "    pthread_join(team[t], NULL);\n";
  const std::string printing = R"(printf("%ld\n", total);)";
};

TEST_F(WholeProgram, ReadsSeriallyAndThenSharesTheWork) {
  // It sees four cores, however few this machine has.
  const Json result = check("total", {"atoi(argv[1])", "sysconf(_SC_NPROCESSORS_ONLN)",
                                      "<stdlib.h>", "<stdlib.h>\n#include <unistd.h>"});
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(check_of(result, "parallelism").at("status"), "passed");
}

TEST_F(WholeProgram, AnOutputThatIsWrongUnderOneScheduleIsFound) {
  const Json result = check("total", {"  total += sum;\n",
                                      "  sum += total;\npthread_mutex_unlock(&mutex);\n"
                                      "pthread_mutex_lock(&mutex);\ntotal = sum;\n"});
  EXPECT_VERDICT(result, "wrong-answer");
  // A real run may have lost an update first.
  if (check_of(result, "tests").at("status") == "passed") {
    EXPECT_CONTAINS(first_finding(result).at("schedule").at("steps").dump(), "unlock A");
  }
}

TEST_F(WholeProgram, MayLeakPrintAtExitAndEndItsMainThreadFirst) {
  const std::string at_exit =
      "static void print(void) { printf(\"%ld \\r\\n\\n\", total); }\nint main";
  EXPECT_VERDICT(
      check("total", {joining, "", printing, "atexit(print); malloc(9); pthread_exit(NULL);",
                      "int main", at_exit, "return 1;",
                      R"(fputs("total.c:1: runtime error: usage\n", stderr); exit(1);)"}),
      "passed");
}

TEST_F(WholeProgram, WrongOutputShowsTheCaseAndDebugRunsIt) {
  const Json result = check("total", {printing, "total += argc - 2;\n" + printing});
  EXPECT_VERDICT(result, "wrong-answer");
  EXPECT_EQ(facts(result),
            "case: cases/2\narguments: 3 \"two words.txt\"\ninput: empty\n"
            "file two words.txt: \"20 22\\n\"\nline: 1 of the output\nexpected: \"42\"\n"
            "actual: \"43\"\n");

  NEEDS(!find_program("gdb").empty(), "debug (no gdb)");
  const Outcome session = debug({}, "-ex 'next 2' -ex 'print argv[2]' -ex continue");
  NEEDS(!contains(session.errors, "ptrace"), "debug (gdb may not trace programs here)");
  EXPECT_CONTAINS(session.output, "\"two words.txt\"");
  EXPECT_CONTAINS(session.output, "\n43\n");
}

TEST_F(WholeProgram, IgnoringTheInputAndTheExitCodeAreWrongAnswers) {
  const Json result = check("total", {"argc > 2 ? fopen(argv[2], \"r\") : stdin",
                                      R"(fopen("/dev/null", "r"))", "return 1;", "return 0;"});
  EXPECT_VERDICT(result, "wrong-answer");
  EXPECT_CONTAINS(facts(result), "input: \"1 2\\n3 4\\n\"");
  EXPECT_CONTAINS(check_of(result, "tests").at("findings").at(1).dump(), "0, and should be 1");
}

TEST_F(WholeProgram, WaitingForMoreInputIsATimeout) {
  const Json result = check("total", {"letter != EOF", "letter != '.'"});
  EXPECT_VERDICT(result, "timeout");
  EXPECT_CONTAINS(first_finding(result).at("advice"), "end of the input");
}

TEST_F(WholeProgram, ACrashIsNotTheExpectedExitCode) {
  const Json result = check("total", {"return 1;", "return argv[1][0];"});
  EXPECT_VERDICT(result, "crash");
  EXPECT_CONTAINS(quoted_code(result), "argv[1][0]");
}

TEST_F(WholeProgram, Race) {
  const Json result =
      check("total", {"pthread_mutex_lock(&mutex);", "", "pthread_mutex_unlock(&mutex);", ""});
  EXPECT_VERDICT(result, "race");
  EXPECT_CONTAINS(quoted_code(result), "total += sum");
}

TEST_F(WholeProgram, Deadlock) {
  const Json result = check("total", {"pthread_mutex_unlock(&mutex);", ""});
  EXPECT_VERDICT(result, "deadlock");
  EXPECT_CONTAINS(check_of(result, "tests").dump(), "pthread_mutex_lock(&mutex)");
}

TEST_F(WholeProgram, WorkThatIsNotShared) {
  for (const auto& [changes, seen] : std::map<Strings, std::string>{
           {{"pthread_create(&team[t], NULL, add_part, &firsts[t]);", "add_part(&firsts[t]);",
             joining, ""},
            "one thread did all the work"},
           {{joining, "", "&firsts[t]);\n", "&firsts[t]);\n" + joining}, "one after another"},
           {{"atoi(argv[1])", "2"}, "only two threads"}}) {
    const Json result = check("total", changes);
    EXPECT_VERDICT(result, "not-parallel");
    EXPECT_CONTAINS(facts(result), seen);
  }
}

TEST_F(WholeProgram, AnAnswerWithoutMainIsToldItsShape) {
  const Json result = check("total", {"int main", "int solve"});
  EXPECT_VERDICT(result, "compile-error");
  EXPECT_CONTAINS(first_finding(result).at("message"), "takes a whole C program");
}

TEST_F(WholeProgram, HiddenCasesCountAndAreNotShown) {
  const Isolation& isolation = this_machine().isolation();
  NEEDS(isolation.landlock && isolation.seccomp, "grading a class (it needs isolation)");
  assign_hidden_cases();
  cli.write("class/ada/total.c",
            answer("total", {printing, "total -= total == 31337;" + printing}));
  const auto grade = [&] {
    const Outcome outcome =
        cli.forkjoin({"grade", "class", "--assignment", "hw.yaml", "--out", "out"});
    EXPECT_EQ(outcome.code, 0) << outcome.errors;
    std::string feedback;
    for (const fs::path& file : entries_of(cli.folder() / "out/feedback")) {
      feedback += read_file(file);
    }
    return feedback;
  };
  const std::string feedback = grade();
  EXPECT_CONTAINS(feedback, "wrong-answer");
  EXPECT_FALSE(contains(feedback, "3133")) << feedback;

  cli.write("secret/more/big.in", "31338\n");
  cli.write("secret/more/big.out", "31338\n");
  EXPECT_CONTAINS(grade(), "10/10");
}

TEST_F(WholeProgram, CaseFilesArePublishedWithTheirTests) {
  assign_hidden_cases();
  const Outcome handout =
      cli.forkjoin({"handout", "--assignment", "hw.yaml", "--out", "hw", "--no-timing"});
  ASSERT_EQ(handout.code, 0) << handout.errors;
  EXPECT_EQ(entries_of(cli.folder() / "hw/exercises/02-programs/total/cases").size(), 5U);

  NEEDS(reads_archives(), "archives (libarchive is not installed)");
  ASSERT_EQ(cli.forkjoin({"gradescope", "--assignment", "hw.yaml", "--out", "a.zip"}).code, 0);
  std::string names;
  for_each_entry(this_machine(), cli.folder() / "a.zip",
                 [&](const auto& entry) { names += entry.path + "\n"; });
  EXPECT_CONTAINS(names, "hidden/total/more/big.in\n");
  EXPECT_CONTAINS(names, "total/cases/1.out\n");
}

TEST_F(WholeProgram, CudaIsRefusedWithTheManifest) {
  cli.write("course/exercises/01-x/a/a.cu", "");
  cli.write("course/exercises/01-x/a/exercise.yaml",
            "{title: A, order: 1, model: cuda, program: true, stub: crash, points: {tests: 1}}");
  const Outcome outcome = CliFixture(cli.folder() / "course").forkjoin({"list"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_CONTAINS(outcome.errors, "'program' is for C and C++");
}

class WholeMpiProgram : public WholeProgram {
 protected:
  void SetUp() override { NEEDS(!this_machine().tools().mpirun.empty(), "MPI (no Open MPI)"); }
};

TEST_F(WholeMpiProgram, PrintsInTurnAndMayAbort) {
  EXPECT_VERDICT(check("relay", {}), "passed");
}

TEST_F(WholeMpiProgram, DeadlockNamesTheRanksAndDebugRunsThem) {
  const Json result = check("relay", {"rank > 0", "rank > 1"});
  EXPECT_VERDICT(result, "deadlock");
  EXPECT_CONTAINS(quoted_code(result), "MPI_Recv");
  EXPECT_CONTAINS(facts(result), "rank 2: waits in MPI_Finalize");

  NEEDS(!find_program("gdb").empty(), "debug (no gdb)");
  const Outcome session = debug({"--rank", "2"}, "-ex 'advance 19' -ex 'print value * size'");
  NEEDS(!contains(session.errors, "ptrace"), "debug (gdb may not trace programs here)");
  EXPECT_CONTAINS(session.output, "$1 = 15");
}

TEST_F(WholeMpiProgram, TheTypesOfBuffersAreCheckedInC) {
  NEEDS(!this_machine().tools().libdw.empty(), "the types of MPI's buffers (no libdw)");
  const Json result = check("relay", {"MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);", R"(
#define FROM_ROOT 0, MPI_COMM_WORLD
  double rows[size][size];
  MPI_Bcast(rows, size * size, MPI_DOUBLE, FROM_ROOT);
  MPI_Bcast((int[]){1, 2}, 2, MPI_INT, FROM_ROOT);
  MPI_Bcast(&value, 1, MPI_FLOAT, FROM_ROOT);)"});
  EXPECT_VERDICT(result, "memory-error");
  EXPECT_CONTAINS(quoted_code(result), "MPI_FLOAT");
  EXPECT_CONTAINS(facts(result), "the memory has: a value of type `int`");
}

TEST_F(WholeMpiProgram, MustStartAndEndMpi) {
  for (const auto& [changes, message] : std::map<Strings, std::string>{
           {{"MPI_Finalize();", ""}, "ends without calling MPI_Finalize"},
           {{"MPI_Init(&argc, &argv);", ""}, "MPI_Comm_rank is called before MPI_Init"}}) {
    const Json result = check("relay", changes);
    EXPECT_VERDICT(result, "crash");
    EXPECT_CONTAINS(first_finding(result).at("message"), message);
  }
}

}  // namespace
}  // namespace forkjoin
