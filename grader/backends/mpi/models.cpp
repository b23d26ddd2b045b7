#include "backends/mpi/models.hpp"

#include "backends/host/models.hpp"
#include "backends/host/openmp.hpp"
#include "backends/mpi/backend.hpp"
#include "backends/mpi/checked_header.hpp"

namespace forkjoin {

Model mpi_model(const Machine& machine, DeviceChoice device) {
  const Toolchain& tools = machine.tools();
  Model model = serial_model(machine, device);
  model.backend = std::make_shared<MpiBackend>();
  model.extra_seconds = 5;  // Starting the ranks, and their polling, count too.
  BuildSettings& build = model.build;
  build.harness_flags = {"-DOMPI_SKIP_MPICXX"};
  for (const fs::path& folder : tools.mpi_include_folders) {
    build.harness_flags = build.harness_flags + Strings{"-isystem", folder};
  }
  build.flags = build.flags + build.harness_flags;
  build.checked = checked_mpi_build();
  model.editor_flags = model.editor_flags + build.harness_flags;
  build.libraries.push_back(tools.harness_mpi);
  build.checking_libraries = {tools.harness_mpi_calls};
  // The ranks tell each other addresses in the code. MPI's own yields must reach the harness.
  build.link_flags = Strings{"-no-pie", "-Wl,--export-dynamic-symbol=sched_yield"} +
                     library_flags(tools.mpi_libraries);
  if (!tools.libdw.empty()) {
    build.link_flags = build.link_flags + library_flags({tools.libdw});
  }
  build.race_link_flags = build.link_flags;
  // The layer starts the ranks of a program that never calls MPI too.
  build.program_link_flags = {"-Wl,--undefined=MPI_Init"};
  model.unavailable[Check::speed] = "MPI is counted and not timed: see `scale`";
  if (tools.mpirun.empty()) {
    model.turn_off_every_check(no_mpi);
  }
  return model;
}

Model hybrid_model(const Machine& machine, DeviceChoice device) {
  Model model = mpi_model(machine, device);
  add_openmp(model, machine.tools());
  return model;
}

}  // namespace forkjoin
