// What a slow SIMD answer is told of its loops, from the real compiler's record.
#include "checks/vectorisation.hpp"

#include "backends/models.hpp"
#include "checks/vectoriser_record.hpp"
#include "tests/end_to_end/answers.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {
namespace {

// What would be said of `source` if it were too slow: a line for each place and fact.
std::string loop_reports(const std::string& source) {
  const Exercise exercise =
      select_exercises(load_exercises(fixture_course(), model_names()), {"product"}).at(0);
  const Model model = resolve_model("serial", this_machine());
  const Answer answer = single_file_answer(exercise.file_name, source);
  const Builder builder(this_machine(), model.build, exercise, answer);
  Finding finding;
  explain_vectorisation(finding, builder.optimisation_records(), answer);
  std::string text;
  for (const Place& place : finding.places) {
    text += std::to_string(place.line) + ": " + place.note + "\n";
  }
  for (const Fact& fact : finding.facts) {
    text += fact.text + "\n";
  }
  return text;
}

TEST(Vectorisation, AFloatSumInOrderIsNeverCalledVectorised) {
  const std::string said = loop_reports(R"(float dot(const float* x, const float* y, int n) {
      float total = 0;
      for (int i = 0; i < n; ++i) total += x[i] * y[i];
      return total;
    })");
  // Some processors' cost models do not even try.
  EXPECT_TRUE(said.starts_with("3: not ")) << said;
}

TEST(Vectorisation, EachLoopIsJudgedOnItsOwnLineAndTheWorstComesFirst) {
  const std::string said = loop_reports(R"(#include <numeric>
    int sum(const int* x, int n) { return std::accumulate(x, x + n, 0); }
    void churn(int* x, int n) {
      for (int i = 1; i < n; ++i) x[i] = x[i - 1] * x[i - 1] + 1;
    })");
  EXPECT_TRUE(said.starts_with("4: not vectorised\n2: vectorised\ng++ says \"")) << said;
}

TEST(Vectorisation, LoopsGeneratedByThePragmaAreOmitted) {
  const std::string said = loop_reports(R"(float opaque(float);
    float sum(const float* x, int n) {
      float total = 0;
      #pragma omp simd reduction(+ : total)
      for (int i = 0; i < n; ++i) total += opaque(x[i]);
      return total;
    })");
  EXPECT_TRUE(said.starts_with("5: not vectorised\ng++ ")) << said;
}

TEST(Vectorisation, HandWrittenVectorsAreNotCalledScalar) {
  const std::string said = loop_reports(R"(using Four [[gnu::vector_size(16)]] = float;
    Four sum(const Four* x, int n) {
      Four total{};
      for (int i = 0; i < n; ++i) total += x[i];
      return total;
    })");
  EXPECT_TRUE(said.starts_with("This file uses vector types")) << said;
}

}  // namespace
}  // namespace forkjoin
