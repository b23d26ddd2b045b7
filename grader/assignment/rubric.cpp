#include "assignment/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "course/language.hpp"
#include "course/yaml_field.hpp"

namespace forkjoin {
namespace {

const Strings item_kind_names = {"points", "bonus", "deduction"};

// An item has a column of grades.csv, and a spreadsheet must not take its id for a number or date.
std::string read_item_id(const Field& field, const Strings& exercises) {
  static const Pattern allowed("[a-z][-_a-z0-9]{0,39}");
  static const Strings columns = {"id",     "name",       "total", "max_score",
                                  "earned", "unassessed", "late",  "status"};
  std::string id = field.text();
  if (!allowed.matches(id)) {
    field.reject(
        fmt::format("'{}' cannot be an item's id; start with a letter, and use up to 40 letters, "
                    "digits, '-' and '_', as in 'q1'. Any text can be its 'title'",
                    id));
  }
  if (std::ranges::count(columns + exercises, lower_case(id)) > 0) {
    field.reject(fmt::format("grades.csv already has a column '{}'; give the item another id", id));
  }
  return id;
}

std::string read_written_file(const Field& field) {
  std::string name = field.text();
  if (name.find_first_of("/\\") != std::string::npos || name.starts_with('.') ||
      name_key(fs::path(name).stem().string()).empty()) {
    field.reject(
        fmt::format("'file' takes a name without a folder, such as report.pdf, not '{}'", name));
  }
  if (is_code(name)) {
    field.reject(fmt::format(
        "'{}' is code, and 'file' is for a written answer. To mark an exercise's code, write "
        "'exercise: ID'",
        name));
  }
  return name;
}

RubricItem read_rubric_item(const Field& entry, const Strings& exercises) {
  const auto fields = entry.members(
      {"id", "points", "title", "description", "question", "file", "exercise", "kind"},
      {"id", "points"});
  const auto text_of = [&](const char* key) {
    return fields.contains(key) ? fields.at(key).text() : "";
  };
  RubricItem item{.id = read_item_id(fields.at("id"), exercises),
                  .title = join(words_of(text_of(fields.contains("title") ? "title" : "id")), " "),
                  .description = text_of("description"),
                  .question = text_of("question")};
  if (fields.contains("kind")) {
    const auto kind = std::ranges::find(item_kind_names, fields.at("kind").one_of(item_kind_names));
    item.kind = static_cast<ItemKind>(kind - item_kind_names.begin());
  }
  if (fields.at("points").text().starts_with('-')) {
    fields.at("points").reject("write 'points' without a sign, and 'kind: deduction' to subtract");
  }
  item.points = std::round(100 * fields.at("points").number(0.01, 1000)) / 100;
  if (fields.contains("exercise")) {
    if (exercises.empty()) {
      fields.at("exercise").reject("the assignment has no 'exercises'; list this one there");
    }
    item.exercise = fields.at("exercise").one_of(exercises);
  }
  if (fields.contains("file")) {
    item.file = read_written_file(fields.at("file"));
  } else if (fields.contains("question")) {
    fields.at("question").reject("a 'question' needs the 'file' that students answer it in");
  }
  return item;
}

}  // namespace

const std::string& name_of(ItemKind kind) {
  return item_kind_names.at(static_cast<std::size_t>(kind));
}

std::string full_title(const RubricItem& item) {
  return item.kind == ItemKind::points ? item.title : item.title + " (" + name_of(item.kind) + ")";
}

std::vector<RubricItem> read_rubric(const Field& field, const Strings& exercises) {
  const auto stem_of = [](const RubricItem& item) {
    return name_key(fs::path(item.file).stem().string());
  };
  std::vector<RubricItem> rubric;
  for (const Field& entry : field.items()) {
    const RubricItem item = read_rubric_item(entry, exercises);
    for (const RubricItem& other : rubric) {
      if (name_key(other.id) == name_key(item.id)) {
        entry.reject(fmt::format("there is already an item '{}'; give each its own id", other.id));
      }
      if (other.file != item.file && stem_of(other) == stem_of(item)) {
        entry.reject(fmt::format(
            "a student's file could be either {} or {}; use one name, or two that differ before "
            "the extension",
            other.file, item.file));
      }
    }
    rubric.push_back(item);
  }
  return rubric;
}

Strings written_files_of(const std::vector<RubricItem>& rubric) {
  Strings files;
  for (const RubricItem& item : rubric) {
    if (item.is_written() && std::ranges::count(files, item.file) == 0) {
      files.push_back(item.file);
    }
  }
  return files;
}

}  // namespace forkjoin
