#include "classroom/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "intake/answers.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

Mark mark_without_result(const Submission& student, const Exercise& exercise,
                         const SubmittedAnswer* answer, std::uint64_t seed) {
  Mark mark{.result = {.exercise = exercise.id,
                       .file = exercise.file_name,
                       .verdict = Verdict::missing,
                       .seed = seed,
                       .max_score = exercise.manifest.max_score(),
                       .deciding_check = exercise.manifest.deciding_check()},
            .answer = answer,
            .pending = answer != nullptr};
  std::string message =
      student.handed_in ? "there is no file " + exercise.file_name : "nothing was handed in";
  if (mark.pending) {
    mark.result.verdict = Verdict::inconclusive;
    message = "not graded yet";
  } else if (student.wrong_shapes.contains(exercise.id)) {
    message = student.wrong_shapes.at(exercise.id);
  } else if (!student.refusal.empty()) {
    message = "the submission was refused: " + student.refusal;
  }
  mark.result.unassessed = mark.pending || !student.refusal.empty() ? mark.result.max_score : 0;
  mark.result.checks = {concluded(Check::build, {{mark.result.verdict, message}})};
  return mark;
}

void fill_in(Mark& mark, const Stored& stored, const Job& job) {
  const Exercise& exercise = job.exercise();
  mark.result = stored.effective();
  // As the student would find them.
  mark.result.file = mark.answer->path;
  mark.result.task = exercise.task().lexically_relative(exercise.root);
  if (const fs::path lesson = exercise.lesson(); fs::exists(lesson)) {
    mark.result.lesson = lesson.lexically_relative(exercise.root);
    mark.result.anchor = exercise.manifest.lesson;
  }
  mark.pending = false;
  mark.penalty = mark.is_void()
                     ? mark.result.score
                     : std::round(mark.result.score * mark.answer->lateness.percent) / 100;
  mark.regraded = stored.previous ? std::optional(stored.result) : std::nullopt;
  mark.would_fall = stored.would_fall();
  mark.is_outdated = stored.is_outdated(job);
  mark.credit = credit_for(mark.result, job);
}

// What the mark could come to, then what it is, and then how little it loses for lateness.
auto preference_of(const Mark& mark) {
  const double percent = mark.answer->lateness.percent;
  const double most = mark.score() + (mark.unassessed() * (100 - percent) / 100);
  return std::tuple(std::lround(100 * most), std::lround(100 * mark.score()), -percent);
}

class MarkSelector {
 public:
  MarkSelector(const std::vector<Job>& jobs, const Store& store, const Decisions& decisions,
               std::uint64_t seed)
      : store_(store), decisions_(decisions), seed_(seed) {
    for (const Job& job : jobs) {
      jobs_[{job.student->id, job.exercise().id, job.answer->digest}] = &job;
    }
  }

  // The best of the student's attempts. Where another file of that attempt could have been meant,
  // and the choice matters, it adds a hold.
  Mark mark(const Exercise& exercise, StudentGrades& grades) const {
    const Submission& student = *grades.student;
    if (!student.answers.contains(exercise.id)) {
      return mark_of(student, exercise, nullptr);
    }
    std::vector<Mark> marks;
    for (const SubmittedAnswer& answer : student.answers.at(exercise.id)) {
      marks.push_back(mark_of(student, exercise, &answer));
    }
    const Mark& best = *std::ranges::max_element(marks, {}, [](const Mark& one) {
      return std::pair(one.answer->choice == Choice::chosen, preference_of(one));
    });
    for (const Mark& other : marks) {
      const bool is_tied =
          other.answer->choice == Choice::tied && other.answer->attempt == best.answer->attempt;
      if (other.answer->choice != Choice::chosen &&
          (preference_of(other) > preference_of(best) ||
           (is_tied && preference_of(other) != preference_of(best)))) {
        grades.holds.push_back(
            {HoldKind::file, exercise.id,
             fmt::format("either file could be meant: {} ({}) or {} ({})", best.answer->path,
                         name_of(best.result.verdict), other.answer->path,
                         name_of(other.result.verdict)),
             file_remedy(student, exercise.id, other.answer->path) + ", or the other path"});
        break;
      }
    }
    return best;
  }

 private:
  Mark mark_of(const Submission& student, const Exercise& exercise,
               const SubmittedAnswer* answer) const {
    Mark mark = mark_without_result(student, exercise, answer, seed_);
    if (answer != nullptr) {
      const Job& job = *jobs_.at({student.graded_as, exercise.id, answer->digest});
      if (const std::optional<Stored> stored = store_.load(job)) {
        fill_in(mark, *stored, job);
      }
    }
    if (mark.unassessed() > 0) {
      mark.closed =
          decisions_.date_closed(student, exercise.id, fingerprint_of(student, exercise.id));
    }
    return mark;
  }

  const Store& store_;
  const Decisions& decisions_;
  std::uint64_t seed_;
  std::map<Strings, const Job*> jobs_;
};

