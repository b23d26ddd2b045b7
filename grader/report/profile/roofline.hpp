// The roofline plot of a profile's page.
#pragma once

#include "report/profile/report.hpp"

namespace forkjoin {

struct Roofline {
  std::string svg;  // Empty if there is nothing to plot. The page's style sheet colours it.
  Strings notes;    // Sentences on how to read it, or on why there is none.
};

Roofline plot_roofline(const ProfileReport& report);

}  // namespace forkjoin
