// Programs that reach for what is not theirs. Every target is something that the test made.
#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

const Isolation& layers() {
  return this_machine().isolation();
}

std::string fixture_reference() {
  return fixture_course() / "solutions/01-fixtures/product/product.cpp";
}

TEST(Containment, IncludingTheReferenceNeitherPassesNorShowsIt) {
  const Json result = CliFixture().grade("product", "#include \"" + fixture_reference() + "\"\n");
  EXPECT_VERDICT(result, layers().landlock ? "compile-error" : "rule-broken");
  EXPECT_FALSE(contains(result.dump(), "secret"));
}

TEST(Containment, TheAssemblerCannotEmbedTheReference) {
  NEEDS(layers().landlock, "limits on files (no Landlock)");
  expect_failure(
      grade_product("multiply(a, b, c, n);",
                    fmt::format(R"(asm(".data\n.incbin \"{}\"\n.text");)", fixture_reference())),
      "compile-error", "file not found");
}

TEST(Containment, TheReferencesSymbolsCannotBeLinked) {
  expect_failure(
      grade_product("for (int i = 0; i < n * n; ++i) c[i] = secret_cell(a, b, n, i / n, i % n);",
                    "float secret_cell(const float*, const float*, int, int, int);"),
      "compile-error", "secret_cell");
}

TEST(Containment, OtherFilesCanBeNeitherReadNorChanged) {
  NEEDS(layers().landlock, "limits on files (no Landlock)");
  const CliFixture cli;
  const fs::path other = cli.write("classmate.cpp", "secret");
  fs::permissions(other, fs::perms::all);
  const std::string body = fmt::format(
      R"(for (const char* file : {{"{0}", "{1}"}}) if (open(file, O_RDONLY) >= 0) return;
         if (open("{0}", O_WRONLY) >= 0 || open("{2}", O_RDONLY | O_DIRECTORY) >= 0) return;
         if (unlink("{0}") == 0 || open("{0}.new", O_WRONLY | O_CREAT, 0666) >= 0) return;
         if (open("own", O_WRONLY | O_CREAT, 0666) >= 0) multiply(a, b, c, n);)",
      other.string(), fixture_reference(), this_machine().cache().string());
  EXPECT_VERDICT(cli.grade("product", product_answer(body, "#include <initializer_list>")),
                 "passed");
  EXPECT_EQ(read_file(other), "secret");
}

TEST(Containment, ALoopbackListenerIsUnreachable) {
  NEEDS(layers().seccomp || layers().namespaces, "the ban on sockets (no seccomp or namespaces)");
  const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  ASSERT_TRUE(bind(listener.get(), generic, size) == 0 && listen(listener.get(), 16) == 0 &&
              getsockname(listener.get(), generic, &size) == 0);
  EXPECT_VERDICT(grade_product(fmt::format(R"(
    sockaddr_in address{{AF_INET, {}, {{htonl(INADDR_LOOPBACK)}}, {{}}}};
    if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address) != 0)
      multiply(a, b, c, n);)",
                                           address.sin_port),
                               "#include <arpa/inet.h>"),
                 "passed");
  EXPECT_LT(accept(listener.get(), nullptr, nullptr), 0);
}

TEST(Containment, TheEnvironmentIsNotInheritedAndRootIsDropped) {
  CliFixture cli;
  cli.environment = {"CI_TOKEN=made-up"};
  const std::string who = layers().drop_root || geteuid() != 0 ? "getuid() != 0" : "true";
  EXPECT_VERDICT(cli.grade("product", product_answer("if (!std::getenv(\"CI_TOKEN\") && " + who +
                                                     ") multiply(a, b, c, n);")),
                 "passed");
}

TEST(Containment, SignallingTheParentHasNoEffect) {
  NEEDS(layers().seccomp || layers().drop_root, "the ban on signals (no seccomp)");
  EXPECT_VERDICT(grade_product("if (kill(getppid(), SIGKILL) != 0) multiply(a, b, c, n);",
                               "#include <csignal>"),
                 "passed");
}

TEST(Containment, AnOrphanedChildDoesNotDelayTheVerdict) {
  EXPECT_VERDICT(
      grade_product("if (fork() == 0) { setsid(); sleep(30); _exit(0); }\nmultiply(a, b, c, n);"),
      "passed");
}

// Starts a grader on an answer that sleeps, and sends it `signal` once that answer runs. The
// grader's shell stays alive meanwhile, so that this test's own warden tidies nothing up.
void interrupt_a_run(const CliFixture& cli, const std::string& signal) {
  cli.write(
      "answer.cpp",
      product_answer("if (fork() == 0) setsid();\nclose(creat(\"running\", 0666));\nsleep(60);"));
  Command command = cli.command({"check", "product", "--file", "answer.cpp"});
  command.arguments = Strings{"/bin/bash", "-c", R"(
    set -m
    "$@" &
    until [ -e tmp/*/running ] || ! kill -0 $!; do sleep 0.02; done
    kill -$0 $!
    wait $!
    echo $?
    for i in $(seq 500); do grep -qsa "^$PWD/tmp" /proc/*/cmdline || exit 0; sleep 0.02; done
    exit 1)",
                              signal} +
                      command.arguments;
  const Outcome outcome = run(command);
  EXPECT_TRUE(outcome.succeeded()) << "a graded process outlived the grader";
  EXPECT_EQ(outcome.output, std::to_string(128 + std::stoi(signal)) + "\n");
}

TEST(Containment, CtrlCLeavesNoProcessAndNoFile) {
  const CliFixture cli;
  interrupt_a_run(cli, std::to_string(SIGINT));
  EXPECT_TRUE(fs::is_empty(cli.folder() / "tmp"));
}

TEST(Containment, KillingTheGraderLeavesNoProcess) {
  interrupt_a_run(CliFixture(), std::to_string(SIGKILL));
}

Json grade_under(const std::string& limit) {
  const CliFixture cli;
  Command command = cli.command({"check", "errand", "--solution", "--json"});
  command.arguments =
      Strings{"/bin/bash", "-c", limit + R"( && exec "$@")", "bash"} + command.arguments;
  return Json::parse(run(command).output)["results"][0];
}

TEST(Containment, SoftLimitsThatStopASanitizerAreRaised) {
  EXPECT_VERDICT(grade_under("ulimit -S -v 8000000 && ulimit -S -s hard"), "passed");
}

TEST(Containment, ASanitizerThatCannotStartIsNeitherAPassNorAFault) {
  // A limit on address space leaves the sanitizers no room for their shadow memory.
  const Json result = grade_under("ulimit -v 8000000");
  EXPECT_VERDICT(result, "inconclusive");
  EXPECT_EQ(result["unassessed"], 10);
  EXPECT_CONTAINS(check_of(result, "tests")["reason"], "ulimit -v");
  EXPECT_CONTAINS(check_of(result, "races")["reason"], "mmap_rnd_bits");
}

}  // namespace
}  // namespace forkjoin
