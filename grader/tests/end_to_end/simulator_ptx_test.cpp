// What only the interpreter of PTX runs or finds, on the stand-alone programs in tests/kernels.
#include "backends/simulator/openblas.hpp"
#include "backends/simulator/simulation.hpp"
#include "report/simulation.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

class SimulatedPtx : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(!this_machine().tools().nvcc.empty(), "the simulator's interpreter of PTX (no nvcc)");
  }

  static std::string describe(const Simulation& simulation) {
    return simulation.output + format_simulation(simulation, {}, true);
  }

  // With no argument the program is right. Each namespace that has a verdict in a comment is a
  // fault, which its name chooses. Gives the runs with no argument and with `other_cases`.
  static std::vector<Simulation> check_program(const std::string& name,
                                               const Strings& other_cases = {}) {
    const fs::path file = source_folder() / "grader/tests/kernels" / name;
    std::vector<Strings> arguments = {{}};
    for (const std::string& other : other_cases) {
      arguments.push_back({other});
    }
    const std::size_t right_runs = arguments.size();
    const std::vector<MarkedFault> faults = marked_faults(file);
    for (const MarkedFault& fault : faults) {
      arguments.push_back({fault.name});
    }
    std::vector<Simulation> runs = simulate_each(this_machine(), file, {}, arguments);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      SCOPED_TRACE(join(arguments[i], " ") + "\n" + describe(runs[i]));
      if (i < right_runs) {
        EXPECT_EQ(runs[i].verdict, Verdict::passed);
      } else {
        expect_fault(runs[i], faults[i - right_runs]);
      }
    }
    runs.erase(runs.begin() + right_runs, runs.end());
    return runs;
  }

 private:
  struct MarkedFault {
    std::string name;
    std::string verdict;
    int line = 0;
  };

  static std::vector<MarkedFault> marked_faults(const fs::path& file) {
    std::vector<MarkedFault> faults;
    MarkedFault fault;
    for (const std::string& text : lines_of(read_file(file))) {
      ++fault.line;
      if (text.starts_with("namespace ") && text.ends_with('{')) {
        fault.name = words_of(text)[1];
      }
      fault.verdict = after(text, "  // ");
      if (verdict_named(fault.verdict)) {
        faults.push_back(fault);
      }
    }
    return faults;
  }

  static void expect_fault(const Simulation& simulation, const MarkedFault& fault) {
    EXPECT_EQ(name_of(simulation.verdict), fault.verdict);
    ASSERT_EQ(simulation.findings.size(), 1);
    EXPECT_GT(std::ranges::count(simulation.findings[0].places, fault.line, &Place::line), 0);
  }
};

TEST_F(SimulatedPtx, RunsArithmeticInlinePtxAndIndirectCalls) {
  EXPECT_EQ(check_program("instructions.cu").at(0).output, "[text| 2.50|5  |10000000000|f|%|4]\n");
}

TEST_F(SimulatedPtx, RunsGroupsBarriersPipelinesAndTensorCores) {
  check_program("cooperation.cu");
}

TEST_F(SimulatedPtx, RunsNestedLaunches) {
  EXPECT_EQ(check_program("nested.cu").at(0).log.launches.size(), 7);
}

TEST_F(SimulatedPtx, RunsThrustAndCubAndBlamesTheUsersLine) {
  check_program("algorithms.cu");
}

TEST_F(SimulatedPtx, RunsCublasAndCusolverAndChecksTheirArrays) {
  NEEDS(has_openblas(), "cuBLAS and cuSOLVER on the simulator (no OpenBLAS)");
  check_program("linear_algebra.cu");
}

TEST_F(SimulatedPtx, TellsFaultsFromRightProgramsThatLookLikeThem) {
  const std::vector<Simulation> runs =
      check_program("ptx_faults.cu", {"offset_by_arrival", "leaks"});
  EXPECT_TRUE(runs.at(0).warnings.empty());
  EXPECT_EQ(runs.at(1).output, "out of order\n");
  EXPECT_EQ(runs.at(2).warnings.size(), 2) << describe(runs.at(2));
}

}  // namespace
}  // namespace forkjoin
