// The items of an assignment that people mark.
#pragma once

#include <cstdint>

#include "support/text.hpp"

namespace forkjoin {

struct Field;

// Only `points` count towards the assignment's maximum.
enum class ItemKind : std::uint8_t { points, bonus, deduction };

// As the assignment file and results.json spell it.
const std::string& name_of(ItemKind kind);

struct RubricItem {
  std::string id;
  std::string title;
  std::string description;
  std::string question;
  std::string file;      // The name of the written answer that it marks, if any.
  std::string exercise;  // The one whose answer it marks, if any.
  ItemKind kind = ItemKind::points;
  double points = 0;  // The most that it adds or, for a deduction, subtracts.

  bool is_written() const { return !file.empty(); }
};

// With "(bonus)" or "(deduction)" after it, if it is one.
std::string full_title(const RubricItem& item);

// Throws UsageError, which starts with the file and the line.
std::vector<RubricItem> read_rubric(const Field& field, const Strings& exercises);

// The written answers' names, each once.
Strings written_files_of(const std::vector<RubricItem>& rubric);

}  // namespace forkjoin
