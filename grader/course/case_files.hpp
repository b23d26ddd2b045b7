// The cases of a whole program that are kept in files: NAME.in, NAME.args and NAME.out.
#pragma once

#include <map>
#include <optional>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

struct StoredCase {
  std::string name;  // From the folder of the file of tests, without an extension.
  std::optional<Strings> arguments;
  std::optional<std::string> input;
  std::map<std::string, std::string> files;  // Those beside it that its arguments name.
  std::string expected;
  Paths sources;  // Every file that it was read from.
};

// What `expect_output_files(path)` in that file of tests stands for, with 9 before 10. Throws
// UsageError, also if the file has no such call: handouts would then lack the cases.
std::vector<StoredCase> read_stored_cases(const fs::path& tests, const std::string& path);

// The sources of all the cases that a file of tests names, as paths from its folder. None if there
// is no such file.
Paths case_files_of(const fs::path& tests);

// Words between white space. Quotation marks of either kind keep a word together. Nothing if one
// is not closed.
std::optional<Strings> split_arguments(std::string_view text);

// Without a byte order mark and with '\n' for "\r\n". Binary data stays as it is.
std::string decode_case_file(std::string bytes);

}  // namespace forkjoin
