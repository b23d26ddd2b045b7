// Reads who is in the class from a table: one's own, or an export of Canvas, Moodle or GitHub.
#pragma once

#include <map>

#include "support/text.hpp"

namespace forkjoin {

struct Enrolled {
  std::string id;
  std::string name;
  std::string section;
  Strings aliases;           // User names and the like.
  std::optional<bool> late;  // Only Moodle's worksheet says.
};

// Throws UsageError, which starts with `file_name`.
std::vector<Enrolled> parse_roster(std::string_view bytes, const std::string& file_name);

// Who handed in the submission of that name; null if nobody or several could have.
const Enrolled* find_enrolled(const std::vector<Enrolled>& roster, const std::string& submission);

// GitHub Classroom calls a repository ASSIGNMENT-USER, and both parts may have hyphens. This finds
// the one beginning that leaves the most user names, and returns the submissions that it explains.
std::map<std::string, const Enrolled*> find_after_prefix(const std::vector<Enrolled>& roster,
                                                         const Strings& submissions);

}  // namespace forkjoin
