#include "intake/mixed_work.hpp"

#include <set>

#include "intake/archive.hpp"
#include "intake/entry_names.hpp"
#include "intake/names.hpp"

namespace forkjoin {
namespace {

// The platform's id in a part of a path, or else the part, if it is a folder that could be a
// student.
std::string student_in(const std::string& part, bool is_folder, const Assignment& assignment) {
  for (const auto& entry : {moodle_entry(part), blackboard_entry(part, {}),
                            brightspace_entry(part, {}), canvas_entry(part)}) {
    if (entry) {
      return entry->owner.id;
    }
  }
  const std::string name = archive_stem(part).value_or(part);
  return is_folder && !is_part_of_work(name, true, assignment.course) ? name : "";
}

}  // namespace

Strings students_inside(const Delivery& delivery, const Assignment& assignment) {
  // By exercise and enclosing folder.
  std::map<std::pair<const Exercise*, std::string>, std::set<std::string>> siblings;
  for (const DeliveredFile& file : delivery.attempts.back().files) {
    const Exercise* const exercise = fit_name(file.path, assignment).exercise;
    const Strings parts = split(file.path, '/');
    std::string folder;
    for (std::size_t i = 0; exercise != nullptr && i < parts.size(); folder += parts[i++] + "/") {
      const std::string student = student_in(parts[i], i + 1 < parts.size(), assignment);
      std::set<std::string>& names = siblings[{exercise, folder}];
      if (!student.empty() && names.insert(student).second && names.size() > 1) {
        return {names.begin(), names.end()};
      }
    }
  }
  return {};
}

}  // namespace forkjoin
