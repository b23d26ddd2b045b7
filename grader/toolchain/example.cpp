#include "toolchain/example.hpp"

#include "course/course.hpp"
#include "sandbox/process.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/model.hpp"

namespace forkjoin {

namespace {

struct Recipe {
  Strings compile;
  Strings libraries;
};

Recipe for_processor(const Toolchain& tools, const fs::path& source) {
  Recipe recipe{.compile = Strings{tools.compiler, "-fopenmp", "-pthread"} + tools.example_flags};
  if (uses_thrust(source)) {
    if (tools.thrust.empty()) {
      throw std::runtime_error(no_thrust);
    }
    recipe.compile = recipe.compile + thrust_on_host_flags(tools);
  }
  if (tools.tbb_version.empty()) {
    recipe.compile.emplace_back("-D_GLIBCXX_USE_TBB_PAR_BACKEND=0");
  } else if (contains(read_file(source), "#include <execution>")) {
    recipe.compile = recipe.compile + Strings{"-idirafter", tools.tbb_headers};
    recipe.libraries = library_flags({tools.tbb_library});
  }
  return recipe;
}

Recipe for_gpu(const Machine& machine, const fs::path& source) {
  const Toolchain& tools = machine.tools();
  const std::string library_folder = tools.cuda_runtime.parent_path();
  Recipe recipe{.compile = resolve_model("cuda", machine, DeviceChoice::gpu).compiler,
                .libraries = {"-L" + library_folder, "-Wl,-rpath," + library_folder}};
  for (const std::string& flag : Strings{"-fopenmp", "-pthread"} + tools.example_flags) {
    recipe.compile.push_back("-Xcompiler=" + flag);
  }
  for (const std::string& library : cuda_libraries_of(source)) {
    recipe.libraries.push_back("-l" + library);
  }
  recipe.libraries = recipe.libraries + Strings{tools.cuda_runtime, "-ldl", "-lrt"};
  return recipe;
}

}  // namespace

Strings cuda_libraries_of(const fs::path& source) {
  Strings libraries = cuda_library_names();
  const std::string text = read_file(source);
  std::erase_if(libraries,
                [&](const std::string& name) { return !contains(text, "#include <" + name); });
  return libraries;
}

void build_example(const Machine& machine, const fs::path& source, const Paths& header_folders,
                   bool on_gpu, const fs::path& program) {
  const Toolchain& tools = machine.tools();
  auto [compile, libraries] = on_gpu ? for_gpu(machine, source) : for_processor(tools, source);
  compile.emplace_back("-std=c++20");
  for (const fs::path& folder : header_folders) {
    compile.push_back("-I" + folder.string());
  }
  if (uses_mpi(source)) {
    compile.emplace_back("-DOMPI_SKIP_MPICXX");
    for (const fs::path& folder : tools.mpi_include_folders) {
      compile = compile + Strings{"-isystem", folder};
    }
    libraries = library_flags(tools.mpi_libraries) + libraries;
  }
  for (const fs::path& folder : tools.include_folders) {
    compile = compile + Strings{"-isystem", folder};
  }
  libraries = libraries + library_flags(tools.benchmark_libraries);

  const fs::path object = cached_object(machine, compile, source, "the example");
  const TemporaryFolder folder;
  Command link = machine.tool(
      Strings{tools.compiler, "-fopenmp", "-pthread", object, "-o", "program"} + libraries,
      folder.path());
  link.isolation = Isolation();
  if (const Outcome outcome = run(link); !outcome.succeeded()) {
    throw std::runtime_error(display_path(source) + " does not link:\n" + outcome.errors);
  }
  // Another run may be using the program, so it is replaced in one step.
  write_program(program, read_file(folder.path() / "program"));
}

}  // namespace forkjoin
