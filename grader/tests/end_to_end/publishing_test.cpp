// What an instructor gives to others: a handout, a check in CI, and Gradescope's autograder.
#include "assignment/unicode.hpp"
#include "backends/models.hpp"
#include "intake/archive.hpp"
#include "packaging/autograder.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

TEST(Handout, HoldsNoSolutionAndStillChecks) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  const CliFixture instructor(source_folder());
  instructor.write("hw.yaml", "hints: false\nexercises: [{id: amdahl, points: 5}]\n");
  const Strings command = {"handout", "--assignment", "hw.yaml", "--out", "hw"};
  ASSERT_EQ(instructor.forkjoin(command).code, 0);
  expect_refusal(instructor.forkjoin(command), "give --out a new folder");

  const fs::path handout = instructor.folder() / "hw";
  const Outcome history =
      run(plain_command({find_program("git"), "log", "--all", "--name-only"}, handout));
  EXPECT_CONTAINS(history.output, ".github/workflows/check.yml");
  EXPECT_FALSE(contains(history.output, "solutions/"));
  EXPECT_FALSE(contains(read_file(handout / "exercises/01-speedup/amdahl/README.md"), "Hint"));

  const CliFixture student(handout);
  const Outcome checked = student.forkjoin(
      {"check", "amdahl", "--file", source_folder() / "solutions/01-speedup/amdahl/amdahl.cpp"});
  EXPECT_CONTAINS(checked.output, "passed   5/5");
  expect_refusal(student.forkjoin({"check", "amdahl", "--solution"}), "not a handout");
}

TEST(Handout, TakesFromAnExercisesFolderOnlyWhatTheExerciseUses) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  const CliFixture cli;
  copy_product_to(cli.folder() / "private");
  const fs::path exercise = "exercises/01-fixtures/product";
  const fs::path original = "private" / exercise;
  cli.write(original / "README.md", "![A picture](./figures/a.svg)\n");
  cli.write(original / "test.cpp", "#include \"oracle.hpp\"\n");
  cli.write(original / "oracle.hpp", "#include \"inputs.hpp\"\n");
  const Strings used = {"figures/a.svg", "inputs.hpp"};
  const Strings unused = {"hidden.cpp", "hidden.cpp~", "drafts/product.cpp"};
  for (const std::string& name : used + unused) {
    cli.write(original / name, "// " + name);
  }
  cli.write("hw.yaml", "private: private\nexercises: [{id: product, hidden_tests: " +
                           (original / "hidden.cpp").string() + "}]\n");
  const Outcome outcome =
      cli.forkjoin(words_of("handout --assignment hw.yaml --out hw --no-timing"));
  EXPECT_CONTAINS(outcome.output, "hidden.cpp~: no file of its exercise refers to it");
  for (const std::string& name : used + unused) {
    EXPECT_EQ(fs::exists(cli.folder() / "hw" / exercise / name), std::ranges::count(used, name))
        << name;
  }

  cli.write("private/chapters/01-fixtures/notes.cpp", "// hidden.cpp");
  EXPECT_CONTAINS(
      cli.forkjoin(words_of("handout --assignment hw.yaml --out leak --no-timing")).errors,
      "chapters/01-fixtures/notes.cpp would give");
  EXPECT_FALSE(fs::exists(cli.folder() / "leak"));
}

TEST(Handout, HasNoPrivateDataNoAnswersAndNoRatioToAReference) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  const CliFixture cli(source_folder());
  cli.write("hw.yaml", R"(
exercises:
  - {id: loop-order, pass_mark: 0.3}
  - tensor-attention
  - id: amdahl
    test_groups: [{name: Simple cases, tests: "SpeedupOf*Cases", points: 2}]
deadline: 2027-02-12 23:59 Europe/Berlin
extensions: {zebedee: 2027-03-19 12:00}
overrides: [{student: zebedee, score: 1, reason: Quodlibet.}]
)");
  const Outcome made = cli.forkjoin(words_of("handout --assignment hw.yaml --out hw --no-timing"));
  ASSERT_TRUE(made.succeeded()) << made.errors;
  const fs::path handout = cli.folder() / "hw";
  EXPECT_CONTAINS(read_file(handout / "README.md"), "2027-02-12 23:59 Europe/Berlin (UTC+01:00)");
  for (const char* name : {"teaching", "solutions", "grader/benchmarks", "grader/tests",
                           "docs/performance.md", "docs/similarity.md"}) {
    EXPECT_FALSE(fs::exists(handout / name)) << name;
  }
  const Pattern ratio(R"((\dx|times( as \w+ as| the speed of)?|ratios? to)\s+the\s+reference)"
                      R"(|reference( solution)?'s\s+(speed|time)|pass_mark: |points_from: )");
  for (const fs::path& file : Paths(fs::recursive_directory_iterator(handout), {})) {
    if (file.extension() == ".md" || file.extension() == ".yaml") {
      const std::string text = read_file(file);
      EXPECT_EQ(ratio.find_all(text), Strings()) << file;
      for (const char* secret :
           {"zebedee", "2027-03-19", "Quodlibet", "SpeedupOf*", "listing: ../../solutions/"}) {
        EXPECT_FALSE(contains(text, secret)) << file << " has " << secret;
      }
    }
  }
  const Outcome listed = CliFixture(handout).forkjoin({"list"});
  EXPECT_TRUE(listed.succeeded()) << listed.errors;
  // The stub is slower than 0.15 of the reference, so a pass mark of 0.3 needs twice its speed.
  EXPECT_CONTAINS(read_file(handout / "exercises/02-memory/loop-order/README.md"),
                  "2.00x the stub");
}

