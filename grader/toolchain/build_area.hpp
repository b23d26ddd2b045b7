// The scratch folders of one answer's build, and the confined tools that work in them.
#pragma once

#include "toolchain/compiler.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// A confined tool may run as another user, whatever the grader's umask.
void share(const fs::path& path, bool executable);

// Writes `folder/name`, with the folders on the way, so that such a tool can read it.
void write_shared(const fs::path& folder, const fs::path& name, std::string_view content);

// The same for all the files in `from`, and below it.
void copy_shared(const fs::path& from, const fs::path& folder, const fs::path& name);

class BuildArea {
 public:
  // `seconds` is the limit for each tool.
  BuildArea(const Machine& machine, const BuildSettings& settings, double seconds);

  // An empty folder of that name. A tool sees no other. Its `run` throws if the machine is at
  // fault.
  Workbench new_workbench(const std::string& name) const;

 private:
  Outcome run_tool(const Strings& arguments, const fs::path& folder, const Paths& readable) const;

  const Machine& machine_;
  const BuildSettings& settings_;
  double seconds_;
  TemporaryFolder scratch_;
  mutable PrecompiledHeaders headers_;
};

}  // namespace forkjoin
