// Makes questions about one answer, by grading small changes to it.
#pragma once

#include <mutex>
#include <shared_mutex>

#include "grading/grade.hpp"
#include "quiz/question.hpp"

namespace forkjoin {

// Lets several threads test at once, and one at a time measure with nothing else running.
class TimingGate {
 public:
  std::shared_lock<std::shared_mutex> for_testing();
  std::unique_lock<std::shared_mutex> for_timing();

 private:
  std::mutex queue_;  // So that a timing does not wait for tests that start after it.
  std::shared_mutex machine_;
};

struct QuizOptions {
  std::size_t questions = 3;
  std::uint64_t seed = 0;  // Of the choice of changes, and of the tests' inputs.
  bool timing = true;
  bool is_known_to_pass = false;  // Then the answer itself is timed only if a question needs that.
  DeviceChoice device = DeviceChoice::automatic;
  fs::path hidden_tests;
  std::function<void(const std::string& activity)> on_progress = [](const std::string&) {};
};

struct Quiz {
  Answer answer;
  Result result;  // Of the answer itself. Unless it is fit for a quiz, there are no questions.
  std::vector<QuizQuestion> questions;
  std::size_t changes_found = 0;
  std::size_t changes_graded = 0;
};

// `file` is the answer's main file. Nothing is written beside it.
Quiz make_quiz(const Machine& machine, const Exercise& exercise, const fs::path& file,
               const QuizOptions& options, TimingGate& gate);

// The changes from which a quiz would draw. Nothing is graded.
std::vector<Mutation> list_mutations(const Machine& machine, const Exercise& exercise,
                                     const Answer& answer, DeviceChoice device);

}  // namespace forkjoin
