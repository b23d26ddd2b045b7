// What a file's name says: whose it is, which exercise it is for, or that it is clutter.
#pragma once

#include <cstdint>

#include "course/course.hpp"

namespace forkjoin {

struct Owner {
  std::string id;
  std::string name;
  std::string file_name;     // As the student called it, if a download put more in front.
  std::optional<bool> late;  // Only Canvas says.
  std::uint64_t upload = 0;  // Canvas counts them.
};

// For an entry at the top of a class's submissions. A loose file has none.
std::optional<Owner> owner_of(const std::string& entry, bool is_folder);

// 0 for the exercise's own file name, 2 for "name (2).cpp", nothing for another file.
std::optional<int> copy_number(std::string_view file_name, const Exercise& exercise);

bool is_source_name(std::string_view file_name);

// A folder or file that editors, archivers, builds and git leave behind.
bool is_clutter(std::string_view name);

// Whether the path runs through TOP/CHAPTER/ID/, as in a copy of the whole course.
bool is_in_course(const std::string& path, const std::string& top, const Exercise& exercise);

// For a file of the grader's own about that student. Different ids give different names.
std::string safe_file_name(const std::string& id);

}  // namespace forkjoin
