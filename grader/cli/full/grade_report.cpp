// What `grade` writes and prints at its end.
#include <fmt/format.h>

#include "classroom/outputs.hpp"
#include "classroom/results_json.hpp"
#include "classroom/summary.hpp"
#include "cli/full/classroom.hpp"
#include "cli/full/grade_steps.hpp"

namespace forkjoin {

void report_class(const Context& context, const GradeArguments& arguments, const Gradebook& book,
                  const std::vector<Job>& jobs, const std::string& student) {
  const fs::path out = arguments.out;
  const std::vector<Change> changes =
      changes_since(try_read_file(out / "results.json").value_or(""), book, student);
  for (const std::string& notice : write_outputs(book, jobs, out, context.tools().source_folder)) {
    fmt::print(stderr, "{}\n", notice);
  }
  if (arguments.reports.junit) {
    write_file(*arguments.reports.junit, format_junit(class_suites(book)));
  }
  std::optional<GithubStep> step = github_step(arguments.reports);
  if (arguments.reports.json) {
    fmt::print("{}", results_json(book));
  } else {
    fmt::print("\n{}\nOpen {}; the gradebook is {}.\n",
               format_class_summary(book, changes, style_for_output()),
               (out / "report.html").string(), (out / "grades.csv").string());
  }
  if (step) {
    step->report(class_annotations(book), format_class_markdown(book));
  }
}

}  // namespace forkjoin
