// Notices when a file is saved, or any source file or header beside or below it is saved, made or
// deleted. It looks at the files themselves, by name, and so needs no events from the file system
// and does not mind how the editor writes.
#pragma once

#include <cstdint>

#include "support/files.hpp"

namespace forkjoin {

enum class Save : std::uint8_t {
  none,
  in_progress,  // It differs from the last look, and may differ again at the next.
  finished,
};

class SaveWatcher {
 public:
  explicit SaveWatcher(fs::path file);

  Save poll();

 private:
  fs::path file_;
  std::string seen_;
  bool is_changing_ = false;
};

}  // namespace forkjoin
