// The samples that `author new` offers. They are defined here because --help lists them, and the
// program `forkjoin` is not linked with this folder.
#pragma once

#include <algorithm>

#include "backends/models.hpp"

namespace forkjoin {

// A worked exercise in templates/SHAPE.
struct SampleKind {
  std::string shape;
  std::string language;
  Strings models;
};

inline const std::vector<SampleKind>& sample_kinds() {
  static const Strings on_cpus = {"serial", "threads", "openmp", "mpi", "hybrid"};
  static const std::vector<SampleKind> all = {
      {"function", "cpp", model_names()}, {"function", "c", on_cpus},
      {"files", "cpp", on_cpus},          {"files", "c", on_cpus},
      {"header", "cpp", {"threads"}},     {"program", "cpp", on_cpus},
      {"program", "c", on_cpus},
  };
  return all;
}

inline Strings shape_names() {
  Strings names;
  std::ranges::transform(sample_kinds(), std::back_inserter(names), &SampleKind::shape);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace forkjoin
