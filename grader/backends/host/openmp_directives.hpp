// Rewrites an answer's OpenMP directives for the race build.
#pragma once

#include <vector>

#include "course/answer.hpp"

namespace forkjoin {

// Only the files that change. Every line keeps its number.
std::vector<SourceFile> rewrite_openmp_directives(const std::vector<SourceFile>& files);

}  // namespace forkjoin
