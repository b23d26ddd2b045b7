#include "toolchain/example_needs.hpp"

#include <algorithm>

#include "support/encoding.hpp"
#include "toolchain/nvcc.hpp"

namespace forkjoin {
namespace {

// The names as written, without their brackets or quotes.
Strings names_included_by(const std::string& text) {
  Strings names;
  for (const std::string& line : lines_of(text)) {
    const std::string_view directive = trim(after(line, "#"));
    if (!trim(line).starts_with('#') || !directive.starts_with("include")) {
      continue;
    }
    const std::string_view name = trim(after(directive, "include"));
    if (name.starts_with('<') || name.starts_with('"')) {
      names.emplace_back(before(name.substr(1), name.starts_with('<') ? ">" : "\""));
    }
  }
  return names;
}

}  // namespace

ExampleNeeds example_needs(const fs::path& source) {
  const std::string text = decode_text(read_file(source));
  const Strings headers = names_included_by(text);
  const auto includes = [&](std::string_view start) {
    return std::ranges::any_of(headers,
                               [&](const std::string& name) { return name.starts_with(start); });
  };
  Strings libraries = cuda_library_names();
  std::erase_if(libraries, [&](const std::string& name) { return !includes(name); });
  const bool cuda = source.extension() == ".cu";
  return {.cuda = cuda,
          .gpu = cuda && contains(text, "\n// Needs a GPU"),
          .mpi = std::ranges::count(headers, "mpi.h") > 0,
          .thrust = includes("thrust/"),
          .parallel_algorithms = std::ranges::count(headers, "execution") > 0,
          .cuda_libraries = libraries};
}

}  // namespace forkjoin
