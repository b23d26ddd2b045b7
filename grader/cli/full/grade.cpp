// The command `grade`: a whole class, from its submissions to its gradebook.
#include <fmt/format.h>

#include <algorithm>

#include "classroom/leaderboard.hpp"
#include "classroom/marks_sheet.hpp"
#include "classroom/outputs.hpp"
#include "classroom/rubric_marks.hpp"
#include "classroom/same_assignment.hpp"
#include "classroom/sheet_merge.hpp"
#include "cli/full/classroom.hpp"
#include "cli/full/grade_steps.hpp"
#include "intake/delivery_store.hpp"
#include "intake/names.hpp"
#include "report/progress_bar.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// With no assignment, the exercises are those that somebody has worked on.
Assignment assignment_begun(Context& context, const GradeArguments& arguments) {
  const Submissions work = read_submissions(context.machine(), arguments.submissions,
                                            plain_assignment(context.exercises()), arguments.out);
  std::vector<Exercise> begun = context.exercises();
  std::erase_if(begun, [&](const Exercise& exercise) {
    return std::ranges::none_of(
        work.students, [&](const Submission& student) { return has_begun(student, exercise); });
  });
  if (begun.empty()) {
    throw UsageError("nobody has worked on any exercise; name those to grade with --exercises");
  }
  return plain_assignment(begun, context.exercises());
}

Descriptor lock_results(const fs::path& file) {
  fs::create_directories(file.parent_path());
  bool said = false;
  return lock_file(file, [&] {
    throw_if_interrupted();
    if (!std::exchange(said, true)) {
      fmt::print(stderr, "Waiting for another grader that is using this folder ...\n");
    }
  });
}

class ClassRun {
 public:
  ClassRun(Context& context, const GradeArguments& arguments)
      : context_(context), arguments_(arguments), store_(arguments.out) {
    const GradeOptions parsed = grade_options(arguments.grading);
    shard_ = arguments_.shard.empty() ? Shard() : parse_shard(arguments_.shard);
    require_own_folder(arguments.out);
    context.keep_secret({arguments.submissions, arguments.out});
    const std::optional<Assignment> named = named_assignment(context, arguments.assignment);
    assignment_ = named ? *named : assignment_begun(context, arguments);
    require_references(assignment_);
    if (arguments_.merge.empty() && !arguments_.slurm) {
      require_isolation(context.machine().isolation(), assignment_,
                        {arguments_.allow_unconfined, arguments_.allow_network});
    }
    if (arguments_.merge.empty()) {  // Before Slurm's shards start, and before the first answer.
      for (const Assigned& assigned : assignment_.exercises) {
        context.prepare_nvcc_for(assigned.exercise);
      }
    }
    read_work();
    if (arguments_.shard.empty()) {
      earlier_ = read_earlier_years(context.machine(), assignment_, arguments_.out);
    }
    options_ = {
        .seed = arguments.grading.seed ? parsed.seed : 0,
        .timing = parsed.timing,
        .device = parsed.device,
        .workers = arguments_.jobs > 0 ? arguments_.jobs : context.machine().cores().numbers.size(),
        .redo = redo(),
        .on_progress = ProgressBar()};
  }

  int run() {
    const Descriptor lock =
        lock_results(store_.folder() / "locks" /
                     (arguments_.shard.empty() ? "class" : safe_file_name(arguments_.shard)));
    if (try_read_file(delivery_file(arguments_.out)) != deliveries_read_) {
      read_work();  // Another run has brought work meanwhile.
    }
    options_.seed = arguments_.grading.seed ? options_.seed : usual_seed();
    jobs_ = list_jobs(context_.tools(), assignment_, work_.students, options_.seed);
    check_folders_to_merge(arguments_.merge, options_.seed);
    if (!arguments_.shard.empty()) {
      store_.record_seed(options_.seed);
      return grade_shard();
    }
    decisions_ = Decisions(arguments_.out);
    decisions_.note_overrides(assignment_, work_.students);
    check_sheets();
    store_.record_seed(options_.seed);
    decisions_.save(arguments_.out);
    // For `quiz --class`, which needs the private exercises and the hidden tests.
    const auto& file = arguments_.assignment.file;
    write_file(store_.folder() / "assignment.txt", file ? fs::absolute(*file).string() : "");
    save_deliveries(arguments_.out, work_.deliveries);
    std::size_t lost_shards = 0;
    if (!arguments_.merge.empty()) {
      merge_folders(arguments_.merge, store_, jobs_);
    } else if (arguments_.slurm) {
      lost_shards = grade_on_slurm(arguments_, assignment_, store_, own_jobs(), options_, work_);
    } else {
      grade_here();
    }
    if (!arguments_.accept_lower.empty()) {
      accept_lower_marks();
    }
    const Gradebook book = complete_gradebook();
    report_class(context_, arguments_, book, jobs_, student_ == nullptr ? "" : student_->id);
    return lost_shards > 0 || book.needs_attention() ? exit_code(Verdict::grader_error) : 0;
  }

