// Links test programs with gold, which takes a third of the time of the default linker.
#pragma once

#include <functional>

#include "sandbox/command.hpp"

namespace forkjoin {

// Whether these are the bytes of an object file with only the sections that g++ writes of its own
// accord.
bool has_only_usual_sections(std::string_view object);

// `link` runs g++ with some more flags. The default linker takes over if gold fails or is not
// installed, so errors are always in its words. It also links any answer with unusual sections,
// which the two place differently: gold could let one run before the harness has started.
Outcome link_with_fastest(const fs::path& answer_object,
                          const std::function<Outcome(const Strings& flags)>& link);

}  // namespace forkjoin
