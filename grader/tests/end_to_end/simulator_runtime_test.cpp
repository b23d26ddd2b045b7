// The parts of the simulated CUDA runtime that need nvcc: graphs, textures and several devices.
#include "report/simulation.hpp"
#include "tests/end_to_end/answers.hpp"
#include "tests/end_to_end/known_faults.hpp"

namespace forkjoin {
namespace {

class SimulatedRuntime : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(!this_machine().tools().nvcc.empty(), "the simulator's interpreter of PTX (no nvcc)");
  }

  static fs::path program(const std::string& name) {
    return source_folder() / "grader/tests/kernels" / name;
  }

  static void expect_clean_run(const std::string& name) {
    const Simulation simulation = simulate(this_machine(), program(name), {});
    SCOPED_TRACE(simulation.output + format_simulation(simulation, {}, true));
    EXPECT_EQ(simulation.verdict, Verdict::passed);
    EXPECT_TRUE(simulation.warnings.empty());
    EXPECT_GE(simulation.log.launches.size(), 10);
  }
};

TEST_F(SimulatedRuntime, RunsGraphs) {
  expect_clean_run("graphs.cu");
}

TEST_F(SimulatedRuntime, RunsTexturesAndSurfaces) {
  expect_clean_run("textures.cu");
}

TEST_F(SimulatedRuntime, RunsOnSeveralDevices) {
  expect_clean_run("devices.cu");
}

TEST_F(SimulatedRuntime, EachKnownFaultGetsItsVerdictOnItsLineAndNothingElse) {
  expect_known_faults(this_machine(), program("runtime_faults.cu"));
}

}  // namespace
}  // namespace forkjoin
