// The command `quiz --class`: a sheet and a key for each student of a graded class.
//
// A student's finished quiz is stored in state/quiz/, with a digest of all that it depends on. A
// later run makes only those that are missing or out of date, and then writes the pages from the
// stored ones.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/html_parts.hpp"
#include "classroom/marking.hpp"
#include "classroom/store.hpp"
#include "cli/full/graded_class.hpp"
#include "quiz/quiz_json.hpp"
#include "quiz/selection.hpp"
#include "quiz/sheet.hpp"
#include "quiz/text.hpp"
#include "report/layout.hpp"
#include "report/progress_bar.hpp"
#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace forkjoin {
namespace {

std::string digest_of_answer(const Exercise& exercise, const fs::path& file) {
  std::string all;
  try {
    for (const SourceFile& source : read_answer(exercise, file).files) {
      all += digest(source.name) + digest(source.text);
    }
  } catch (const AnswerRefused& refused) {
    all = refused.what();
  }
  return digest(all);
}

class ClassQuiz {
 public:
  ClassQuiz(Context& context, const QuizArguments& arguments)
      : context_(context),
        arguments_(arguments),
        parsed_(grade_options(arguments.grading)),
        results_(arguments.results.value()),
        state_(Store(results_).folder() / "quiz") {
    context.keep_secret({results_});
    assignment_ = assignment_of_results(context, arguments);
    chosen_ = arguments.student.empty() ? "" : id_of_graded_student(results_, arguments.student);
    require_isolation(context.machine().isolation(), assignment_,
                      {arguments.allow_unconfined, arguments.allow_network});
    for (const Assigned& assigned : assignment_.exercises) {
      context.prepare_nvcc_for(assigned.exercise);
    }
    students_ = read_graded_students(results_, assignment_);
  }

  int run() {
    if (!fs::exists(state_) && fs::exists(results_ / "quiz")) {
      throw UsageError(fmt::format("{} was not written by this command; move it away",
                                   display_path(results_ / "quiz")));
    }
    fs::create_directories(state_);
    bool said = false;
    const Descriptor lock = lock_file(state_ / "lock", [&] {
      throw_if_interrupted();
      if (!std::exchange(said, true)) {
        fmt::print(stderr, "Waiting for another quiz that is using this folder ...\n");
      }
    });
    choose_class_seed();
    std::vector<const GradedStudent*> due;
    for (const GradedStudent& student : students_) {
      const Json record = stored(student);
      if (is_chosen(student) &&
          (record.value("key", "") != key_of(student) || record.value("retry", false))) {
        due.push_back(&student);
      }
    }
    examine_all(due);
    return report(write_pages());
  }

 private:
  bool is_chosen(const GradedStudent& student) const {
    return chosen_.empty() || student.id == chosen_;
  }

  fs::path state_file(const GradedStudent& student) const {
    return state_ / "students" / (student.file_stem + ".json");
  }

  // Empty if it is absent or damaged.
  Json stored(const GradedStudent& student) const {
    Json record = read_state(state_file(student));
    const bool is_whole = record["key"].is_string() && record["sheet"].is_string() &&
                          record["answers"].is_string() && record["retry"].is_boolean() &&
                          record["quizzes"].is_array() && record["note"].is_string();
    return is_whole ? record : Json::object();
  }

  // Not the seed of the grading: the feedback tells students that one.
  void choose_class_seed() {
    Json record = read_state(state_ / "seed.json");
    const bool is_kept = !arguments_.grading.seed && record["seed"].is_number_unsigned();
    seed_ = is_kept ? record["seed"].get<std::uint64_t>() : parsed_.seed;
    if (!record["seed"].is_number_unsigned() || chosen_.empty()) {
      write_file(state_ / "seed.json", to_text({{"format", store_format}, {"seed", seed_}}));
    }
  }

  std::string key_of(const GradedStudent& student) const {
    std::string all =
        fmt::format("{} {} {} {} {} {} {} {}", context_.tools().version, arguments_.grading.device,
                    seed_, arguments_.questions, parsed_.timing, student.label(), assignment_.title,
                    student.without_files.size());
    for (const auto& [assigned, file] : student.passing) {
      all += assigned->exercise.id + digest_of_answer(assigned->exercise, file) +
             digest(try_read_file(assigned->exercise.tests()).value_or("")) +
             digest(try_read_file(assigned->hidden_tests).value_or(""));
    }
    return digest(all);
  }

