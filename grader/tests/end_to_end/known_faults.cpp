#include "tests/end_to_end/known_faults.hpp"

#include "report/simulation.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

struct MarkedFault {
  std::string name;
  std::string verdict;
  int line = 0;
};

std::vector<MarkedFault> faults_marked_in(const fs::path& file) {
  std::vector<MarkedFault> faults;
  MarkedFault fault;
  for (const std::string& text : lines_of(read_file(file))) {
    ++fault.line;
    fault.name = text.starts_with("namespace ") ? words_of(text)[1] : fault.name;
    fault.verdict = after(text, "  // ");
    if (verdict_named(fault.verdict)) {
      faults.push_back(fault);
    }
  }
  return faults;
}

}  // namespace

void expect_known_faults(const Machine& machine, const fs::path& file) {
  const std::vector<MarkedFault> faults = faults_marked_in(file);
  ASSERT_FALSE(faults.empty());
  std::vector<Strings> arguments;
  for (const MarkedFault& fault : faults) {
    arguments.push_back({fault.name});
  }
  const std::vector<Simulation> simulations = simulate_each(machine, file, {}, arguments);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    const Simulation& simulation = simulations.at(i);
    SCOPED_TRACE(faults[i].name + "\n" + simulation.output +
                 format_simulation(simulation, {}, true));
    EXPECT_EQ(name_of(simulation.verdict), faults[i].verdict);
    ASSERT_EQ(simulation.findings.size(), 1);
    EXPECT_GT(std::ranges::count(simulation.findings[0].places, faults[i].line, &Place::line), 0);
  }
}

}  // namespace forkjoin
