#include "intake/layout.hpp"

#include <algorithm>
#include <set>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "intake/archive.hpp"
#include "intake/names.hpp"
#include "intake/platform_entries.hpp"

namespace forkjoin {
namespace {

class LayoutFinder {
 public:
  LayoutFinder(const Assignment& assignment, const IsStudent& is_student)
      : assignment_(assignment), is_student_(is_student) {}

  Layout find(const EntryTree& root, const std::string& root_name) const {
    const TopEntry self = plain_entry(root_name, root.is_folder);
    const Strings students = possible_students(root, !root.is_folder);
    const bool has_known_student =
        std::ranges::any_of(students, [&](const auto& name) { return is_known(root, name); });
    const bool is_named_for_student = !has_known_student && is_student_(self.owner.name);
    if (!platforms(root).empty()) {
      return class_at(root, {});
    }
    if (std::optional<Layout> layout = find_class(root, {}); layout && !is_named_for_student) {
      return *layout;
    }
    const bool is_named_for_class = root.is_folder || is_class_name(self.owner.name);
    const bool is_flat = has_loose_answer(root) && !has_student_with_work(root, students);
    if (has_known_student ||
        (is_named_for_class && !is_named_for_student && !is_flat && !students.empty()) ||
        (!is_named_for_student && is_flat_answer_folder(root))) {
      return class_at(root, {});
    }
    const EntryTree around{
        .children = {{root_name, {.is_folder = root.is_folder, .holds_work = true}}}};
    const auto named = platforms(around);
    Layout layout{.only_student = named.empty() ? self : named.begin()->second};
    if (students.size() == 1) {
      layout.only_student->owner.other_name = owner_of(root, students[0]).name;
    }
    return layout;
  }

 private:
  std::map<std::string, TopEntry> platforms(const EntryTree& folder) const {
    return platform_entries(folder, assignment_.time_style, is_student_);
  }

  static Owner owner_of(const EntryTree& folder, const std::string& name) {
    return plain_entry(name, folder.children.at(name).is_folder).owner;
  }

  bool is_known(const EntryTree& folder, const std::string& name) const {
    return is_student_(owner_of(folder, name).name);
  }

  static bool is_class_name(const std::string& name) {
    static const Pattern word(
        "class|submissions?|downloads?|clones|repos|repositories|students|all|abgaben");
    return std::ranges::any_of(name_words(name),
                               [](const auto& part) { return word.matches(part); });
  }

  // The folders and archives that could be students. A copy of the course has none.
  Strings possible_students(const EntryTree& folder, bool may_be_version) const {
    Strings names;
    if (folder.children.contains("forkjoin") && folder.children.contains("exercises")) {
      return names;
    }
    for (const auto& [name, child] : folder.children) {
      if ((child.is_folder || archive_stem(name)) &&
          (!is_part_of_work(owner_of(folder, name).id, may_be_version, assignment_.course) ||
           is_known(folder, name))) {
        names.push_back(name);
      }
    }
    return names;
  }

  static bool has_student_with_work(const EntryTree& folder, const Strings& students) {
    return std::ranges::any_of(
        students, [&](const std::string& name) { return folder.children.at(name).holds_work; });
  }

  static bool is_loose_answer(const std::string& name, const EntryTree& entry) {
    return entry.holds_work && !entry.is_folder && !archive_stem(name);
  }

  static bool has_loose_answer(const EntryTree& folder) {
    return std::ranges::any_of(folder.children, [](const auto& child) {
      return is_loose_answer(child.first, child.second);
    });
  }

  // Such as amdahl_ana.cpp and amdahl_bo.cpp, with no amdahl.cpp.
  bool is_flat_answer_folder(const EntryTree& folder) const {
    static const Pattern version(R"(.*[-_ .](v\d+|old|new|final|tests?|main|backup|draft)\..*)");
    std::map<const Exercise*, int> renamed;
    std::set<const Exercise*> exact;
    for (const auto& child : folder.children) {
      const NameFit fit = fit_name(child.first, assignment_);
      if (fit.is_renamed && !version.matches(child.first)) {
        ++renamed[fit.exercise];
      } else {
        exact.insert(fit.exercise);
      }
    }
    return std::ranges::any_of(renamed, [&](const auto& entry) {
      return entry.second > 1 && !exact.contains(entry.first);
    });
  }

  std::optional<Layout> find_class(const EntryTree& folder, const Strings& wrapper) const {
    const Strings students = possible_students(folder, !wrapper.empty() || !folder.is_folder);
    const auto with_work = std::ranges::count_if(
        students, [&](const std::string& name) { return folder.children.at(name).holds_work; });
    if (with_work > 1 || !platforms(folder).empty()) {
      return class_at(folder, wrapper);
    }
    if (students.size() != 1 || !folder.children.at(students[0]).is_folder ||
        is_known(folder, students[0]) || has_loose_answer(folder)) {
      return std::nullopt;
    }
    const EntryTree& inner = folder.children.at(students[0]);
    const Strings below = possible_students(inner, true);
    if (below.size() == 1 && !has_loose_answer(inner) &&
        (is_known(inner, below[0]) || is_class_name(students[0]))) {
      return find_class(inner, wrapper + students).value_or(class_at(inner, wrapper + students));
    }
    return find_class(inner, wrapper + students);
  }

  // An instructor may have added folders and archives to a platform's download.
  Layout class_at(const EntryTree& folder, const Strings& wrapper) const {
    Layout layout{.wrapper = wrapper, .entries = platforms(folder)};
    for (const auto& [name, child] : folder.children) {
      const bool is_loose = is_loose_answer(name, child);
      if (!layout.entries.contains(name) && (child.is_folder || child.holds_work)) {
        layout.entries[name] = plain_entry(name, child.is_folder);
        layout.entries[name].owner.is_loose_file = is_loose;
      }
    }
    return layout;
  }

  const Assignment& assignment_;
  const IsStudent& is_student_;
};

}  // namespace

Layout recognise_layout(const EntryTree& root, const std::string& root_name,
                        const Assignment& assignment, const IsStudent& is_student) {
  return LayoutFinder(assignment, is_student).find(root, root_name);
}

}  // namespace forkjoin
