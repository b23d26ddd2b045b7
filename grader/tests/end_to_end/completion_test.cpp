// Shell completion, and the examples in --help.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

// For the last of `words`, without their meanings.
Strings offers_for(const CliFixture& cli, const Strings& words) {
  const Outcome outcome = cli.forkjoin(Strings{"__complete"} + words);
  EXPECT_EQ(outcome.code, 0) << outcome.errors;
  Strings offers;
  for (const std::string& line : lines_of(outcome.output)) {
    offers.emplace_back(before(line, "\t"));
  }
  return offers;
}

TEST(Completion, OffersCommandsOptionsAndValues) {
  const CliFixture cli;
  for (const auto& [typed, offered] : {std::pair("che", "check"),
                                       {"--v", "--version"},
                                       {"check ", "01-fixtures chorus errand product"},
                                       {"check product --json e", "errand"},
                                       {"check --seed 1 p", "product"},
                                       {"check --seed ", ""},
                                       {"check --no", "--no-timing"},
                                       {"check --device ", "auto gpu sim"},
                                       {"check --device=g", "gpu"},
                                       {"check --unknown=", ""},
                                       {"check --file ", ":files"},
                                       {"grade x --exercises errand,p", "errand,product"},
                                       {"scale ", "chorus errand product"},
                                       {"scale chorus p", ""},
                                       {"init ", ":folders"},
                                       {"run lane", "lanes"},
                                       {"run ./", ":files"},
                                       {"simulate a.cu -- --j", ""},
                                       {"author ver", "verify"},
                                       {"author new p", ""},
                                       {"author new x --chapter ", "01-fixtures"},
                                       {"author new x --model op", "openmp"},
                                       {"nonsense ", ""}}) {
    EXPECT_EQ(join(offers_for(cli, split(typed, ' ')), " "), offered) << typed;
  }
}

TEST(Completion, BashScriptReturnsTheCompletions) {
  const CliFixture cli;
  cli.write("script", cli.forkjoin({"completion", "bash"}).output);
  const auto press_tab = [&](const Strings& words) {
    Command command = cli.command(words);
    command.arguments = Strings{"/bin/bash", "-c",
                                "source ./script; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); "
                                "_forkjoin; echo \"${COMPREPLY[*]}\"",
                                "bash"} +
                        command.arguments;
    return run(command).output;
  };
  EXPECT_EQ(press_tab({"scale", ""}), "chorus errand product\n");
  EXPECT_EQ(press_tab({"check", "--device", "="}), "auto gpu sim\n");
  EXPECT_EQ(press_tab({"check", "--device", "=", "sim", "pr"}), "product\n");
  EXPECT_CONTAINS(cli.forkjoin({"completion", "bsh"}).errors, "'bash'");
}

TEST(Help, EveryCommandHasExamplesAndTheirOptionsExist) {
  const CliFixture cli;
  std::vector<Strings> commands = {{}};
  for (const Strings& parent : {Strings(), Strings{"author"}}) {
    for (const std::string& name : offers_for(cli, parent + Strings{""})) {
      commands.push_back(parent + Strings{name});
    }
  }
  int options = 0;
  for (const Strings& command : commands) {
    const std::string help = cli.forkjoin(command + Strings{"--help"}).output;
    EXPECT_CONTAINS(help, "\nExamples:\n  forkjoin ");
    for (const std::string& line : lines_of(after(help, "\nExamples:\n"))) {
      if (!line.starts_with("  forkjoin ") || line.starts_with("  forkjoin run ")) {
        continue;  // An example's options are its own.
      }
      Strings words;
      for (const std::string& word : words_of(before(after(line, "forkjoin "), " -- "))) {
        words.push_back(word);
        if (word.starts_with("--")) {
          EXPECT_EQ(std::ranges::count(offers_for(cli, words), word), 1) << line;
          ++options;
        }
      }
    }
  }
  EXPECT_GT(options, 10);
}

}  // namespace
}  // namespace forkjoin
