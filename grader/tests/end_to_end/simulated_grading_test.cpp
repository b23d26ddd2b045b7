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
             {"--device", "sim", "--no-timing"});
}

TEST(SimulatedGrading, IsTheDefaultWithoutAGpu) {
  CliFixture cli(source_folder());
  cli.environment = {"CUDA_VISIBLE_DEVICES="};
  const Outcome outcome = cli.forkjoin({"check", "saxpy", "--solution", "--json"});
  const Json result = Json::parse(outcome.output).at("results").at(0);
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(result.at("device"), "on the GPU simulator");
  EXPECT_EQ(result.at("unassessed"), this_machine().tools().nvcc.empty() ? 4 : 0);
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

class SimulatedWithNvcc : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(!this_machine().tools().nvcc.empty(),
          "Thrust and launch limits on the simulator (no nvcc)");
  }

  static Json grade(const std::string& exercise, const std::string& source) {
    return CliFixture(source_folder()).grade(exercise, source, {"--device", "sim", "--no-timing"});
  }

  static Json grade_transform(const std::string& body) {
    return grade("fused-transform", R"(#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include "fused_transform.hpp"
void twice_plus_sine(const float* x, const float* y, float* z, std::size_t n) {
  const thrust::counting_iterator<std::size_t> all(0);
)" + body + "\n}\n");
  }
};

TEST_F(SimulatedWithNvcc, ThrustMayCallTheRuntime) {
  EXPECT_VERDICT(
      grade_transform("thrust::for_each_n(thrust::device, all, n,\n"
                      "[=] __device__(std::size_t i) { z[i] = 2 * x[i] + sinf(y[i]); });\n"
                      "cudaDeviceSynchronize();"),
      "passed");
}

TEST_F(SimulatedWithNvcc, ALambdaForTheHostIsPointedOut) {
  const Json result = grade_transform(
      "thrust::for_each_n(thrust::device, all, n,\n"
      "[&](std::size_t i) { z[i] = 2 * x[i] + sinf(y[i]); });");
  expect_failure(result, "compile-error", "not marked __device__");
  EXPECT_CONTAINS(quoted_code(result), "[&]");
}

TEST_F(SimulatedWithNvcc, AnErrorInsideThrustNamesTheCall) {
  const Json result = grade_transform("thrust::for_each_n(thrust::device, all, n, 42);");
  EXPECT_VERDICT(result, "compile-error");
  EXPECT_CONTAINS(quoted_code(result), "42");
}

TEST_F(SimulatedWithNvcc, ThrustCannotFollowADevicePointerOnTheHost) {
  const Json result = grade_transform("if (n > 0) z[0] = 2 * x[0] + sinf(y[0]);");
  expect_failure(result, "memory-error", "on the device");
}

TEST_F(SimulatedWithNvcc, LaunchLimitsAreCheckedAtTheSizeOfTheBenchmark) {
  expect_failure(grade("saxpy", R"(#include "saxpy.hpp"
__global__ void kernel(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.y} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
void saxpy(float a, const float* x, float* y, std::size_t n) {
  kernel<<<dim3(1, n / 256 + 1), 256>>>(a, x, y, n);
})"),
                 "crash", "at the size of the benchmark");
}

}  // namespace
}  // namespace forkjoin
