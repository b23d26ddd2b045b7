// OpenMP under the race detector: right programs pass, and races are found.
#include <fmt/format.h>

#include "backends/host/openmp.hpp"
#include "grading/grade.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

class OpenMp : public testing::Test {
 protected:
  void SetUp() override { NEEDS(archer_starts(this_machine()), "OpenMP races (no Archer)"); }

  static std::vector<Result> grade_runs(const std::string& source, int runs,
                                        const char* model = "openmp") {
    Exercise exercise =
        select_exercises(load_exercises(fixture_course(), model_names()), {"errand"}).at(0);
    exercise.manifest.model = model;
    const CliFixture cli;
    const fs::path file = cli.write("answer.cpp", source);
    return grade(this_machine(), exercise, file, {.runs = runs, .timing = false});
  }

  static std::string source_with(const std::string& body, const std::string& declarations) {
    return "#include <omp.h>\n#include <cstring>\n#include \"errand.hpp\"\n" + declarations +
           "\nint errand(int x) {\n" + body + "\nreturn 2 * x;\n}\n";
  }

  static Json grade_body(const std::string& body, const std::string& declarations = "") {
    return result_json(grade_runs(source_with(body, declarations), 1).at(0));
  }
};

TEST_F(OpenMp, EveryConstructPassesAndAMissingDependenceOrLockIsARace) {
  const std::string constructs =
      read_file(source_folder() / "grader/tests/programs/openmp_constructs.cpp");
  for (const Result& result : grade_runs(constructs, 5)) {
    SCOPED_TRACE(result.seed);
    EXPECT_VERDICT(result_json(result), result.seed == 0 ? "passed" : "race");
  }
}

TEST_F(OpenMp, ARaceIsFoundWhicheverThreadRanTheCode) {
  const std::string program =
      read_file(source_folder() / "grader/tests/programs/openmp_hidden_races.cpp");
  for (const Result& result : grade_runs(program, 19)) {
    SCOPED_TRACE(result.seed);
    EXPECT_VERDICT(result_json(result), result.seed == 0 ? "passed" : "race");
  }
}

TEST_F(OpenMp, ADependenceUnderSimdNamesBothLines) {
  const Json result = grade_body(
      "int sum = 0, before = 0;\n"
      "#pragma omp simd reduction(+ : sum)\n"
      "for (int i = 0; i < 100; ++i) {\n"
      "  sum += before;\n"
      "  before = i;\n"
      "}\n"
      "if (sum < 0) return 0;");
  EXPECT_VERDICT(result, "race");
  EXPECT_CONTAINS(quoted_code(result), "sum += before;");
  EXPECT_CONTAINS(quoted_code(result), "before = i;");
}

// A parallel region may not stand inside `for simd`, so the inner loop cannot become one.
TEST_F(OpenMp, AnAnswerThatCompilesOnlyAsWrittenPasses) {
  EXPECT_VERDICT(grade_body("int out[4][4];\n"
                            "#pragma omp parallel for simd\n"
                            "for (int i = 0; i < 4; ++i) {\n"
                            "#pragma omp simd\n"
                            "  for (int j = 0; j < 4; ++j) out[i][j] = x;\n"
                            "}\n"
                            "x = out[3][3];"),
                 "passed");
}

TEST_F(OpenMp, TheStandardParallelAlgorithmsUseThreadsThatTheDetectorFollows) {
  const std::string program =
      read_file(source_folder() / "grader/tests/programs/parallel_algorithms.cpp");
  for (const Result& result : grade_runs(program, 2, "threads")) {
    EXPECT_VERDICT(result_json(result), result.seed == 0 ? "passed" : "race");
  }
}

TEST_F(OpenMp, ARaceThatTheOptimiserCouldRemoveIsFound) {
  for (const auto& [declaration, statements] :
       {std::pair("static int t;", "t = i; sum += t;"),
        {"", "static int t; t = i; sum += t;"},
        {"namespace { struct { int a, b; } t; }", "t.a = i; t.b = 1; sum += t.a * t.b;"},
        {"static int t[2];", "t[0] = i; t[1] = 1; sum += t[0] * t[1];"},
        {"static int t;", "std::memcpy(&t, &i, sizeof i); sum += t;"},
        {"static char t[1000];", "std::memset(t, 0, 900 + x); sum += i + t[i];"},
        {"static int t;", "++t; sum += i; --t;"},
        {"static int t;", "if (i == 0) t = 1; [[maybe_unused]] int copy = t; sum += i;"},
        {"static int t;", "t = 1; sum += i * t;"}}) {
    SCOPED_TRACE(statements);
    const Json result = grade_body(fmt::format("int sum = 0;\n"
                                               "#pragma omp parallel for reduction(+ : sum)\n"
                                               "for (int i = 0; i < 100; ++i) {{ {} }}\n"
                                               "if (sum != 4950) return 0;",
                                               statements),
                                   declaration);
    EXPECT_VERDICT(result, "race");
  }
}

