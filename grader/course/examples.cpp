#include "course/examples.hpp"

#include "support/text.hpp"

namespace forkjoin {

std::vector<Example> load_examples(const fs::path& root) {
  std::vector<Example> examples;
  for (const fs::path& chapter : entries_of(root / "chapters")) {
    for (const fs::path& file : entries_of(chapter)) {
      if (file.extension() == ".cpp" || file.extension() == ".cu") {
        examples.push_back({replace_all(file.stem(), "_", "-"), chapter.filename(), file});
      }
    }
  }
  return examples;
}

}  // namespace forkjoin
