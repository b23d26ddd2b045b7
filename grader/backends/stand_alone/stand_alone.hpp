// What `simulate` and `explore` share: a program of the user's, which is no answer to an exercise.
#pragma once

#include "checks/program_run.hpp"

namespace forkjoin {

struct StandAloneOptions {
  Strings arguments;     // The program's own.
  Paths header_folders;  // Besides the file's own.
  double seconds = 60;
  bool confined = true;  // By the layers that work on this machine.
  std::uint64_t seed = 0;
};

struct StandAloneResult {
  fs::path file;
  Verdict verdict = Verdict::passed;
  std::vector<Finding> findings;  // The worst first.
  std::vector<Finding> warnings;  // They do not change the verdict.
  std::string output;             // The program's.
  std::string errors;
  std::string tool_output;
  Paths saved;          // What a confined program wrote, now in the current folder.
  std::string unsaved;  // Why some of that could not be saved.
};

// The file as the only answer to an exercise that has nothing else.
class StandAloneProgram {
 public:
  // `name` is that of the copy that is compiled.
  StandAloneProgram(const Machine& machine, Model model, const fs::path& file,
                    const std::string& name, StandAloneOptions options);

  CheckContext context() const { return {machine_, model_, exercise_, answer_}; }

  // With the findings of a build that failed.
  StandAloneResult result_of_build(const Outcome& outcome) const;

  // It runs in the current folder or, if it is confined, in a stand-in for it. `launch` starts with
  // the program's file.
  ProgramRun run(Launch launch, StandAloneResult& result) const;

  // Sets the verdict, and quotes the code of each finding.
  void conclude(StandAloneResult& result) const;
  void quote_steps(Interleaving& interleaving) const;

 private:
  void quote_code(Place& place) const;

  const Machine& machine_;
  fs::path file_;
  StandAloneOptions options_;
  Model model_;
  TemporaryFolder no_course_;
  Exercise exercise_;
  Answer answer_;
};

// For Backend::prepare. The limits only keep the machine alive.
void prepare_stand_alone(Command& command, const Model& model);

// A compiler goes by the extension, and would take a leading dash for an option.
std::string compiled_name(const fs::path& file, const std::string& extension);

}  // namespace forkjoin
