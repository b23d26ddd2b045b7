// An answer's code as HTML, with the passages marked that another answer has too.
#pragma once

#include "similarity/document.hpp"
#include "similarity/normalise.hpp"

namespace forkjoin {

// Of a long answer, it shows only the lines near the passages. The size is bounded.
std::string marked_code(const std::vector<SourceFile>& files,
                        const std::vector<similarity::Passage>& passages);

}  // namespace forkjoin
