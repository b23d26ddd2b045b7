// Shell completion: the command `completion`, and the answers to the scripts that it prints.
#include <fmt/format.h>

#include "cli/options/table.hpp"
#include "course/examples.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

using Offers = std::map<std::string, std::string>;  // Each word, and what it means.

// Where the words so far have led.
struct Position {
  const CLI::App* command = nullptr;
  const CLI::Option* awaited = nullptr;  // The option whose value comes next.
  std::size_t arguments = 0;
  bool after_dashes = false;
};

struct CompletionArguments {
  std::string shell;
};

int print_script(Context& context, const CompletionArguments& arguments) {
  const Strings shells = {"bash", "zsh", "fish"};
  if (std::ranges::count(shells, arguments.shell) == 0) {
    throw UsageError(fmt::format("there is no completion for '{}'; {}", arguments.shell,
                                 suggestion(arguments.shell, shells)));
  }
  fmt::print("{}", read_file(context.tools().source_folder / "grader/cli/completion" /
                             ("forkjoin." + arguments.shell)));
  return 0;
}

const CLI::Option* option_with_value(const CLI::App& command, const std::string& word) {
  const CLI::Option* option = command.get_option_no_throw(word);
  return option != nullptr && option->get_items_expected_max() > 0 ? option : nullptr;
}

Position follow(const CLI::App& root, const Strings& words) {
  Position position{.command = &root};
  for (const std::string& word : words) {
    if (std::exchange(position.awaited, nullptr) != nullptr) {
      continue;
    }
    const auto named = position.command->get_subcommands(
        [&](const CLI::App* command) { return command->get_name() == word; });
    if (word == "--") {
      position.after_dashes = true;
    } else if (word.starts_with('-') && !position.after_dashes) {
      position.awaited = option_with_value(*position.command, word);
    } else if (!named.empty() && position.arguments == 0) {
      position.command = named.front();
    } else {
      ++position.arguments;
    }
  }
  return position;
}

const CLI::Option* next_argument(const Position& position) {
  std::size_t given = position.arguments;
  for (const CLI::Option* option : position.command->get_options()) {
    if (option->get_positional() && (given-- == 0 || option->get_items_expected_max() > 1)) {
      return option;
    }
  }
  return nullptr;
}

// What follows a colon is CLI11's description of a range.
std::string type_of(const CLI::Option& option) {
  const std::string type(before(option.get_type_name(), ":"));
  return type == "TEXT" && option.get_name() == "id" ? "ID" : type;
}

Offers values_of(const std::string& type) {
  Offers offers;
  if (contains(type, "|")) {
    for (const std::string& choice : split(type, '|')) {
      offers[choice] = "";
    }
  } else if (type == "EXAMPLE") {
    for (const Example& example : load_examples(Context().course_of_examples())) {
      offers[example.id] = example.chapter;
    }
  } else if (type == "ID" || type == "NAME" || type == "CHAPTER") {
    Context context;
    for (const Exercise& exercise : context.exercises()) {
      if (type != "CHAPTER") {
        offers[exercise.id] = exercise.manifest.title;
      }
      if (type != "ID") {
        offers[exercise.chapter] = "";
      }
    }
  }
  return offers;
}

Offers options_of(const CLI::App& command) {
  Offers offers;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (!option->get_group().empty()) {  // Otherwise it is hidden.
        offers["--" + name] = option->get_description();
      }
    }
  }
  return offers;
}

Offers commands_of(const CLI::App& parent) {
  Offers offers;
  for (const CLI::App* command : parent.get_subcommands({})) {
    if (!command->get_group().empty()) {
      offers[command->get_name()] = command->get_description();
    }
  }
  return offers;
}

// `kept` is the part of the word that is complete already.
void print_offers(const Offers& offers, std::string_view start, std::string_view kept = "") {
  for (const auto& [word, meaning] : offers) {
    if (word.starts_with(start)) {
      fmt::print("{}{}{}{}\n", kept, word, meaning.empty() ? "" : "\t",
                 printable(before(meaning, "\n")));
    }
  }
}

void complete_value(const CLI::Option& option, std::string_view start) {
  const std::string type = type_of(option);
  const bool is_own_example = type == "EXAMPLE" && (contains(start, ".") || contains(start, "/"));
  if (type == "DIR") {
    fmt::print(":folders\n");
  } else if (type == "PATH" || type.starts_with("FILE") || is_own_example) {
    fmt::print(":files\n");
  } else {
    const std::size_t kept = option.get_delimiter() == ',' ? start.rfind(',') + 1 : 0;
    print_offers(values_of(type), start.substr(kept), start.substr(0, kept));
  }
}

}  // namespace

void define_completion(CommandTable& table) {
  const auto [command, arguments] =
      table.add(table.root, "completion", "Print the script for a shell's Tab key", print_script);
  command->add_option("shell", arguments.shell, "The shell that will read it")
      ->type_name("bash|zsh|fish")
      ->required();
  table.examples[command] = {
      {"completion bash >> ~/.bashrc", "Complete commands, options and exercises in new shells"},
      {"completion fish | source", "The same in fish, for this shell only"}};
}

void print_completions(const CLI::App& root, Strings words) {
  const std::string start = words.back();
  words.pop_back();
  const Position position = follow(root, words);
  const CLI::App& command = *position.command;
  if (position.awaited != nullptr) {
    complete_value(*position.awaited, start);
  } else if (start.starts_with('-') && !position.after_dashes) {
    if (!contains(start, "=")) {
      print_offers(options_of(command), start);
    } else if (const auto* option = option_with_value(command, std::string(before(start, "=")))) {
      complete_value(*option, after(start, "="));
    }
  } else if (const CLI::Option* argument = next_argument(position)) {
    complete_value(*argument, start);
  } else if (const Offers commands = commands_of(command); !commands.empty()) {
    print_offers(position.arguments == 0 ? commands : Offers(), start);
  } else if (!position.after_dashes) {
    print_offers(options_of(command), start);
  }
}

}  // namespace forkjoin
