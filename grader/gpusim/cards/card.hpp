// The description of one model of GPU, for the speed estimate.
#pragma once

#include <array>
#include <utility>

namespace gpusim {

struct Card {
#define GPUSIM_PARAMETER(name) double name = 0;
#include "gpusim/cards/parameters.def"
#undef GPUSIM_PARAMETER
};

inline constexpr std::array card_parameters = {
#define GPUSIM_PARAMETER(name) std::pair<const char*, double Card::*>(#name, &Card::name),
#include "gpusim/cards/parameters.def"
#undef GPUSIM_PARAMETER
};

}  // namespace gpusim
