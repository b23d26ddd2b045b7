#include "authoring/sample.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/language.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// By their paths within a layer.
std::map<fs::path, fs::path> choose_templates(const fs::path& shape, const Strings& flags) {
  const auto conditions = [](const fs::path& layer) {
    return split(layer.filename().string(), '-');
  };
  const auto is_set = [&](const std::string& flag) { return std::ranges::count(flags, flag) > 0; };
  Paths layers = entries_of(shape);
  std::ranges::stable_sort(layers, {}, [&](const fs::path& one) { return conditions(one).size(); });
  std::map<fs::path, fs::path> chosen;
  for (const fs::path& layer : layers) {
    if (!std::ranges::all_of(conditions(layer), is_set)) {
      continue;
    }
    for (const auto& entry : fs::recursive_directory_iterator(layer)) {
      if (entry.is_regular_file()) {
        chosen[entry.path().lexically_relative(layer)] = entry.path();
      }
    }
  }
  return chosen;
}

// Without its conditions; nothing if one of them does not hold.
std::optional<std::string_view> select_line(std::string_view line, const Strings& flags) {
  for (; line.starts_with('@'); line = after(line, " ")) {
    const Strings any = split(before(line, " ").substr(1), '|');
    if (std::ranges::find_first_of(any, flags) == any.end()) {
      return std::nullopt;
    }
  }
  return line;
}

std::string render_text(const fs::path& file, const SampleOptions& options) {
  std::string text;
  for (const std::string& line : lines_of(read_file(file))) {
    if (const auto kept = select_line(line, options.flags)) {
      text += std::string(*kept) + "\n";
    }
  }
  for (const auto& [field, value] : options.fields) {
    text = replace_all(text, "{{" + field + "}}", value);
  }
  return text;
}

struct SampleChange {
  std::string old_lines;
  std::string new_lines;
};

void apply_change(const SampleChange& change, SampleFiles& answer, const fs::path& edit) {
  for (auto& [name, text] : answer) {
    if (const std::size_t at = ("\n" + text).find("\n" + change.old_lines);
        at != std::string::npos) {
      text.replace(at, change.old_lines.size(), change.new_lines);
      return;
    }
  }
  throw std::logic_error(
      fmt::format("{}: the reference has no lines\n{}", edit.string(), change.old_lines));
}

SampleFiles apply_edit(const fs::path& edit, SampleFiles answer, const SampleOptions& options) {
  std::string comments;
  SampleChange change;
  for (const std::string& line : lines_of(render_text(edit, options)) + Strings{""}) {
    if (line.starts_with("//")) {
      comments += line + "\n";
    } else if (!line.empty()) {
      change.old_lines += line[0] == '+' ? "" : line.substr(1) + "\n";
      change.new_lines += line[0] == '-' ? "" : line.substr(1) + "\n";
    } else if (!change.old_lines.empty()) {
      apply_change(std::exchange(change, {}), answer, edit);
    }
  }
  const auto main_file = answer.find(options.stem + options.extension);
  (main_file == answer.end() ? answer.begin() : main_file)->second.insert(0, comments);
  return answer;
}

}  // namespace

SampleFiles render_sample(const fs::path& templates, const SampleOptions& options) {
  const std::map<fs::path, fs::path> chosen = choose_templates(templates, options.flags);
  SampleFiles files;
  SampleFiles reference;
  for (const auto& [path, file] : chosen) {
    if (path.extension() != ".in") {
      continue;
    }
    const std::string pattern = fs::path(path).replace_extension();
    const fs::path name =
        replace_all(replace_all(pattern, ".EXTENSION", options.extension), "STEM", options.stem);
    if (!files.emplace(name, render_text(file, options)).second) {
      throw UsageError(fmt::format("the sample has a file {} of its own; choose another id",
                                   name.filename().string()));
    }
    if (name.parent_path() == "solutions" && is_code(name)) {
      reference[name.filename()] = files[name];
    }
  }
  for (const auto& [path, file] : chosen) {
    if (path.extension() != ".edit") {
      continue;
    }
    for (const auto& [name, text] : apply_edit(file, reference, options)) {
      files[reference.size() == 1 ? fs::path(path).replace_extension(name.extension())
                                  : path.parent_path() / path.stem() / name] = text;
    }
  }
  return files;
}

}  // namespace forkjoin
