// A made-up download and its assignment, read without grading anything.
#pragma once

#include "intake/submissions.hpp"
#include "tests/support.hpp"

namespace forkjoin {

class IntakeFixture : public testing::Test {
 protected:
  fs::path folder() const { return scratch_.path() / "class"; }
  fs::path put(const fs::path& name, std::string_view content) const;

  // The assignment is positive-sum, with these keys and, if there is one, this roster.
  void assign(const std::string& keys, const std::string& roster = "");

  Submissions read(const fs::path& name = "") const;

  // The message of the UsageError; empty if there is none.
  std::string refusal(const fs::path& name = "") const;

  // "ID=SOURCE " for each student, with "-20%" after late work and "/" between attempts. Instead of
  // a source there may be "held", "refused" or "-".
  std::string brief(const fs::path& name = "") const;

  // The same, and the results folder keeps the download.
  std::string remember(const fs::path& name = "") const;

  // Commits all of a folder, at noon UTC.
  void commit(const std::string& clone, const std::string& date,
              const std::string& author_date = "") const;

  void SetUp() override { assign(""); }

  Assignment assignment;

 private:
  TemporaryFolder scratch_;
};

#ifdef FORKJOIN_HAS_ARCHIVE
// Each entry is a name and its content. Content that starts with "->" makes a link.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries);
#endif

}  // namespace forkjoin