// A score that the instructor has set needs neither a file nor a time. But the items that mark the
// same exercise still need the time.
void apply_override(const Override& change, const Assignment& assignment,
                    const Decisions& decisions, StudentGrades& grades) {
  const Submission& student = *grades.student;
  if (!is_fingerprint_of(decisions.work_overridden(change, student), student, change.exercise)) {
    grades.holds.push_back(
        {HoldKind::override, change.exercise,
         fmt::format("the override at {} was set for other work than is handed in now",
                     change.place),
         fmt::format("delete the override, or keep it with 'work: {}'",
                     fingerprint_of(student, change.exercise))});
    return;
  }
  const bool needs_time =
      !change.exercise.empty() &&
      std::ranges::count(assignment.rubric, change.exercise, &RubricItem::exercise) > 0;
  std::erase_if(grades.holds, [&](const Hold& hold) {
    const bool is_covered = change.exercise.empty() || hold.exercise == change.exercise;
    return is_covered &&
           (hold.kind == HoldKind::file || (hold.kind == HoldKind::lateness && !needs_time));
  });
  if (change.exercise.empty()) {
    grades.overridden = change;
  }
  for (Mark& mark : grades.marks) {
    if (mark.result.exercise == change.exercise) {
      mark.overridden = change;
    }
  }
}

}  // namespace

const Mark& StudentGrades::mark_of(const std::string& exercise) const {
  return *std::ranges::find(marks, exercise, [](const Mark& mark) { return mark.result.exercise; });
}

double StudentGrades::sum() const {
  double total = 0;
  for (const Mark& mark : marks) {
    total += std::round(100 * mark.score()) / 100;  // So that the columns add up.
  }
  for (const ItemMark& item : items) {
    total += item.score;
  }
  return total;
}

double StudentGrades::score() const {
  return overridden ? overridden->score : std::max(0.0, sum());
}

double StudentGrades::unassessed() const {
  double total = 0;
  for (const Mark& mark : marks) {
    total += mark.unassessed();
  }
  for (const ItemMark& item : items) {
    total += item.unassessed();
  }
  return overridden ? 0 : total;
}

bool StudentGrades::is_identified() const {
  return std::ranges::count(holds, HoldKind::identity, &Hold::kind) == 0;
}

bool StudentGrades::is_late() const {
  return std::ranges::any_of(marks, &Mark::is_late) ||
         std::ranges::any_of(items, &ItemMark::is_late);
}

std::string StudentGrades::status() const {
  if (is_held()) {
    return "held";
  }
  if (!is_final()) {
    const bool is_graded =
        std::ranges::all_of(marks, [](const Mark& mark) { return mark.unassessed() == 0; });
    const char* const step = is_graded ? "to mark" : "to regrade";
    return student->refusal.empty() ? step : "refused";
  }
  return student->handed_in || score() > 0 ? "final" : "no submission";
}

std::vector<Regrade> Gradebook::regrades() const {
  std::vector<Regrade> list;
  for (const StudentGrades& grades : students) {
    for (const Mark& mark : grades.marks) {
      if (grades.unassessed() > 0 && mark.unassessed() > 0) {
        const bool lacks_groups = mark.credit.most > mark.credit.earned;
        list.push_back({&grades, &mark,
                        lacks_groups ? "the tests for partial credit have no result"
                                     : reason_for(mark.result)});
      }
    }
  }
  return list;
}

bool Gradebook::needs_attention() const {
  const auto is_unfinished = [](const Mark& mark) {
    const Result& latest = mark.regraded ? *mark.regraded : mark.result;
    return (mark.pending || latest.verdict == Verdict::grader_error) && mark.closed.empty();
  };
  return std::ranges::any_of(students, [&](const StudentGrades& grades) {
    return grades.is_held() || std::ranges::any_of(grades.marks, is_unfinished);
  });
}

void close_unassessed_points(const StudentGrades& grades, Decisions& decisions) {
  if (grades.is_held() || grades.unassessed() == 0) {
    return;
  }
  const Submission& student = *grades.student;
  for (const Mark& mark : grades.marks) {
    if (mark.unassessed() > 0) {
      decisions.close(student, mark.result.exercise, fingerprint_of(student, mark.result.exercise));
    }
  }
  for (const ItemMark& mark : grades.items) {
    if (mark.unassessed() > 0) {
      decisions.close(student, mark.item->id, mark.versions());
    }
  }
}

Gradebook make_gradebook(const Assignment& assignment, const Submissions& work,
                         const std::vector<Job>& jobs, const Store& store,
                         const Decisions& decisions, std::uint64_t seed) {
  Gradebook book{.assignment = &assignment,
                 .work = &work,
                 .seed = seed,
                 .copies = find_copies(assignment, jobs),
                 .warnings = work.warnings};
  const MarkSelector marker(jobs, store, decisions, seed);
  for (const Submission& student : work.students) {
    StudentGrades& grades =
        book.students.emplace_back(StudentGrades{.student = &student, .holds = student.holds});
    for (const Assigned& assigned : assignment.exercises) {
      grades.marks.push_back(marker.mark(assigned.exercise, grades));
    }
  }
  for (const Override& change : assignment.overrides) {
    apply_override(change, assignment, decisions,
                   book.students[&student_of(change, work.students) - work.students.data()]);
  }
  return book;
}

}  // namespace forkjoin
