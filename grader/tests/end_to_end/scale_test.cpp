// `scale` on threads. No test here judges a time.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

// The fixture course, in which `errand` is timed: it is asked to double 1,000 plus its threads.
class Scale : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(this_machine().cores().physical >= 2, "`scale` on threads: there is one core");
    for (const char* part : {"exercises", "solutions"}) {
      fs::copy(fixture_course() / part, course_.path() / part, fs::copy_options::recursive);
    }
    const fs::path errand = course_.path() / "exercises/01-fixtures/errand";
    write_file(errand / "exercise.yaml",
               read_file(errand / "exercise.yaml") +
                   "  speed: 1\nspeed: {pass_mark: 0.01, points_from: 0}\n");
    const std::size_t cores = std::min<std::size_t>(this_machine().cores().physical, 16);
    write_file(errand / "bench.cpp", R"(#include <forkjoin/bench.hpp>
      #include "errand.hpp"
      void twice(benchmark::State& state) {
        const int threads = forkjoin::timed_threads();
        int result = 0;
        const auto outlast_a_clock_tick = [&] {
          for (int i = 0; i < 1000; ++i) result = errand(1000 + threads);
        };
        forkjoin::time_calls(state, {[] {}, outlast_a_clock_tick, [&] {
          return result == 2 * (1000 + std::atoi(std::getenv("OMP_NUM_THREADS"))) &&
                 forkjoin::timed_cores() == )" +
                                         std::to_string(cores) + R"(; }});
      }
      FORKJOIN_BENCHMARK(twice);)");
  }

  Outcome scale(const std::string& body) const {
    return cli_.forkjoin(
        {"scale", "errand", "--json", "--file",
         cli_.write("answer.cpp", "#include <thread>\nint errand(int x) {" + body + "}\n")});
  }
  static Json result_in(const Outcome& outcome) {
    return Json::parse(outcome.output).at("results").at(0);
  }
  fs::path picture() const { return cli_.folder() / "work/errand-scale.svg"; }

 private:
  TemporaryFolder course_;
  CliFixture cli_{course_.path()};
};

TEST_F(Scale, OnlyARightAnswerIsRunOnEachNumberOfThreads) {
  const Outcome racy =
      scale("int y = 0; std::thread t([&] { y = x; }); y = x; t.join(); return 2 * y;");
  EXPECT_EQ(racy.code, 1);
  EXPECT_VERDICT(result_in(racy), "race");

  const Outcome wrong_alone = scale("return x == 1001 ? 0 : 2 * x;");
  EXPECT_EQ(wrong_alone.code, 1);
  const Json refused = result_in(wrong_alone);
  EXPECT_VERDICT(refused, "wrong-answer");
  EXPECT_EQ(first_finding(refused).at("facts").back().at("text"), "1");
  EXPECT_FALSE(refused.contains("scaling") || fs::exists(picture()));

  const Outcome right = scale("return 2 * x;");
  ASSERT_EQ(right.code, 0) << right.output << right.errors;
  const Json scaling = result_in(right).at("scaling");
  EXPECT_EQ(scaling.at("answer").at(1).at("threads"), 2);
  EXPECT_EQ(scaling.at("reference").size(), scaling.at("answer").size());
  EXPECT_CONTAINS(read_file(picture()), ">efficiency</text>");
}

TEST(ScaleRefuses, UnscalableExercisesWithAReason) {
  const CliFixture cli(source_folder());
  const std::vector<std::pair<Strings, const char*>> refusals = {
      {{"positive-sum"}, "runs on one thread"},
      {{"racy-sum"}, "is not timed"},
      {{"saxpy"}, "GPU"},
      {{"solver-reductions"}, "GPU"},
      {{"07-openmp"}, "is a chapter"},
      {{"trapezoid", "--no-timing"}, "has to be timed"}};
  for (const auto& [arguments, reason] : refusals) {
    const Outcome outcome = cli.forkjoin(Strings{"scale"} + arguments);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_CONTAINS(outcome.errors, reason);
  }
}

}  // namespace
}  // namespace forkjoin
