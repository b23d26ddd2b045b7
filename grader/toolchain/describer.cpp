#include "toolchain/describer.hpp"

#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {

fs::path link_describer(const Machine& machine, const fs::path& object) {
  const Toolchain& tools = machine.tools();
  const Paths parts = {tools.harness_test, tools.harness_host_device, tools.harness_core};
  build_parts(tools, parts);
  Strings libraries;
  std::string stamps;
  for (const fs::path& library : parts) {
    libraries.push_back(library);
    stamps += stamp_of(library);
  }
  // The name of a cached object stands for all that went into it.
  fs::path describer = fs::path(object) += "." + digest(stamps);
  const Descriptor lock = lock_file(fs::path(object) += ".lock", throw_if_interrupted);
  if (fs::exists(describer)) {
    return describer;
  }
  const fs::path draft = fs::path(describer) += ".new";
  const TemporaryFolder folder;
  // The tests may work out what is expected with OpenMP.
  Command link =
      machine.tool(Strings{tools.compiler, "-o", draft, "-Wl,--start-group", object} + libraries +
                       test_link_flags(tools, {.link_flags = {"-fopenmp"}}, Variant::optimised) +
                       Strings{"-Wl,--end-group"},
                   folder.path());
  link.isolation = Isolation();
  if (const Outcome outcome = run(link); !outcome.succeeded()) {
    throw std::runtime_error("the tests of a whole program must link by themselves:\n" +
                             outcome.errors.substr(0, 2000));
  }
  fs::rename(draft, describer);
  return describer;
}

}  // namespace forkjoin
