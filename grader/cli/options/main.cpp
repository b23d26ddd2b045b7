// The command line: parses it, runs one command, and turns errors into exit codes.
#include <fmt/format.h>
#include <malloc.h>

#include "cli/options/table.hpp"
#include "report/activity.hpp"
#include "report/command_name.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr int usage_exit_code = 2;

class CommandLine {
 public:
  CommandLine() {
    table_.root.allow_extras();  // Commands inherit this. reject_extras() has a better message.
    table_.root.require_subcommand(0, 1);
    table_.root.add_flag("--version", version_, "Print the version");
    table_.root.footer(
        "With no command: watch the exercise that you are on. With no terminal: grade the next "
        "once.");
    define_check(table_);
    define_scale(table_);
    define_profile(table_);
    define_study(table_);
    define_quiz(table_);
    define_tools(table_);
    define_simulate(table_);
    define_explore(table_);
    define_classroom(table_);
    define_author(table_);
    define_completion(table_);
    table_.examples[&table_.root] = {{"start racy-sum", "Copy an exercise's stub, to complete it"},
                                     {"check racy-sum", "Grade it"},
                                     {"check --help", "Show a command's options and examples"}};
  }

  int run(int argc, char** argv) {
    if (argc > 2 && std::string_view(argv[1]) == "__complete") {
      print_completions(table_.root, {argv + 2, argv + argc});
      return 0;
    }
    // Whatever follows an example's name is the example's.
    if (argc > 3 && std::string_view(argv[1]) == "run") {
      table_.passed_on.assign(argv + (std::string_view(argv[3]) == "--" ? 4 : 3), argv + argc);
      argc = 3;
    }
    if (argc > 1 && std::ranges::count(Strings{"simulate", "explore", "grade"}, argv[1]) > 0) {
      char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
      table_.passed_on.assign(std::min(dashes + 1, argv + argc), argv + argc);
      argc = static_cast<int>(dashes - argv);
    }
    if (argc == 2 && std::string_view(argv[1]) == "help") {
      print_help(table_.root);
      return 0;
    }
    try {
      table_.root.parse(argc, argv);
    } catch (const CLI::Success&) {
      print_help(table_.root);
      return 0;
    } catch (const CLI::ParseError& error) {
      throw UsageError(fmt::format("{}; see --help", error.what()));
    }
    const CLI::App* chosen = &table_.root;
    for (reject_extras(*chosen); !chosen->get_subcommands().empty(); reject_extras(*chosen)) {
      chosen = chosen->get_subcommands().front();
    }
    Context context;
    if (version_) {
      fmt::print("forkjoin {}\n", context.tools().version);
      return 0;
    }
    if (chosen == &table_.root) {
      return continue_course(context, {});
    }
    if (!table_.actions.contains(chosen)) {
      throw UsageError("`author` needs a command; " + suggestion("", choices_of(*chosen, false)));
    }
    return table_.actions.at(chosen)->run(context, table_.passed_on);
  }

 private:
  // Of the command that was named, if any.
  void print_help(const CLI::App& command) {
    const CLI::App* named = &command;
    while (!named->get_subcommands().empty()) {
      named = named->get_subcommands().front();
    }
    fmt::print("{}\n", trim(command.help()));
    const char* heading = "\nExamples:\n";
    for (const Usage& usage : table_.examples[named]) {
      fmt::print("{}  {}\n      {}\n", std::exchange(heading, ""),
                 trim(command_name() + " " + usage.words), usage.purpose);
    }
  }

  static Strings choices_of(const CLI::App& command, bool options) {
    Strings choices;
    if (options) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) {
          choices.push_back("--" + name);
        }
      }
    } else {
      for (const CLI::App* subcommand : command.get_subcommands({})) {
        choices.push_back(subcommand->get_name());
      }
    }
    return choices;
  }

  static void reject_near_miss(const std::string& word) {
    Context context;
    if (std::ranges::count(context.exercises(), word, &Exercise::id) > 0) {
      throw UsageError(fmt::format("'{0}' is an exercise; run `forkjoin check {0}`", word));
    }
  }

  static void reject_extras(const CLI::App& command) {
    for (const std::string& word : command.remaining()) {
      if (word == "--") {
        continue;
      }
      const bool is_option = word.starts_with('-');
      const Strings choices = choices_of(command, is_option);
      if (command.get_parent() == nullptr && !is_option) {
        reject_near_miss(word);
      }
      if (choices.empty()) {
        throw UsageError(
            fmt::format("`{}` does not expect '{}'; leave it out", command.get_name(), word));
      }
      throw UsageError(fmt::format("unknown {} '{}'; {}", is_option ? "option" : "command", word,
                                   suggestion(before(word, "="), choices)));
    }
  }

  CommandTable table_;
  bool version_ = false;
};

int fail(const std::exception& error, int exit_code) {
  show_activity("");
  std::fflush(stdout);
  const std::string text = replace_all(error.what(), "`forkjoin ", "`" + command_name() + " ");
  std::fprintf(stderr, "forkjoin: %s\n", printable(text).c_str());
  return exit_code;
}

}  // namespace
}  // namespace forkjoin

int main(int argc, char** argv) {
  using namespace forkjoin;
  catch_interrupts();
  // Left to itself, malloc raises this limit, and each thread keeps the room of every large file
  // that it has read: 20 MB for each core in `grade`.
  mallopt(M_MMAP_THRESHOLD, 128 * 1024);
  // Whoever starts it by the link in a workspace may not have it on the PATH.
  if (argc > 0 && argv[0][0] == '.') {
    setenv("FORKJOIN_COMMAND", argv[0], 0);
  }
  try {
    const int code = CommandLine().run(argc, argv);
    require(std::fflush(stdout) == 0, "write the output");
    return code;
  } catch (const UsageError& error) {
    return fail(error, usage_exit_code);
  } catch (const std::exception& error) {
    return fail(error, exit_code(Verdict::grader_error));
  } catch (const Interrupted&) {
    show_activity("");
    die_of_interrupt();
  }
}