TEST(Handout, OfAProjectHasOnlyItsRubric) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  const CliFixture cli(source_folder());
  const fs::path project = source_folder() / "teaching/plans/project/project.yaml";
  ASSERT_TRUE(cli.forkjoin({"handout", "--assignment", project, "--out", "hw"}).succeeded());
  EXPECT_EQ(entries_of(cli.folder() / "hw"), Paths{cli.folder() / "hw/README.md"});
  EXPECT_CONTAINS(read_file(cli.folder() / "hw/README.md"), "**report.pdf**");
  expect_refusal(cli.forkjoin({"gradescope", "--assignment", project, "--out", "a.zip"}),
                 "needs an exercise");
}

TEST(Handout, EstimatesAGpuExercisesTargetThatTheReferenceMeets) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  NEEDS(!this_machine().tools().nvcc.empty(), "estimated targets (nvcc is not installed)");
  NEEDS(!this_machine().uses_gpu(DeviceChoice::automatic), "estimated targets (a GPU is timed)");
  const CliFixture cli(source_folder());
  ASSERT_TRUE(cli.forkjoin(words_of("handout --exercises saxpy --out hw")).succeeded());
  const CliFixture student(cli.folder() / "hw");
  const auto check = [&](const char* file) {
    return student.forkjoin({"check", "saxpy", "--file", source_folder() / file}).output;
  };
  const std::string reference = check("solutions/12-kernels/saxpy/saxpy.cu");
  EXPECT_CONTAINS(reference, "✓ speed");
  EXPECT_CONTAINS(reference, "passed   6/10, 4 unassessed");
  EXPECT_CONTAINS(check("grader/tests/speeds/saxpy/tiny_blocks.cu"), "too-slow   6/10");
}

TEST(CheckInCi, TakesOnlyTheStudentsFileAndPointsAtItsLine) {
  CliFixture cli;
  expect_refusal(cli.forkjoin({"check", "--from", "."}), "no exercise has been begun");
  cli.write("hw/product.cpp", product_answer("no_such_name;\n// ##[error]x"));
  cli.write("hw/test.cpp", "TEST(Product, Easy) {}");
  cli.environment = {"GITHUB_STEP_SUMMARY=" + cli.write("summary.md", "").string()};
  const Outcome outcome = cli.forkjoin({"check", "--from", ".", "--github", "--junit", "j.xml"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(outcome.output.starts_with("::stop-commands::"));
  EXPECT_CONTAINS(outcome.output,
                  "\n::error file=hw/product.cpp,line=14,title=product%3A compile-error::");
  EXPECT_CONTAINS(read_file(cli.folder() / "summary.md"), "| product | compile-error | 0/10 |");
  EXPECT_CONTAINS(read_file(cli.folder() / "j.xml"), R"(tests="1" failures="1" errors="0")");
  EXPECT_FALSE(fs::exists(cli.folder() / "work"));
}

TEST(Gradescope, TheZipHasItsScriptsAtTheRoot) {
  NEEDS(reads_archives(), "archives (libarchive is not installed)");
  const CliFixture cli;
  ASSERT_EQ(cli.forkjoin({"gradescope", "--exercises", "product", "--out", "a.zip"}).code, 0);
  Strings names;
  for_each_entry(this_machine(), cli.folder() / "a.zip",
                 [&](const auto& entry) { names.push_back(entry.path); });
  for (const char* name : {"setup.sh", "run_autograder", "assignment.yaml", "course/forkjoin",
                           "course/solutions/01-fixtures/product/product.cpp"}) {
    EXPECT_EQ(std::ranges::count(names, name), 1) << name;
  }
}

TEST(Gradescope, TheZipsAssignmentHasTheRacePenaltyWhereItCanApply) {
  NEEDS(reads_archives(), "archives (libarchive is not installed)");
  const std::vector<Exercise> course = load_exercises(source_folder(), model_names());
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "hw.yaml";
  write_file(file, "exercises: [loop-order, channel]\nrace_penalty: 40%\n");
  write_autograder(load_assignment(file, course), source_folder(), folder.path() / "a.zip");
  std::string packed;
  for_each_entry(this_machine(), folder.path() / "a.zip", [&](const ArchiveEntry& entry) {
    if (entry.path == "assignment.yaml") {
      entry.read([&](std::string_view piece) {
        packed += piece;
        return true;
      });
    }
  });
  write_file(file, packed);
  EXPECT_EQ(load_assignment(file, course).exercises.at(1).credit.race_penalty, 40);
}

TEST(Gradescope, ScoresSubmittedFilesAndNamesMissingOnes) {
  const Isolation& isolation = this_machine().isolation();
  NEEDS(isolation.landlock || isolation.drop_root, "Gradescope (it needs isolation)");
  const CliFixture cli;
  cli.write("hw.yaml", "exercises: [{id: product, speed: false}, errand]\n");
  cli.write("submission/Product.cpp", product_answer("multiply(a, b, c, n);"));
  ASSERT_TRUE(cli.forkjoin({"gradescope", "--assignment", "hw.yaml", "--run", "submission", "--out",
                            "results.json"})
                  .succeeded());
  const Json results = Json::parse(read_file(cli.folder() / "results.json"));
  EXPECT_EQ(results.at("score"), 4);
  EXPECT_EQ(results.at("tests").at(0).at("status"), "passed");
  EXPECT_CONTAINS(results.at("tests").at(1).at("output"), "there is no file errand.cpp");
}

}  // namespace
}  // namespace forkjoin