 private:
  void read_work() {
    deliveries_read_ = try_read_file(delivery_file(arguments_.out));
    work_ =
        read_submissions(context_.machine(), arguments_.submissions, assignment_, arguments_.out);
    require_same_assignment(arguments_.out, assignment_, arguments_.assignment.file.has_value(),
                            work_);
    check_overrides(assignment_, work_.students);
    student_ =
        arguments_.student.empty() ? nullptr : &find_student(work_.students, arguments_.student);
    const bool names_one = !arguments_.accept_lower.empty() && arguments_.accept_lower != "all";
    accepted_ = names_one ? &find_student(work_.students, arguments_.accept_lower) : nullptr;
  }

  void accept_lower_marks() const {
    for (const Job& job : jobs_) {
      const std::optional<Stored> stored = store_.load(job);
      if (stored && stored->would_fall() &&
          (accepted_ == nullptr || accepted_->graded_as == job.student->id)) {
        store_.forget_previous(job);
      }
    }
  }

  void close_unassessed(const Gradebook& book) {
    for (const StudentGrades& grades : book.students) {
      if (student_ == nullptr || student_->graded_as == grades.student->graded_as) {
        close_unassessed_points(grades, decisions_);
      }
    }
    decisions_.save(arguments_.out);
  }

  Gradebook gradebook(MarksRecord& marks) const {
    Gradebook book = make_gradebook(assignment_, work_, jobs_, store_, decisions_, options_.seed);
    set_item_marks(book, marks, decisions_);
    return book;
  }

  // A faulty row stops the run before the grading, which takes long.
  void check_sheets() const {
    MarksRecord marks = load_marks(arguments_.out);
    if (!assignment_.rubric.empty()) {
      merge_sheets(arguments_.out, gradebook(marks), marks);
    }
  }

  // The sheets are read last, and written at once, since people may save them during a run.
  Gradebook complete_gradebook() {
    ClassSimilarity similarity = compare_class(context_.machine(), assignment_, work_, earlier_);
    MarksRecord marks = load_marks(arguments_.out);
    for (const std::string& folder : arguments_.merge) {
      add_missing_marks(marks, load_marks(folder));
    }
    Gradebook book = gradebook(marks);
    const Strings notices = merge_sheets(arguments_.out, book, marks);
    set_item_marks(book, marks, decisions_);
    write_sheet(arguments_.out, book, marks);
    if (arguments_.close) {
      close_unassessed(book);
      book = gradebook(marks);
    }
    book.warnings = book.warnings + notices + unused_marks(book, marks);
    book.similarity = std::move(similarity);
    set_pseudonyms(book, store_);
    return book;
  }

  Redo redo() const {
    if (arguments_.fresh || student_ != nullptr) {
      return Redo::all;
    }
    return arguments_.retry ? Redo::open : Redo::nothing;
  }

  std::uint64_t usual_seed() const {
    std::optional<std::uint64_t> seed = assignment_.seed ? assignment_.seed : store_.seed();
    if (!seed && !arguments_.merge.empty()) {
      seed = Store(arguments_.merge[0]).seed();
    }
    return seed ? *seed : seed_of_class(work_.students);
  }

  // Students who are not in this download keep the results that they have.
  std::vector<Job> own_jobs() const {
    std::vector<Job> own = jobs_;
    std::erase_if(own, [&](const Job& job) {
      if (student_ != nullptr) {
        return job.student->id != student_->graded_as;
      }
      return !shard_.holds(job) ||
             (job.student->is_remembered && has_result(job) && !lacks_credit(store_, job));
    });
    return own;
  }

  // A student's failure is a result like any other.
  bool has_result(const Job& job) const {
    const std::optional<Stored> stored = store_.load(job);
    return stored && stored->result.verdict != Verdict::grader_error;
  }

  void grade_here() {
    const std::vector<Job> own = own_jobs();
    const std::size_t graded = mark(context_.machine(), store_, own, options_);
    fmt::print(stderr, "Graded {}; {} had a result already.\n", count_of(graded, "file"),
               own.size() - graded);
  }

  int grade_shard() {
    grade_here();
    const bool is_done =
        std::ranges::all_of(own_jobs(), [&](const Job& job) { return has_result(job); });
    return is_done ? 0 : exit_code(Verdict::grader_error);
  }

  Context& context_;
  const GradeArguments& arguments_;
  Store store_;
  Shard shard_;
  Assignment assignment_;
  Submissions work_;
  std::optional<std::string> deliveries_read_;
  EarlierYears earlier_;
  Decisions decisions_;
  const Submission* student_ = nullptr;
  const Submission* accepted_ = nullptr;
  MarkingOptions options_;
  std::vector<Job> jobs_;
};

}  // namespace

int grade_class(Context& context, const GradeArguments& arguments) {
  if (!arguments.passed_on.empty() && !arguments.slurm) {
    throw UsageError("what follows `--` is for sbatch; add --slurm, or leave it out");
  }
  return ClassRun(context, arguments).run();
}

}  // namespace forkjoin
