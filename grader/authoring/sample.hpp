// Turns the templates of a shape into the files of one exercise. templates/README.md has the rules.
#pragma once

#include <map>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

struct SampleOptions {
  Strings flags;
  std::map<std::string, std::string> fields;  // What stands for "{{id}}" and the like.
  std::string stem;
  std::string extension;  // Of a source file.
};

// By their paths, such as "solutions/mistakes/no_lock.c".
using SampleFiles = std::map<fs::path, std::string>;

// Throws UsageError if the sample has a file of its own with the exercise's name.
SampleFiles render_sample(const fs::path& templates, const SampleOptions& options);

}  // namespace forkjoin
