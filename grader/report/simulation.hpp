// The result of `simulate`, as text and as JSON.
#pragma once

#include "backends/simulator/simulation.hpp"
#include "report/style.hpp"

namespace forkjoin {

std::string format_simulation(const Simulation& simulation, const Style& style, bool verbose);
std::string format_simulation_json(const Simulation& simulation);

}  // namespace forkjoin
