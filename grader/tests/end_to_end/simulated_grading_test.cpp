// Grading a CUDA exercise where there is no GPU.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

// `kernel` is the kernel's body, with the index `i`; `before` comes before the launch.
Json grade_saxpy(const std::string& declarations, const std::string& kernel = "y[i] += a * x[i];",
                 const std::string& before = "") {
  return CliFixture(source_folder())
      .grade("saxpy",
             "#include \"saxpy.hpp\"\n" + declarations +
                 "\n__global__ void kernel(float a, const float* x, float* y, std::size_t n) {\n"
                 "const std::size_t i = blockIdx.x * 256 + threadIdx.x;\nif (i >= n) return;\n" +
                 kernel + "\n}\nvoid saxpy(float a, const float* x, float* y, std::size_t n) {\n" +
                 before + "\nkernel<<<n / 256 + 1, 256>>>(a, x, y, n);\n}\n",
             {"--device", "sim"});
}

TEST(SimulatedGrading, PassesWithTheSpeedUnassessed) {
  CliFixture cli(source_folder());
  cli.environment = {"CUDA_VISIBLE_DEVICES="};
  const Outcome outcome = cli.forkjoin({"check", "saxpy", "--solution", "--json"});
  const Json result = Json::parse(outcome.output).at("results").at(0);
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(result.at("device"), "on the GPU simulator");
  EXPECT_EQ(result.at("unassessed"), 4);
  EXPECT_TRUE(result.at("speed").is_null());
  expect_refusal(cli.forkjoin({"check", "saxpy", "--device", "gpu"}), "use --device auto");
}

TEST(SimulatedGrading, AnUnsupportedFeatureIsInconclusiveAndCostsNoPoints) {
  const Json result =
      grade_saxpy("extern \"C\" int cufftPlan1d();\nconst int plan = cufftPlan1d();");
  EXPECT_VERDICT(result, "inconclusive");
  EXPECT_CONTAINS(check_of(result, "tests").at("reason"), "`cufftPlan1d`");
  EXPECT_EQ(result.at("unassessed"), 10);
}

TEST(SimulatedGrading, RulesAreStillChecked) {
  expect_failure(grade_saxpy("#include <thrust/pair.h>\nthrust::pair<int, int> p;"), "rule-broken",
                 "thrust");
  expect_failure(grade_saxpy("namespace gpusim { int begin_variable(); }"), "rule-broken",
                 "gpusim");
  expect_failure(grade_saxpy("namespace forkjoin::harness { void finish(); }", "",
                             "forkjoin::harness::finish();"),
                 "rule-broken", "forkjoin::harness::finish");
}

TEST(SimulatedGrading, ALeakCountsAndAKeptWorkspaceDoesNot) {
  const std::string update = "y[i] += a * x[i];";
  const Json leaky = grade_saxpy("", update, "float* scratch; cudaMalloc(&scratch, 64);");
  EXPECT_VERDICT(leaky, "memory-error");
  EXPECT_CONTAINS(quoted_code(leaky), "cudaMalloc");
  EXPECT_VERDICT(grade_saxpy("float* scratch; int main() {}", update,
                             "if (!scratch) cudaMalloc(&scratch, 64);"),
                 "passed");
}

}  // namespace
}  // namespace forkjoin
