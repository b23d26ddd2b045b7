#include "backends/simulator/nvcc_steps.hpp"

#include <algorithm>

#include "support/files.hpp"

namespace forkjoin {
namespace {

// nvcc writes for a shell, but uses only double quotes and backslashes.
Strings split_command(std::string_view line) {
  Strings words;
  bool is_quoted = false;
  bool is_in_word = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ' && !is_quoted) {
      is_in_word = false;
      continue;
    }
    words.resize(words.size() + (std::exchange(is_in_word, true) ? 0 : 1));
    if (line[i] == '"') {
      is_quoted = !is_quoted;
    } else {
      const bool escapes = line[i] == '\\' && i + 1 < line.size() &&
                           (!is_quoted || contains("\"\\$`", line.substr(i + 1, 1)));
      words.back() += line[escapes ? ++i : i];
    }
  }
  return words;
}

}  // namespace

std::optional<NvccSteps> parse_nvcc_steps(std::string_view dry_run) {
  Strings environment = {"/usr/bin/env"};
  std::string cicc_folder;
  std::vector<Strings> commands;
  for (const std::string& line : lines_of(dry_run)) {
    const std::string text(line.starts_with("#$ ") ? line.substr(3) : "");
    const std::string_view name = before(text, "=");
    if (name == "PATH" || name == "NVVMIR_LIBRARY_DIR") {
      environment.push_back(text);
    } else if (name == "CICC_PATH") {
      cicc_folder = after(text, "=");
    } else if (Strings words = split_command(text);
               contains(name, " ") && words.size() > 1 && words[0] != "rm") {
      words[0] = replace_all(words[0], "$CICC_PATH", cicc_folder);
      commands.push_back(std::move(words));
    }
  }
  const auto runs = [&](std::size_t index, const char* program) {
    return fs::path(commands[index][0]).filename() == program;
  };
  if (commands.size() < 6 || !runs(1, "cudafe++") || !runs(3, "cicc") ||
      !runs(commands.size() - 2, "fatbinary")) {
    return std::nullopt;
  }
  for (Strings& command : commands) {
    command = environment + command;
  }
  return NvccSteps{commands[0],
                   commands[1],
                   commands[2],
                   commands[3],
                   {commands.begin() + 4, commands.end() - 1},
                   commands.back()};
}

}  // namespace forkjoin
