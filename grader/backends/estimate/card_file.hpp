// The file that describes the card for which speeds are estimated.
#pragma once

#include "gpusim/cards/card.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// In a course's top folder, it takes the place of the card that comes with Forkjoin.
constexpr const char* own_card_file = "gpu-card.yaml";

struct NamedCard {
  std::string name;
  gpusim::Card parameters;
};

// Both throw UsageError for a file that is at fault.
NamedCard read_card(const fs::path& file);
NamedCard card_of_course(const Toolchain& tools, const fs::path& course);

// Runs the microbenchmarks on this machine's GPU, and gives the text of its file.
std::string measure_card(const Machine& machine);

}  // namespace forkjoin
