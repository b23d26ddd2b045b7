// The steps of `grade` that do not grade: merging folders, submitting to Slurm, and reporting.
#pragma once

#include "classroom/gradebook.hpp"
#include "classroom/marking.hpp"
#include "cli/commands.hpp"

namespace forkjoin {

// Throws UsageError unless `grade` wrote each folder, with this seed.
void check_folders_to_merge(const Strings& folders, std::uint64_t class_seed);
void merge_folders(const Strings& folders, const Store& store, const std::vector<Job>& jobs);

// Waits for the job array. Returns how many shards did not finish, and warns of them in `work`.
std::size_t grade_on_slurm(const GradeArguments& arguments, const Assignment& assignment,
                           const Store& store, const std::vector<Job>& jobs,
                           const MarkingOptions& options, Submissions& work);

// Writes the results folder and prints the summary. `student` is the id of the only one who was
// graded, or empty.
void report_class(const Context& context, const GradeArguments& arguments, const Gradebook& book,
                  const std::vector<Job>& jobs, const std::string& student);

}  // namespace forkjoin
