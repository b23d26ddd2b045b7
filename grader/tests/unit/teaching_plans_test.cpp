// The course plans in teaching/plans agree with the exercises, the lessons and the grader.
#include <set>

#include "assignment/assignment.hpp"
#include "assignment/unicode.hpp"
#include "backends/models.hpp"
#include "support/markdown.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

constexpr int minutes_per_lesson = 120;
constexpr int minutes_per_written_point = 10;
constexpr int most_minutes_per_week = 7 * 60;

fs::path plans_folder() {
  return source_folder() / "teaching/plans";
}

const std::vector<Exercise>& exercises_for_plans() {
  static const std::vector<Exercise> course = load_exercises(source_folder(), model_names());
  return course;
}

using TableRow = std::vector<MarkdownNode>;

// The rows, without the headings, of the first table after that heading of the page.
std::vector<TableRow> table_under(const fs::path& page, const std::string& heading) {
  std::vector<TableRow> rows;
  bool is_past_heading = false;
  for (const MarkdownNode& block : parse_markdown(read_file(page)).children) {
    is_past_heading |= block.kind == Markup::heading && block.plain_text() == heading;
    if (is_past_heading && block.kind == Markup::table) {
      for (std::size_t row = 1; row < block.children.size(); ++row) {
        rows.push_back(block.children[row].children);
      }
      break;
    }
  }
  EXPECT_FALSE(rows.empty()) << page << " has no table under " << heading;
  return rows;
}

Strings details_in(const MarkdownNode& cell, Markup kind) {
  Strings found;
  for (const MarkdownNode* node : cell.find_all({kind})) {
    found.push_back(kind == Markup::link ? node->detail : node->literal);
  }
  return found;
}

int number_in(const MarkdownNode& cell) {
  return leading_number<int>(cell.plain_text()).value_or(-1);
}

struct PlannedWeek {
  std::set<int> chapters;  // Those that are lectured or read.
  int lessons = 0;
  Assignment work;
  Strings listed_exercises;
};

std::vector<PlannedWeek> schedule_of(const fs::path& page) {
  std::vector<PlannedWeek> weeks;
  for (const TableRow& row : table_under(page, "Schedule")) {
    PlannedWeek& week = weeks.emplace_back();
    for (const std::string& link : details_in(row.at(1), Markup::link)) {
      week.chapters.insert(leading_number<int>(after(link, "slides/")).value());
    }
    for (const std::string& link : details_in(row.at(2), Markup::link)) {
      week.chapters.insert(leading_number<int>(after(link, "chapters/")).value());
      ++week.lessons;
    }
    for (const std::string& link : details_in(row.at(3), Markup::link)) {
      if (link.ends_with(".yaml")) {
        week.work = load_assignment(page.parent_path() / link, exercises_for_plans());
      }
    }
    week.listed_exercises = details_in(row.at(3), Markup::code);
  }
  return weeks;
}

// From the graph that chapters/README.md shows. A dashed arrow is only for some sections.
std::set<int> chapters_needed_by(int chapter) {
  static const Pattern arrow(R"(\d+ -> \d+(?!\d| \[style=dashed))");
  std::set<int> needed;
  for (const std::string& edge :
       arrow.find_all(read_file(source_folder() / "chapters/figures/prerequisites.dot"))) {
    if (leading_number<int>(after(edge, "-> ")) == chapter) {
      needed.insert(leading_number<int>(edge).value());
    }
  }
  return needed;
}

// Its own and, for a capstone, those in the lesson's table: "2, 3, 7" or "11 to 13".
std::set<int> chapters_needed_by(const Exercise& exercise) {
  std::set<int> needed = {leading_number<int>(exercise.chapter).value()};
  if (exercise.chapter == "15-capstones") {
    for (const TableRow& row :
         table_under(source_folder() / "chapters/15-capstones/README.md", "Exercises")) {
      if (row.at(0).plain_text() == exercise.id) {
        for (const std::string& number : Pattern(R"(\d+)").find_all(row.at(3).plain_text())) {
          needed.insert(std::stoi(number));
        }
      }
    }
  }
  return needed;
}

// Those of which the task says "Do `saxpy` first".
Strings exercises_needed_by(const Exercise& exercise) {
  static const Pattern advice(R"(Do\s+[a-z0-9-]+(\s+and\s+[a-z0-9-]+)?\s+first)");
  Strings needed;
  for (const std::string& sentence :
       advice.find_all(parse_markdown(read_file(exercise.task())).plain_text())) {
    for (const std::string& word : words_of(sentence)) {
      if (std::ranges::count(exercises_for_plans(), word, &Exercise::id) > 0) {
        needed.push_back(word);
      }
    }
  }
  return needed;
}

class CoursePlan : public testing::TestWithParam<const char*> {
 protected:
  static fs::path page() { return plans_folder() / GetParam() / "README.md"; }
};

