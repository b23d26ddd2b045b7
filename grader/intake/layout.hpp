// Recognises how a download is laid out, from all of its entries.
//
// One name proves little: archer_2026_12_11.zip has the form of a Canvas upload, and work/ could be
// a student. So the names are gathered into a tree first. The class is at the first level that has
// a platform's entries, or several folders and archives with work in them. If no level has, the
// download is one student's.
#pragma once

#include <functional>

#include "intake/entry_names.hpp"

namespace forkjoin {

// The top levels of a download.
struct EntryTree {
  std::map<std::string, EntryTree> children;
  bool is_folder = false;
  bool holds_work = false;  // It is or holds an archive or a possible answer.
  std::string receipt;      // The start of one of Blackboard's text files.
};

struct Layout {
  Strings wrapper;                          // The folders around the class.
  std::map<std::string, TopEntry> entries;  // By name, below the wrapper. Others are strays.
  std::optional<TopEntry> only_student;     // If so, all of the download is theirs.
};

// Whether the roster, or an earlier run, has a student of that name.
using IsStudent = std::function<bool(const std::string& name)>;

Layout recognise_layout(const EntryTree& root, const std::string& root_name,
                        const Assignment& assignment, const IsStudent& is_student);

}  // namespace forkjoin
