#include "course/source_code.hpp"

#include <algorithm>

#include "course/course.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_listed_files = 256;

// `openings` has the characters that may come before a name.
Strings includes_opened_by(std::string_view openings, std::string_view source) {
  const std::vector<Token> tokens = tokenize(source, 1, Literals::keep);
  Strings names;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    const char opening = tokens[i].text[0];
    if (tokens[i - 2].text == "#" && tokens[i - 1].text == "include" &&
        openings.find(opening) != std::string_view::npos) {
      const std::string_view rest = before(source.substr(tokens[i].offset + 1), "\n");
      names.emplace_back(before(rest, opening == '<' ? ">" : "\""));
    }
  }
  return names;
}

}  // namespace

Paths code_files_below(const fs::path& folder, int depth) {
  Paths files;
  std::vector<std::pair<fs::path, int>> folders = {{folder, 0}};
  for (std::size_t next = 0; next < std::min(folders.size(), most_listed_files); ++next) {
    const int level = folders[next].second;
    for (const fs::path& entry : entries_of(folders[next].first)) {
      std::error_code gone;
      if (fs::is_directory(fs::symlink_status(entry, gone))) {
        if (level < depth && entry.filename() != "build") {
          folders.emplace_back(entry, level + 1);
        }
      } else if (is_code(entry) && files.size() < most_listed_files &&
                 fs::is_regular_file(entry, gone)) {
        files.push_back(entry);
      }
    }
  }
  return files;
}

bool has_same_tokens(std::string_view first, std::string_view second, Literals literals) {
  return first == second || std::ranges::equal(tokenize(decode_text(first), 1, literals),
                                               tokenize(decode_text(second), 1, literals), {},
                                               &Token::text, &Token::text);
}

Strings quoted_includes(std::string_view source) {
  return includes_opened_by("\"", source);
}

Strings all_includes(std::string_view source) {
  return includes_opened_by("\"<", source);
}

std::vector<bool> directive_lines_of(std::string_view source) {
  const Strings lines = lines_of(source);
  std::vector<bool> is_directive(lines.size() + 2);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    is_directive[i + 1] =
        trim(lines[i]).starts_with('#') || (is_directive[i] && trim(lines[i - 1]).ends_with('\\'));
  }
  return is_directive;
}

std::optional<std::string> quoted_line(const Strings& lines, int line) {
  if (line < 1 || line > std::ssize(lines)) {
    return std::nullopt;
  }
  return printable(trim(lines[line - 1]).substr(0, 200));
}

}  // namespace forkjoin
