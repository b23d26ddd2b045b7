#include "course/case_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// The string literals that calls of expect_output_files start with.
Strings case_paths_in(const fs::path& tests) {
  const std::vector<Token> tokens =
      tokenize(decode_text(try_read_file(tests).value_or("")), 1, Literals::keep);
  Strings paths;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string& literal = tokens[i + 2].text;
    if (tokens[i].text == "expect_output_files" && literal.starts_with('"')) {
      paths.emplace_back(literal == "\"\"" ? "." : before(after(literal, "\""), "\""));
    }
  }
  return paths;
}

bool leaves_its_folder(const fs::path& path) {
  return path.is_absolute() || std::ranges::count(path, fs::path("..")) > 0;
}

fs::path folder_of(const fs::path& tests) {
  return fs::absolute(tests).parent_path().lexically_normal();
}

bool is_case_file(const fs::path& file) {
  const fs::path extension = file.extension();
  return (extension == ".in" || extension == ".args" || extension == ".out") &&
         fs::is_regular_file(file);
}

// Each is a path without its extension.
Paths case_stems(const fs::path& path) {
  const bool is_folder = fs::is_directory(path);
  const auto is_before = [](const fs::path& one, const fs::path& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  };
  std::set<fs::path, decltype(is_before)> stems(is_before);
  for (const fs::path& file : entries_of(is_folder ? path : path.parent_path())) {
    if (is_case_file(file) && (is_folder || file.stem() == path.filename())) {
      stems.insert(fs::path(file).replace_extension().lexically_normal());
    }
  }
  return {stems.begin(), stems.end()};
}

StoredCase read_stored_case(const fs::path& stem) {
  StoredCase stored;
  const auto read = [&](const fs::path& file) -> std::optional<std::string> {
    if (std::error_code too_long; !fs::is_regular_file(file, too_long)) {
      return std::nullopt;
    }
    stored.sources.push_back(file.lexically_normal());
    return decode_case_file(read_file(file));
  };
  const std::optional<std::string> expected = read(fs::path(stem) += ".out");
  if (!expected) {
    throw UsageError(
        fmt::format("{}.out is missing: every case needs its expected output", display_path(stem)));
  }
  stored.expected = *expected;
  stored.input = read(fs::path(stem) += ".in");
  if (const auto text = read(fs::path(stem) += ".args")) {
    stored.arguments = split_arguments(*text);
    if (!stored.arguments) {
      throw UsageError(display_path(stem) + ".args has a quotation mark that is not closed");
    }
  }
  for (const std::string& argument : stored.arguments.value_or(Strings())) {
    if (!leaves_its_folder(argument) && !argument.ends_with(".out")) {
      if (auto content = read(stem.parent_path() / argument)) {
        stored.files[argument] = std::move(*content);
      }
    }
  }
  return stored;
}

}  // namespace

std::vector<StoredCase> read_stored_cases(const fs::path& tests, const std::string& path) {
  const auto reject = [&](const char* reason) {
    throw UsageError(
        fmt::format("{}: expect_output_files(\"{}\") {}", display_path(tests), path, reason));
  };
  if (std::ranges::count(case_paths_in(tests), path) == 0) {
    reject("must be written in this file, with its path as one string literal");
  }
  if (leaves_its_folder(path)) {
    reject("must name a path in this file's folder or below it");
  }
  const fs::path folder = folder_of(tests);
  std::vector<StoredCase> cases;
  for (const fs::path& stem : case_stems(folder / path)) {
    cases.push_back(read_stored_case(stem));
    cases.back().name = stem.lexically_relative(folder);
  }
  if (cases.empty()) {
    reject("finds no case: name a folder with NAME.out files, or one NAME without its extension");
  }
  return cases;
}

Paths case_files_of(const fs::path& tests) {
  std::set<fs::path> files;
  for (const std::string& path : case_paths_in(tests)) {
    for (const StoredCase& stored : read_stored_cases(tests, path)) {
      for (const fs::path& source : stored.sources) {
        files.insert(source.lexically_relative(folder_of(tests)));
      }
    }
  }
  return {files.begin(), files.end()};
}

std::optional<Strings> split_arguments(std::string_view text) {
  Strings words;
  bool in_word = false;
  std::optional<char> quote;
  for (const char letter : text) {
    if (!quote && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (quote == letter) {
      quote.reset();
    } else if (!quote && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else {
      words.back() += letter;
    }
  }
  return quote ? std::nullopt : std::optional(words);
}

std::string decode_case_file(std::string bytes) {
  // PowerShell's `>` writes UTF-16.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return decode_text(bytes);
  }
  if (bytes.find('\0') != std::string::npos) {
    return bytes;
  }
  // Not decode_text(), which would change the number of bytes in a Latin-1 text.
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  bytes.erase(0, bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  return replace_all(std::move(bytes), "\r\n", "\n");
}

}  // namespace forkjoin
