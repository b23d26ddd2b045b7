// Tells the parts of CUDA that the simulator lacks from mistakes in the user's code.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace gpusim {

struct Unsupported {
  std::string what;  // Completes "the simulator does not support ...".
  int line = 0;
  std::string file;  // Empty for the main one.
};

// What would compile, or fail obscurely, and must not be tried.
std::optional<Unsupported> find_unsupported(std::string_view preprocessed);

// What explains the `errors` that g++ gave for `file_name`, if anything does.
std::optional<Unsupported> explain_errors(std::string_view errors, const std::string& file_name,
                                          std::string_view preprocessed);

// For a name that is not declared: whether it could be CUDA's, and is no slip for a `known` one.
bool may_be_part_of_cuda(const std::string& name, const std::set<std::string>& known);

}  // namespace gpusim
