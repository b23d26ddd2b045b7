// How each learning platform names the entries at the top of its download.
#pragma once

#include "intake/delivery.hpp"

namespace forkjoin {

struct TopEntry {
  Owner owner;
  std::string file_name;  // As the student called it. Empty for a folder.
  Arrival arrival;
  std::uint64_t upload = 0;
};

// Each gives nothing for a name of another form.

// NAME_ID_assignsubmission_file, and then the file's name if there are no folders.
std::optional<TopEntry> moodle_entry(const std::string& name);

// NAME[_LATE]_USER_UPLOAD_FILE, or [LATE_]anon_ID_UPLOAD_FILE. A text entry has no upload.
std::optional<TopEntry> canvas_entry(const std::string& name);

// TITLE_USER_attempt_TIME_FILE, or TITLE_USER_attempt_TIME.txt for the receipt. Both the title and
// the user may have underscores, so the owner's id is still TITLE_USER.
std::optional<TopEntry> blackboard_entry(const std::string& name, const TimeStyle& style);

// USER-ASSIGNMENT - NAME - TIME, and then " - FILE" if there are no folders.
std::optional<TopEntry> brightspace_entry(const std::string& name, const TimeStyle& style);

// A folder or an archive that is named after its student.
TopEntry plain_entry(const std::string& name, bool is_folder);

}  // namespace forkjoin
