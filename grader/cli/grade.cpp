// The command `grade`: a whole class, from its submissions to its gradebook.
#include <fmt/format.h>

#include <algorithm>

#include "classroom/outputs.hpp"
#include "classroom/same_assignment.hpp"
#include "classroom/slurm.hpp"
#include "classroom/summary.hpp"
#include "cli/classroom.hpp"
#include "intake/delivery_store.hpp"
#include "intake/names.hpp"
#include "report/progress_bar.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t students_per_shard = 25;

// With no assignment, the exercises are those that somebody has worked on.
Assignment assignment_begun(Context& context, const Arguments& arguments) {
  const Submissions work = read_submissions(context.machine(), arguments.name,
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

Descriptor wait_for_turn(const fs::path& file) {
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
  ClassRun(Context& context, const Arguments& arguments)
      : context_(context),
        arguments_(arguments),
        given_(arguments.classroom),
        store_(arguments.out) {
    const GradeOptions parsed = grade_options(arguments);
    shard_ = given_.shard.empty() ? Shard() : parse_shard(given_.shard);
    require_own_folder(arguments.out);
    context.keep_secret({arguments.name, arguments.out});
    const std::optional<Assignment> named = named_assignment(context, arguments);
    assignment_ = named ? *named : assignment_begun(context, arguments);
    require_references(assignment_);
    if (given_.merge.empty() && !given_.slurm) {
      require_isolation(context.machine().isolation(), assignment_,
                        {given_.allow_unconfined, given_.allow_network});
    }
    read_work();
    options_ = {.seed = arguments.seed ? parsed.seed : 0,
                .timing = parsed.timing,
                .device = parsed.device,
                .workers = given_.jobs > 0 ? given_.jobs : context.machine().cores().numbers.size(),
                .redo = redo(),
                .on_progress = ProgressBar()};
  }

  int run() {
    const Descriptor turn =
        wait_for_turn(store_.folder() / "locks" /
                      (given_.shard.empty() ? "class" : safe_file_name(given_.shard)));
    if (try_read_file(delivery_file(arguments_.out)) != deliveries_read_) {
      read_work();  // Another run has brought work meanwhile.
    }
    options_.seed = arguments_.seed ? options_.seed : usual_seed();
    jobs_ = list_jobs(context_.tools(), assignment_, work_.students, options_.seed);
    check_folders_to_merge();
    if (!given_.shard.empty()) {
      store_.record_seed(options_.seed);
      return grade_shard();
    }
    decisions_ = Decisions(arguments_.out);
    decisions_.note_overrides(assignment_, work_.students);
    store_.record_seed(options_.seed);
    decisions_.save(arguments_.out);
    save_deliveries(arguments_.out, work_.deliveries);
    if (!given_.merge.empty()) {
      merge();
    } else if (given_.slurm) {
      grade_on_slurm();
    } else {
      grade_here();
    }
    if (!given_.accept_lower.empty()) {
      accept_lower_marks();
    }
    if (given_.close) {
      close_unassessed();
    }
    return report();
  }

 private:
  void read_work() {
    deliveries_read_ = try_read_file(delivery_file(arguments_.out));
    work_ = read_submissions(context_.machine(), arguments_.name, assignment_, arguments_.out);
    require_same_assignment(arguments_.out, assignment_, given_.assignment.has_value(), work_);
    check_overrides(assignment_, work_.students);
    student_ = given_.student.empty() ? nullptr : &find_student(work_.students, given_.student);
    const bool names_one = !given_.accept_lower.empty() && given_.accept_lower != "all";
    accepted_ = names_one ? &find_student(work_.students, given_.accept_lower) : nullptr;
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

  void close_unassessed() {
    const Gradebook book = gradebook();
    for (const Regrade& regrade : book.regrades()) {
      if (!regrade.standing->is_held() &&
          (student_ == nullptr || student_->graded_as == regrade.standing->student->graded_as)) {
        decisions_.close(*regrade.standing->student, regrade.mark->result.exercise);
      }
    }
    decisions_.save(arguments_.out);
  }

  Gradebook gradebook() const {
    return make_gradebook(assignment_, work_, jobs_, store_, decisions_, options_.seed);
  }

  Redo redo() const {
    if (arguments_.fresh || student_ != nullptr) {
      return Redo::all;
    }
    return given_.retry ? Redo::open : Redo::nothing;
  }

  std::uint64_t usual_seed() const {
    std::optional<std::uint64_t> seed = assignment_.seed ? assignment_.seed : store_.seed();
    if (!seed && !given_.merge.empty()) {
      seed = Store(given_.merge[0]).seed();
    }
    return seed ? *seed : seed_of_class(work_.students);
  }

  void check_folders_to_merge() const {
    for (const std::string& folder : given_.merge) {
      const std::optional<std::uint64_t> seed = Store(folder).seed();
      if (!seed) {
        throw UsageError(fmt::format("'{}' is not a folder that `grade --out` wrote", folder));
      }
      if (*seed != options_.seed) {
        throw UsageError(
            fmt::format("'{0}' was graded with seed {1}, and this class has {2}; grade it again "
                        "with --seed {2}",
                        folder, *seed, options_.seed));
      }
    }
  }

  void merge() {
    for (const std::string& folder : given_.merge) {
      const std::size_t found = store_.merge(Store(folder), jobs_);
      fmt::print(stderr, "{} has {} for these files and exercises.\n", folder,
                 count_of(found, "result"));
    }
  }

  // Students who are not in this download keep the results that they have.
  std::vector<Job> own_jobs() const {
    std::vector<Job> own = jobs_;
    std::erase_if(own, [&](const Job& job) {
      if (student_ != nullptr) {
        return job.student->id != student_->graded_as;
      }
      return !shard_.holds(job) || (job.student->is_remembered && has_result(job));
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

  Strings shard_command() const {
    Strings command = {
        program_folder() / "forkjoin",           "grade",
        fs::absolute(arguments_.name),           "--out=" + fs::absolute(arguments_.out).string(),
        fmt::format("--seed={}", options_.seed), "--device=" + arguments_.device};
    if (given_.assignment) {
      command.push_back("--assignment=" + fs::absolute(*given_.assignment).string());
    } else {
      command.push_back("--exercises=" + join(assignment_.ids(), ","));
    }
    if (given_.jobs > 0) {
      command.push_back(fmt::format("--jobs={}", given_.jobs));
    }
    for (const auto& [flag, is_set] : {std::pair("--no-timing", arguments_.no_timing),
                                       {"--retry", given_.retry},
                                       {"--fresh", arguments_.fresh},
                                       {"--allow-unconfined", given_.allow_unconfined},
                                       {"--allow-network", given_.allow_network}}) {
      if (is_set) {
        command.emplace_back(flag);
      }
    }
    return command;
  }

  void grade_on_slurm() {
    const std::size_t count =
        given_.shards > 0 ? given_.shards
                          : (work_.students.size() + students_per_shard - 1) / students_per_shard;
    const std::vector<std::size_t> due = unfinished_shards(store_, own_jobs(), count, options_);
    if (due.empty()) {
      return;
    }
    fmt::print(stderr, "Submitting {} of {} to Slurm, and waiting ...\n", due.size(),
               count_of(count, "shard"));
    run_on_slurm({count, shard_command(), arguments_.passed_on}, due, store_, options_.timing);
    throw_if_interrupted();
    const std::size_t lost =
        unfinished_shards(store_, own_jobs(), count, {.timing = options_.timing}).size();
    if (lost > 0) {
      lost_shards_ = true;
      work_.warnings.push_back(
          fmt::format("{} did not finish. The logs are in {}; run this command again for the rest.",
                      count_of(lost, "shard"), display_path(store_.folder() / "slurm")));
    }
  }

  int report() const {
    const fs::path out = arguments_.out;
    const Gradebook book = gradebook();
    const std::vector<Change> changes =
        changes_since(try_read_file(out / "results.json").value_or(""), book,
                      student_ == nullptr ? "" : student_->id);
    for (const std::string& notice :
         write_outputs(book, jobs_, out, context_.tools().source_folder)) {
      fmt::print(stderr, "{}\n", notice);
    }
    if (arguments_.junit) {
      write_file(*arguments_.junit, format_junit(class_suites(book)));
    }
    std::optional<GithubStep> step = github_step(arguments_);
    if (arguments_.json) {
      fmt::print("{}", results_json(book));
    } else {
      fmt::print("\n{}\nOpen {}; the gradebook is {}.\n",
                 format_class_summary(book, changes, style_for_output()),
                 (out / "report.html").string(), (out / "grades.csv").string());
    }
    if (step) {
      step->report(class_annotations(book), format_class_markdown(book));
    }
    return lost_shards_ || book.needs_attention() ? exit_code(Verdict::grader_error) : 0;
  }

  Context& context_;
  const Arguments& arguments_;
  const ClassArguments& given_;
  Store store_;
  Shard shard_;
  Assignment assignment_;
  Submissions work_;
  std::optional<std::string> deliveries_read_;
  Decisions decisions_;
  const Submission* student_ = nullptr;
  const Submission* accepted_ = nullptr;
  MarkingOptions options_;
  std::vector<Job> jobs_;
  bool lost_shards_ = false;
};

}  // namespace

int grade_class(Context& context, const Arguments& arguments) {
  if (!arguments.passed_on.empty() && !arguments.classroom.slurm) {
    throw UsageError("what follows `--` is for sbatch; add --slurm, or leave it out");
  }
  return ClassRun(context, arguments).run();
}

}  // namespace forkjoin
