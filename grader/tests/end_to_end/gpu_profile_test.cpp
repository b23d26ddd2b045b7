// `profile`, and the diagnosis in `check`, for GPU code where there is no GPU.
#include "backends/models.hpp"
#include "grading/grade.hpp"
#include "profile/profile.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

class SimulatedProfile : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(!this_machine().tools().nvcc.empty(), "profiles of GPU code (no nvcc)");
    cli.environment = {"CUDA_VISIBLE_DEVICES="};
  }

  Json profile_of(const std::string& exercise, const std::string& file) const {
    const Outcome outcome =
        cli.forkjoin({"profile", exercise, "--file", source_folder() / file, "--json"});
    return Json::parse(outcome.output).at("results").at(0).at("profile");
  }

  CliFixture cli{source_folder()};
};

TEST_F(SimulatedProfile, TellsAKernelWithBankConflictsFromOneWithout) {
  const Json with =
      profile_of("gpu-matmul", "grader/tests/bottlenecks/gpu-matmul/tile_of_32_by_columns.cu");
  EXPECT_EQ(with.at("bottleneck"), "bank-conflicts");
  EXPECT_EQ(with.at("source"), "estimated");
  EXPECT_EQ(with.at("hot_lines").at(0).at("line"), 21);
  EXPECT_EQ(with.at("reference").at("bottleneck"), "compute");

  const Json without = cli.grade(
      "gpu-matmul",
      read_file(source_folder() / "grader/tests/speeds/gpu-matmul/shared_tiles_of_32.cu"), {});
  EXPECT_VERDICT(without, "too-slow");
  EXPECT_CONTAINS(first_finding(without).at("advice"), "with no bank conflicts");
  EXPECT_CONTAINS(first_finding(without).at("advice"), "Count the loads from shared memory");
  EXPECT_CONTAINS(quoted_code(without), "sum +=");
}

TEST_F(SimulatedProfile, NamesTheCallOfThrustThatIsRepeated) {
  const Json profile =
      profile_of("fused-transform", "grader/tests/speeds/fused-transform/transform_per_chunk.cu");
  EXPECT_EQ(profile.at("bottleneck"), "launch-overhead");
  EXPECT_EQ(profile.at("place").at("line"), 19);
  EXPECT_EQ(profile.at("figures").at("launches").at("value"), 128);
  EXPECT_CONTAINS(profile.at("tables").at("kernels").dump(), "Thrust's transform (line 19)");
}

TEST_F(SimulatedProfile, RunsAnUntimedExerciseOnATest) {
  const Json profile = profile_of(
      "block-reduce", "solutions/13-gpu-memory/block-reduce/mistakes/sums_on_the_host.cu");
  EXPECT_EQ(profile.at("input"), "the test Budget.TheElementsStayOnTheGpu");
  EXPECT_EQ(profile.at("bottleneck"), "transfers");
  EXPECT_EQ(profile.at("reference").at("bottleneck"), "unknown");
}

TEST(SimulatedProfileWithoutNvcc, SaysWhatIsMissing) {
  const std::vector<Exercise> course = load_exercises(source_folder(), model_names());
  const Exercise& exercise = *std::ranges::find(course, "block-reduce", &Exercise::id);
  const TemporaryFolder folder;
  GradeOptions options;
  options.timing = false;
  options.profile_folder = folder.path();
  const Result result =
      grade(machine_without_nvcc(), exercise, exercise.reference(), options).at(0);
  ASSERT_NE(result.profile, nullptr);
  EXPECT_CONTAINS(result.profile->failure, "needs nvcc");
}

}  // namespace
}  // namespace forkjoin
