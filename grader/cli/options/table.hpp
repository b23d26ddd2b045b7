// The commands and their options, as CLI11 sees them. Each file here defines a group of them.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <memory>

#include "cli/commands.hpp"

namespace forkjoin {

// What runs a command once its options are parsed.
struct Action {
  virtual ~Action() = default;
  virtual int run(Context& context, const Strings& passed_on) = 0;
};

template <typename Arguments>
struct ActionWith : Action {
  explicit ActionWith(int (*command)(Context&, const Arguments&)) : function(command) {}

  int run(Context& context, const Strings& passed_on) override {
    if constexpr (requires { arguments.passed_on; }) {
      arguments.passed_on = arguments.passed_on + passed_on;
    }
    return function(context, arguments);
  }

  int (*function)(Context&, const Arguments&);
  Arguments arguments;
};

// A command, and the struct that its options are parsed into.
template <typename Arguments>
struct CommandDefinition {
  CLI::App* command;
  Arguments& arguments;
};

// An example of use, which ends a command's --help: {"check racy-sum", "Grade one exercise"}.
struct Usage {
  std::string words;
  std::string purpose;
};

// The shell completes an option's value by its type_name(): PATH, DIR or FILE... is a file, ID an
// exercise, NAME an exercise or a chapter, CHAPTER and EXAMPLE are those, and a|b lists choices.
// An argument called "id" that has no type is an exercise too.
struct CommandTable {
  CLI::App root{"Forkjoin: a hands-on course in parallel C++.", "forkjoin"};
  Strings passed_on;  // What follows `--`, or an example's name. CLI11 does not see it.
  std::map<const CLI::App*, std::unique_ptr<Action>> actions;
  std::map<const CLI::App*, std::vector<Usage>> examples;

  template <typename Arguments>
  CommandDefinition<Arguments> add(CLI::App& parent, const char* name, const char* purpose,
                                   int (*function)(Context&, const Arguments&)) {
    CLI::App* command = parent.add_subcommand(name, purpose)->footer("");
    // With make_unique or std::function for each command, this folder takes a second longer to
    // compile.
    auto* action = new ActionWith<Arguments>(function);
    actions[command].reset(action);
    return {command, action->arguments};
  }
};

void add_grading_options(CLI::App& command, Strings& names, GradingArguments& arguments);
void add_device_option(CLI::App& command, GradingArguments& arguments);
void add_ci_options(CLI::App& command, ReportArguments& arguments);
void add_run_options(CLI::App& command, GradingArguments& arguments);

void define_check(CommandTable& table);
void define_scale(CommandTable& table);
void define_profile(CommandTable& table);
void define_quiz(CommandTable& table);
void define_study(CommandTable& table);
void define_tools(CommandTable& table);
void define_simulate(CommandTable& table);
void define_explore(CommandTable& table);
void define_classroom(CommandTable& table);
void define_author(CommandTable& table);
void define_completion(CommandTable& table);

// For `forkjoin __complete WORD...`: prints what the last word, which may be empty, can become.
// Each line is a word, and perhaps a tab and its meaning; or the only line is :files or :folders.
void print_completions(const CLI::App& root, Strings words);

}  // namespace forkjoin