// The two orders are kept apart by the same third lock and then by a barrier. With the other seeds
// they have different third locks, one for only one order, and none.
TEST_F(OpenMp, OppositeLockOrdersAreADeadlockUnlessAThirdLockOrABarrierSeparatesThem) {
  const std::string body = R"(
    const int seed = std::atoi(std::getenv("FORKJOIN_SEED"));
    omp_lock_t locks[4];
    for (omp_lock_t& lock : locks) omp_init_lock(&lock);
    const auto lock_both = [&](int first, omp_lock_t* gate) {
      if (gate) omp_set_lock(gate);
      omp_set_lock(&locks[first]);
      omp_set_lock(&locks[1 - first]);
      omp_unset_lock(&locks[0]);
      omp_unset_lock(&locks[1]);
      if (gate) omp_unset_lock(gate);
    };
    omp_lock_t* gates[4][2] = {{&locks[2], &locks[2]}, {&locks[2], &locks[3]}, {&locks[2]}, {}};
    #pragma omp parallel
    {
      #pragma omp single
      for (int first : {0, 1}) lock_both(first, gates[seed][first]);
      lock_both(0, nullptr);
      #pragma omp barrier
      lock_both(1, nullptr);
    }
    for (omp_lock_t& lock : locks) omp_destroy_lock(&lock);)";
  const std::string source = source_with(body, "#include <cstdlib>\n#include <initializer_list>");
  for (const Result& result : grade_runs(source, 4)) {
    SCOPED_TRACE(result.seed);
    EXPECT_VERDICT(result_json(result), result.seed == 0 ? "passed" : "deadlock");
  }
}

// Each thread takes the one free lock of three, and then frees the lock that the other waits for.
TEST_F(OpenMp, LocksThatAreHeldAtABarrierMayBeTakenInACycle) {
  EXPECT_VERDICT(grade_body(R"(
    omp_lock_t locks[3];
    for (omp_lock_t& lock : locks) omp_init_lock(&lock);
    #pragma omp parallel num_threads(2)
    {
      int held = omp_get_thread_num();
      omp_set_lock(&locks[held]);
      #pragma omp barrier
      for (int step = 0; step < 6; ++step, ++held) {
        omp_set_lock(&locks[(held + 1) % 3]);
        omp_unset_lock(&locks[held % 3]);
      }
      omp_unset_lock(&locks[held % 3]);
    }
    for (omp_lock_t& lock : locks) omp_destroy_lock(&lock);)"),
                 "passed");
}

TEST_F(OpenMp, ALockThatWasNeverInitialisedIsTheAnswersFault) {
  const Json result =
      grade_body("omp_set_lock(&lock);\nomp_unset_lock(&lock);", "static omp_lock_t lock;");
  EXPECT_VERDICT(result, "crash");
  EXPECT_CONTAINS(quoted_code(result), "omp_set_lock");
}

// Only the race detector's build has libomp, and so its `__kmpc` functions.
TEST_F(OpenMp, ACrashInsideLibompIsInconclusive) {
  const Json result = grade_body("if (__kmpc_barrier) __kmpc_barrier(nullptr, 1 << 20);",
                                 "extern \"C\" [[gnu::weak]] void __kmpc_barrier(void*, int);");
  EXPECT_VERDICT(result, "inconclusive");
  EXPECT_CONTAINS(check_of(result, "races").at("reason"), "OpenMP runtime");
  EXPECT_EQ(result.at("unassessed"), 10);
}

TEST_F(OpenMp, ACrashInTheAnswerOnlyUnderLibompIsTheAnswersFault) {
  for (const char* fault : {"*nowhere = 1;", "std::memset(nowhere, 0, 4000);", "__builtin_abort();",
                            "reinterpret_cast<void (*)()>(nowhere)();", "throw 1;"}) {
    SCOPED_TRACE(fault);
    EXPECT_VERDICT(
        grade_body(fmt::format("#pragma omp parallel\n"
                               "if (__kmpc_barrier && omp_get_thread_num() == 1) {{ {} }}",
                               fault),
                   "extern \"C\" [[gnu::weak]] void __kmpc_barrier(void*, int);\n"
                   "int* volatile nowhere = nullptr;"),
        "crash");
  }
}

}  // namespace
}  // namespace forkjoin
