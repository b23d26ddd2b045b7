#include "gpusim/ptx/launch.hpp"

#include <cstring>

#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/launches.hpp"
#include "gpusim/runtime/scheduler.hpp"

namespace gpusim::ptx {
namespace {

// A recursion of launches that goes deeper has no end, most likely.
constexpr int deepest_launch = 512;

void set_arguments(Code& code, const std::vector<char>& arguments) {
  std::ranges::copy(arguments, reinterpret_cast<char*>(code.arguments.data()));
  for (const auto& [constant, offset, type] : code.parameter_constants) {
    Bits value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(code.arguments.data()) + offset,
                type.bytes());
    code.constants[~constant].fill(type.elements == 1 ? type.extend(value) : value);
  }
}

// As cooperative groups expect it: its size, and then the counter of the grid's barrier.
Address new_workspace() {
  const Region& region = device().regions.define(8, Space::global, "the grid's barrier");
  const std::uint32_t size = 8;
  std::memcpy(as_pointer(region.start), &size, sizeof size);
  return region.start;
}

bool fits_at_once(const KernelCall& call) {
  const std::uint64_t threads = std::clamp<std::uint64_t>(volume_of(call.block), 1, 1024);
  const int each = blocks_per_multiprocessor(traits_of(*call.kernel), threads, call.shared_bytes);
  return std::cmp_less_equal(volume_of(call.grid), device().multiprocessors * each);
}

// A kernel's launches run after all its blocks, one after another.
cudaError_t launch_at_depth(const KernelCall& call, cudaStream_t stream, int depth) {
  if (call.kernel->syntax->has_clusters) {
    unsupported("thread block clusters");
  }
  if (depth > deepest_launch) {
    fatal({.fault = Fault::crash,
           .message = "kernels launch each other without end",
           .places = {place_of(call.site)},
           .advice = "Look for a recursion that never reaches its base case."});
  }
  if (call.is_cooperative && !fits_at_once(call)) {
    return fail(cudaErrorCooperativeLaunchTooLarge);
  }
  PtxGrid grid;
  grid.kernel = traits_of(*call.kernel);
  grid.launch = {
      .kernel = source_name(call.kernel->syntax->name), .grid = call.grid, .block = call.block};
  grid.shared_bytes = call.shared_bytes;
  grid.dynamic_shared = dynamic_shared_memory().start;
  grid.launched = call.site;
  grid.call = &call;
  const cudaError_t error = launch_grid(grid, stream);
  std::ranges::stable_partition(grid.children, [](const KernelCall& one) { return !one.is_tail; });
  for (const KernelCall& child : grid.children) {
    launch_at_depth(child, stream, depth + 1);
  }
  return error;
}

}  // namespace

void PtxGrid::run() {
  set_arguments(call->kernel->code(), call->arguments);
  workspace = call->is_cooperative ? new_workspace() : 0;
  gpusim::device().findings.place_of_running_code = Interpreter::place_of_running_code;
  launcher != nullptr ? launcher->run(*this) : run_grid(*this);
}

std::vector<char> pack_arguments(Function& kernel, void** arguments) {
  std::vector<char> bytes;
  for (const Slot& slot : kernel.code().parameters) {
    bytes.resize(slot.offset + slot.bytes);
    std::memcpy(bytes.data() + slot.offset, *arguments++, slot.bytes);
  }
  for (std::size_t offset = 0; offset + sizeof(Address) <= bytes.size();
       offset += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    reject_variable_as_pointer(word);
  }
  return bytes;
}

cudaError_t launch(const KernelCall& call, cudaStream_t stream) {
  return launch_at_depth(call, stream, 0);
}

}  // namespace gpusim::ptx