  // The questions are about one exercise, and about further ones only if it gives too few.
  void examine(const GradedStudent& student) {
    const auto fraction = [&](const std::string& purpose, const PassingAnswer& answer) {
      return seeded_fraction(seed_,
                             purpose + " " + student.id + " " + answer.assigned->exercise.id);
    };
    std::vector<PassingAnswer> answers = student.passing;
    std::ranges::sort(answers, {}, [&](const auto& answer) { return fraction("order", answer); });
    OralCheck check{.assignment = assignment_.title, .student = student.label()};
    Json quizzes = Json::array();
    Strings notes;
    bool should_retry = false;
    std::size_t wanted = arguments_.questions;
    for (auto answer = answers.begin(); answer != answers.end() && wanted > 0; ++answer) {
      const Exercise& exercise = answer->assigned->exercise;
      const QuizOptions options{.questions = wanted,
                                .seed = static_cast<std::uint64_t>(1e6 * fraction("seed", *answer)),
                                .timing = parsed_.timing,
                                .is_known_to_pass = true,
                                .device = parsed_.device,
                                .hidden_tests = answer->assigned->hidden_tests};
      Quiz quiz = make_quiz(context_.machine(), exercise, answer->file, options, gate_);
      should_retry |= !is_fit_for_quiz(quiz.result) && exit_code(quiz.result.verdict) != 1;
      if (quiz.questions.size() < wanted) {
        notes.push_back(exercise.id + ": " + explain_shortfall(quiz));
      }
      if (!quiz.questions.empty()) {
        wanted -= quiz.questions.size();
        quizzes.push_back(quiz_json(quiz));
        check.quizzes.push_back(std::move(quiz));
      }
    }
    for (const std::string& id : student.without_files) {
      notes.push_back(id + ": The files are missing from sources/; run `grade` again.");
    }
    const std::string note = notes.empty() ? "No answer has passed." : join(notes, " ");
    write_file(state_file(student), to_text({{"format", store_format},
                                             {"key", key_of(student)},
                                             {"retry", should_retry && wanted > 0},
                                             {"note", wanted > 0 ? note : ""},
                                             {"quizzes", quizzes},
                                             {"sheet", question_sheet_html(check)},
                                             {"answers", answer_key_html(check)}}));
  }

  void examine_all(const std::vector<const GradedStudent*>& due) {
    const std::size_t cores = context_.machine().cores().numbers.size();
    ProgressBar progress;
    progress("students", 0, due.size());
    for_each_in_parallel(
        due.size(), arguments_.jobs > 0 ? arguments_.jobs : cores,
        [&](std::size_t i) { examine(*due[i]); },
        [&](std::size_t done) { progress("students", done, due.size()); });
  }

  // Returns what quiz.json has.
  Json write_pages() const {
    const fs::path folder = results_ / "quiz";
    const std::string style = read_file(context_.tools().source_folder / "grader/quiz/sheet.css");
    Json all = {{"schema", json_schema}, {"seed", seed_}, {"students", Json::array()}};
    std::string sheets;
    std::string keys;
    for (const GradedStudent& student : students_) {
      const Json record = stored(student);
      if (record.empty()) {
        continue;
      }
      const fs::path sheet = folder / "sheets" / (student.file_stem + ".html");
      const fs::path key = folder / "keys" / (student.file_stem + ".html");
      const bool has_sheet = !record.at("quizzes").empty();
      if (has_sheet) {
        write_file(sheet, html_page_without_heading(student.label(), style, record.at("sheet")));
        write_file(
            key, html_page_without_heading("Key: " + student.label(), style, record.at("answers")));
        sheets += record.at("sheet").get<std::string>();
        keys += record.at("answers").get<std::string>();
      } else {
        fs::remove(sheet);
        fs::remove(key);
      }
      all["students"].push_back({{"id", student.id},
                                 {"name", student.name},
                                 {"note", record.at("note")},
                                 {"quizzes", record.at("quizzes")}});
    }
    write_file(folder / "sheets.html", html_page_without_heading(assignment_.title, style, sheets));
    write_file(folder / "keys.html",
               html_page_without_heading("Keys: " + assignment_.title, style, keys));
    write_file(folder / "quiz.json", to_text(all));
    return all;
  }

  int report(const Json& all) const {
    std::string notes;
    std::size_t sheets = 0;
    std::string page = ".html";
    bool is_unfinished = false;
    for (const GradedStudent& student : students_) {
      if (!is_chosen(student)) {
        continue;
      }
      const Json record = stored(student);
      sheets += record.at("quizzes").empty() ? 0 : 1;
      is_unfinished |= record.at("retry").get<bool>();
      page = chosen_.empty() ? page : "/" + student.file_stem + ".html";
      if (const std::string note = record.at("note"); !note.empty()) {
        const char* lack = record.at("quizzes").empty() ? "has no sheet" : "has fewer questions";
        notes +=
            "  " + wrap(fmt::format("{} {}. {}", student.label(), lack, printable(note)), 2) + "\n";
      }
    }
    if (arguments_.json) {
      fmt::print("{}", to_text(all));
    } else {
      fmt::print("{}: {}, seed {}\n{}{}", printable_name(assignment_.title),
                 count_of(sheets, "sheet"), seed_, notes.empty() ? "" : "\n", notes);
    }
    if (!arguments_.json && sheets > 0) {
      fmt::print("\nPrint {}. The answers are in {}.\n",
                 display_path(results_ / "quiz" / ("sheets" + page)),
                 display_path(results_ / "quiz" / ("keys" + page)));
    }
    return is_unfinished ? exit_code(Verdict::inconclusive) : 0;
  }

  Context& context_;
  const QuizArguments& arguments_;
  GradeOptions parsed_;
  fs::path results_;
  fs::path state_;
  Assignment assignment_;
  std::string chosen_;  // The id that --student means; empty for all.
  std::vector<GradedStudent> students_;
  std::uint64_t seed_ = 0;
  TimingGate gate_;
};

}  // namespace

int quiz_class(Context& context, const QuizArguments& arguments) {
  return ClassQuiz(context, arguments).run();
}

}  // namespace forkjoin