TEST_P(CoursePlan, TeachesEverythingAfterItsPrerequisites) {
  std::set<int> taught;
  std::set<std::string> done;
  for (const PlannedWeek& week : schedule_of(page())) {
    taught.insert(week.chapters.begin(), week.chapters.end());
    for (const int chapter : week.chapters) {
      EXPECT_TRUE(std::ranges::includes(taught, chapters_needed_by(chapter))) << chapter;
    }
    EXPECT_EQ(week.listed_exercises, week.work.ids());
    for (const Assigned& assigned : week.work.exercises) {
      const Exercise& exercise = assigned.exercise;
      EXPECT_TRUE(std::ranges::includes(taught, chapters_needed_by(exercise))) << exercise.id;
      for (const std::string& earlier : exercises_needed_by(exercise)) {
        EXPECT_TRUE(done.contains(earlier)) << exercise.id << " needs " << earlier;
      }
      EXPECT_TRUE(done.insert(exercise.id).second) << exercise.id << " is assigned twice";
    }
  }
}

TEST_P(CoursePlan, StatesTheLoadThatTheManifestsGive) {
  const std::vector<PlannedWeek> weeks = schedule_of(page());
  const std::vector<TableRow> rows = table_under(page(), "Estimated load");
  ASSERT_EQ(rows.size(), weeks.size());
  for (std::size_t i = 0; i < weeks.size(); ++i) {
    SCOPED_TRACE("row " + rows[i].at(0).plain_text());
    int exercises = 0;
    for (const Assigned& assigned : weeks[i].work.exercises) {
      exercises += assigned.exercise.manifest.minutes;
    }
    double written = 0;
    for (const RubricItem& item : weeks[i].work.rubric) {
      // The project's time is under "Other".
      written += item.question.empty() ? 0 : minutes_per_written_point * item.points;
    }
    const int reading = minutes_per_lesson * weeks[i].lessons;
    EXPECT_EQ(number_in(rows[i].at(1)), reading);
    EXPECT_EQ(number_in(rows[i].at(2)), exercises);
    EXPECT_EQ(number_in(rows[i].at(3)), written);
    EXPECT_EQ(number_in(rows[i].at(5)), reading + exercises + written + number_in(rows[i].at(4)));
    EXPECT_LE(number_in(rows[i].at(5)), most_minutes_per_week);
  }
}

TEST_P(CoursePlan, HasWeightsThatAddUpTo100) {
  int total = 0;
  for (const TableRow& row : table_under(page(), "Marking scheme")) {
    total += number_in(row.at(1));
  }
  EXPECT_EQ(total, 100);
}

INSTANTIATE_TEST_SUITE_P(Plans, CoursePlan,
                         testing::Values("14-weeks", "7-weeks", "gpu", "workshop"));

TEST(TeachingPlans, ThePrerequisitesAreReadFromTheCourse) {
  const auto named = [](const char* id) {
    return select_exercises(exercises_for_plans(), {id})[0];
  };
  EXPECT_EQ(chapters_needed_by(19), (std::set{13, 15}));
  EXPECT_EQ(chapters_needed_by(18), std::set{8});
  EXPECT_EQ(chapters_needed_by(named("n-body")), (std::set{3, 7, 15}));
  EXPECT_EQ(exercises_needed_by(named("present-values")), (Strings{"transpose", "warp-reduce"}));
}

TEST(TeachingPlans, EveryAssignmentFileLoadsAndIsLinkedFromItsFolder) {
  int files = 0;
  for (const fs::path& file : Paths(fs::recursive_directory_iterator(plans_folder()), {})) {
    if (file.extension() == ".yaml") {
      ++files;
      EXPECT_GT(load_assignment(file, exercises_for_plans()).max_score(), 0) << file;
      const fs::path page =
          file.parent_path() / (file.filename() == "project.yaml" ? "rubric.md" : "README.md");
      EXPECT_CONTAINS(read_file(page), "](" + file.filename().string() + ")");
    }
  }
  EXPECT_GT(files, 30);
}

TEST(TeachingPlans, TheProjectsFileHasTheLevelsOfItsRubric) {
  const Assignment project =
      load_assignment(plans_folder() / "project/project.yaml", exercises_for_plans());
  EXPECT_EQ(project.max_score(), 100);
  for (const RubricItem& item : project.rubric) {
    const std::vector<TableRow> levels =
        table_under(plans_folder() / "project/rubric.md", item.title);
    EXPECT_EQ(number_in(levels.at(0).at(1)), item.points) << item.id;
    for (const TableRow& level : levels) {
      EXPECT_CONTAINS(item.description,
                      level.at(1).plain_text() + " points: " + level.at(2).plain_text());
    }
  }
}

TEST(TeachingPlans, TheKeyToThePrerequisitesHasWhatTheCodePrints) {
  const fs::path folder = plans_folder() / "prerequisites";
  const TemporaryFolder scratch;
  const Outcome built = run(plain_command(
      {this_machine().tools().compiler, "-std=c++20", folder / "answers.cpp", "-o", "answers"},
      scratch.path()));
  ASSERT_TRUE(built.succeeded()) << built.errors;
  Strings key;
  for (const TableRow& row : table_under(folder / "key.md", "Key to the test of prerequisites")) {
    for (const std::string& output : details_in(row.at(1), Markup::code)) {
      key.push_back(row.at(0).plain_text() + ": " + output);
    }
  }
  EXPECT_EQ(lines_of(run(plain_command({scratch.path() / "answers"}, scratch.path())).output), key);
}

}  // namespace
}  // namespace forkjoin
