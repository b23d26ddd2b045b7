// `grade --merge`: takes the results that other runs have stored.
#include <fmt/format.h>

#include "cli/full/grade_steps.hpp"
#include "support/error.hpp"

namespace forkjoin {

void check_folders_to_merge(const Strings& folders, std::uint64_t class_seed) {
  for (const std::string& folder : folders) {
    const std::optional<std::uint64_t> seed = Store(folder).seed();
    if (!seed) {
      throw UsageError(fmt::format("'{}' is not a folder that `grade --out` wrote", folder));
    }
    if (*seed != class_seed) {
      throw UsageError(
          fmt::format("'{0}' was graded with seed {1}, and this class has {2}; grade it again "
                      "with --seed {2}",
                      folder, *seed, class_seed));
    }
  }
}

void merge_folders(const Strings& folders, const Store& store, const std::vector<Job>& jobs) {
  for (const std::string& folder : folders) {
    const std::size_t found = store.merge(Store(folder), jobs);
    fmt::print(stderr, "{} has {} for these files and exercises.\n", folder,
               count_of(found, "result"));
  }
}

}  // namespace forkjoin
