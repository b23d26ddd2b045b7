// Finds the headers that a C++ file's compiler could read in advance, without changing what the
// file means.
#pragma once

#include <functional>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

// A header that a file includes with quotes.
struct LocalHeader {
  std::string text;
  bool is_the_courses = false;  // It compiles on its own, whatever is included before it.
};
using LocalHeaders = std::function<std::optional<LocalHeader>(const std::string& name)>;

// The library headers that `source` includes before it defines or declares anything of its own,
// sorted. Any subset of them may be included first, in any order. The names come from a fixed list
// or have a fixed form, so they are safe to give to a compiler that is not confined.
Strings preamble_headers(std::string_view source, const LocalHeaders& local_headers);

// The same for a file on disk. Its headers lie beside it or in `folders`, which are the course's.
Strings preamble_of_file(const fs::path& file, const Paths& folders);

}  // namespace forkjoin
