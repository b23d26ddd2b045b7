// A template has no object code until it is used, so the student's header and the course's driver
// are one translation unit. The header comes first, and so sees the same macros whether it is
// compiled alone, tested or timed. Each macro that it changes is restored before the driver, where
// it could otherwise redefine an assertion, or by accident one of the driver's own names. The
// driver's own #include of the header then finds an empty file.
#include "toolchain/header_driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/tokens.hpp"
#include "toolchain/build_area.hpp"

namespace forkjoin {
namespace {

// No file of an answer has a hidden name.
const fs::path driver_folder = ".driver";

Strings listed_headers(const Exercise& exercise) {
  Strings headers = exercise.files();
  std::erase_if(headers, [](const std::string& name) { return !is_header(name); });
  return headers;
}

std::string includes_of(const Strings& headers) {
  std::string text;
  for (const std::string& header : headers) {
    text += fmt::format("#include \"{}\"\n", header);
  }
  return text;
}

// Copies a file of the course, and the headers that it includes from the first folder that has
// them.
void copy_with_includes(const Workbench& bench, const Paths& folders, const Strings& staged,
                        const fs::path& name, const std::string& text) {
  write_shared(bench.folder, driver_folder / name, text);
  for (const std::string& include : quoted_includes(text)) {
    const fs::path header = (name.parent_path() / include).lexically_normal();
    const bool is_staged = std::ranges::count(staged, header.string()) > 0;
    if (is_staged || !is_plain_relative_path(header) ||
        fs::exists(bench.folder / driver_folder / header)) {
      continue;
    }
    for (const fs::path& folder : folders) {
      if (const auto found = try_read_file(folder / header)) {
        copy_with_includes(bench, folders, staged, header, *found);
        break;
      }
    }
  }
}

}  // namespace

TranslationUnit stage_header_alone(const Workbench& bench, const Exercise& exercise) {
  const std::string source = ".header.cpp";
  write_shared(bench.folder, source, includes_of(listed_headers(exercise)));
  return {.source = source};
}

TranslationUnit stage_driver(const Workbench& bench, const Toolchain& tools,
                             const Exercise& exercise, const Answer& answer,
                             const fs::path& driver) {
  std::set<std::string> macros;
  for (const SourceFile& file : answer.files) {
    std::ranges::copy(macros_changed_by(file.text), std::inserter(macros, macros.end()));
  }
  std::string saved = "#pragma GCC push_options\n";
  std::string restored = "#pragma GCC pop_options\n";
  for (const std::string& macro : macros) {
    saved += fmt::format("#pragma push_macro(\"{}\")\n", macro);
    restored += fmt::format("#pragma pop_macro(\"{}\")\n", macro);
  }
  const Strings headers = listed_headers(exercise);
  for (const std::string& header : headers) {
    write_shared(bench.folder, driver_folder / header, "");
  }
  // A given header must be the very file that the answer includes, or it would be read twice.
  for (const std::string& given : exercise.given_files()) {
    write_shared(bench.folder, driver_folder / given, includes_of({"../" + given}));
  }
  copy_with_includes(bench, {driver.parent_path(), exercise.folder()}, headers, driver.filename(),
                     read_file(driver));
  const fs::path harness = driver_folder / ".include";
  copy_shared(tools.harness_headers, bench.folder, harness);
  // By its full path, which is how the harness tells that a test has skipped itself.
  const fs::path copy = bench.folder / driver_folder / driver.filename();
  const std::string source = ".driver.cpp";
  write_shared(bench.folder, source, saved + includes_of(headers) + restored + includes_of({copy}));
  return {.source = source,
          .flags = Strings{"-I" + harness.string()} + dependency_include_flags(tools)};
}

Strings macros_changed_by(const std::string& source) {
  const std::vector<Token> tokens = tokenize(replace_all(source, "\\\n", ""));
  Strings names;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    // "%:" is another spelling of "#".
    const bool is_directive = tokens[i - 2].text == "#" || tokens[i - 2].text == ":";
    const unsigned char first = tokens[i].text[0];
    if (is_directive && (tokens[i - 1].text == "define" || tokens[i - 1].text == "undef") &&
        (std::isalpha(first) != 0 || first == '_')) {
      names.push_back(tokens[i].text);
    }
  }
  return names;
}

}  // namespace forkjoin
