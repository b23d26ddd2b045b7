// Finds the chapters' examples by looking at their folders.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace forkjoin {

struct Example {
  std::string id;
  std::string chapter;
  fs::path source;
};

// In course order.
std::vector<Example> load_examples(const fs::path& root);

}  // namespace forkjoin
