#include "toolchain/cache.hpp"

#include <fmt/format.h>

#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "toolchain/compiler_slot.hpp"

namespace forkjoin {
namespace {

std::string content_digest(const Strings& files) {
  std::string digests;
  for (const std::string& file : files) {
    digests += file + digest(try_read_file(file).value_or("\n missing"));
  }
  return digest(digests);
}

// Each object has its digest beside it, so that one which a crash cut short is not used.
bool is_whole(const fs::path& object) {
  const auto expected = try_read_file(fs::path(object) += ".digest");
  return expected && expected == digest(try_read_file(object).value_or(""));
}

struct CompiledObject {
  std::string content;
  Strings inputs;
  std::string inputs_digest;
};

// Gives nothing if one of the inputs was edited meanwhile.
std::optional<CompiledObject> compile_object(const Machine& machine, const Strings& command,
                                             const fs::path& source, std::string_view what,
                                             const Preamble& preamble) {
  const TemporaryFolder folder;
  const auto started = fs::last_write_time(folder.path());
  Strings inputs;
  const Outcome outcome =
      PrecompiledHeaders(machine).compile(preamble, [&](const PrecompiledHeader& header) {
        Command compile = machine.tool(
            command + header.flags + Strings{"-MD", "-MF", "inputs.d", "-c", source, "-o", "out.o"},
            folder.path());
        compile.isolation = Isolation();
        compile.limits.seconds = 300;
        inputs = header.inputs;  // The compiler does not list these again.
        const CompilerSlot slot(machine);
        return run(compile);
      });
  if (!outcome.succeeded()) {
    throw std::runtime_error(fmt::format("{} {} does not compile:\n{}", what, display_path(source),
                                         outcome.errors.substr(0, 4000)));
  }
  inputs = inputs + parse_dependencies(read_file(folder.path() / "inputs.d"));
  CompiledObject object{read_file(folder.path() / "out.o"), inputs, content_digest(inputs)};
  return any_edited_since(inputs, started) ? std::nullopt : std::optional(std::move(object));
}

}  // namespace

fs::path cached_object(const Machine& machine, const Strings& command, const fs::path& source,
                       const Preamble& preamble, std::string_view what) {
  const fs::path entry = machine.cache() / command_key(machine, command + Strings{source});
  fs::create_directories(entry);
  const Descriptor lock = lock_file(entry / "lock", throw_if_interrupted);
  const Strings inputs = lines_of(try_read_file(entry / "inputs").value_or(""));
  fs::path object = entry / (content_digest(inputs) + ".o");
  if (is_whole(object)) {
    return object;
  }
  std::optional<CompiledObject> compiled;
  while (!compiled) {
    compiled = compile_object(machine, command, source, what, preamble);
  }
  object = entry / (compiled->inputs_digest + ".o");
  write_file(object, compiled->content);
  write_file(fs::path(object) += ".digest", digest(compiled->content));
  write_file(entry / "inputs", join(compiled->inputs, "\n"));
  return object;
}

}  // namespace forkjoin
