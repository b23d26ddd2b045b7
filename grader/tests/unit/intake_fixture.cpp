#include "tests/unit/intake_fixture.hpp"

#include <fmt/format.h>

#include "backends/models.hpp"
#include "intake/delivery_store.hpp"
#include "support/error.hpp"

#ifdef FORKJOIN_HAS_ARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace forkjoin {
namespace {

std::string summarise_work(const Submission& student) {
  if (!student.holds.empty()) {
    return "held";
  }
  if (student.answers.empty()) {
    return student.refusal.empty() ? "-" : "refused";
  }
  Strings attempts;
  for (const SubmittedAnswer& answer : student.answers.begin()->second) {
    const double percent = answer.lateness.percent;
    if (answer.choice == Choice::chosen) {
      attempts.push_back(answer.source + (percent > 0 ? fmt::format("-{:g}%", percent) : ""));
    }
  }
  return join(attempts, "/");
}

}  // namespace

fs::path IntakeFixture::put(const fs::path& name, std::string_view content) const {
  const fs::path file = (folder() / name).lexically_normal();
  write_file(file, content);
  return file;
}

void IntakeFixture::assign(const std::string& keys, const std::string& roster) {
  static const std::vector<Exercise> course = load_exercises(source_folder(), model_names());
  put("../roster.csv", roster);
  const std::string head = roster.empty() ? "" : "roster: roster.csv\n";
  assignment =
      load_assignment(put("../hw.yaml", head + "exercises: [positive-sum]\n" + keys), course);
}

Submissions IntakeFixture::read(const fs::path& name) const {
  return read_submissions(this_machine(), folder() / name, assignment, folder() / "results");
}

std::string IntakeFixture::remember(const fs::path& name) const {
  std::string text = brief(name);
  save_deliveries(folder() / "results", read(name).deliveries);
  EXPECT_EQ(brief(name), text) << "a second run differs";
  return text;
}

std::string IntakeFixture::refusal(const fs::path& name) const {
  try {
    read(name);
    return "";
  } catch (const UsageError& error) {
    return error.what();
  }
}

std::string IntakeFixture::brief(const fs::path& name) const {
  std::string text;
  for (const Submission& student : read(name).students) {
    text += student.id + "=" + summarise_work(student) + " ";
  }
  return text;
}

void IntakeFixture::commit(const std::string& clone, const std::string& date,
                           const std::string& author_date) const {
  for (const Strings& step : std::vector<Strings>{
           {"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=", "commit", "-mx"}}) {
    Command git = plain_command(Strings{find_program("git")} + step, folder() / clone);
    git.environment.push_back("GIT_COMMITTER_DATE=" + date + "T12:00:00Z");
    git.environment.push_back("GIT_AUTHOR_DATE=" + (author_date.empty() ? date : author_date) +
                              "T12:00:00Z");
    ASSERT_TRUE(run(git).succeeded());
  }
}

#ifdef FORKJOIN_HAS_ARCHIVE

std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : entries) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    if (content.starts_with("->")) {
      archive_entry_set_filetype(entry, AE_IFLNK);
      archive_entry_set_symlink(entry, content.substr(2).c_str());
    } else {
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    }
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

#endif

}  // namespace forkjoin
