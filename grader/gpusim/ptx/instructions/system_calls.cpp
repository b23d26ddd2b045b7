// The functions that the device's own runtime supplies: printf, assert, the heap, and launches.
#include <cstdio>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/memory.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/graphs.hpp"

namespace gpusim::ptx {
namespace {

// One lane's call.
struct SystemCall {
  Interpreter& machine;
  Module& module;
  unsigned lane;
  const std::vector<Slot>& slots;

  const char* bytes_of(std::size_t index) const {
    return as_pointer(machine.local_address(lane, slots.at(index).offset));
  }
  Bits argument(std::size_t index) const {
    return read_bytes(address_of(bytes_of(index)), slots.at(index).bytes);
  }
  dim3 size_argument(std::size_t index) const {
    return *reinterpret_cast<const uint3*>(bytes_of(index));
  }

  void write(Address address, Bits value, std::size_t bytes) const {
    MemoryAccess access(machine, StateSpace::generic,
                        {.use = Use::write, .bytes = bytes, .is_counted = false}, 1U << lane);
    access.set_address(lane, address);
    access.check();
    write_bytes(address, bytes, value);
  }

  std::string text_at(Address address) const {
    const Region* region = device().regions.find(address);
    std::string text;
    for (; machine.owns_local(lane, address, 1) || (region != nullptr && region->holds(address, 1));
         ++address) {
      if (*as_pointer(address) == 0) {
        return text;
      }
      text += *as_pointer(address);
    }
    if (address == 0) {
      return "(null)";
    }
    report_bad_address(address, 1, Interpreter::place_of_running_code());
  }
};

// The values stand one after another, each aligned to its size.
class FormatArguments {
 public:
  explicit FormatArguments(const SystemCall& call) : call_(call), next_(call.argument(1)) {}

  Bits take(std::size_t bytes) {
    const Address address = (next_ + bytes - 1) / bytes * bytes;
    next_ = address + bytes;
    ++count_;
    return call_.machine.owns_local(call_.lane, address, bytes) ? read_bytes(address, bytes) : 0;
  }
  unsigned count() const { return count_; }

 private:
  const SystemCall& call_;
  Address next_;
  unsigned count_ = 0;
};

// `conversion` runs from the % to its letter.
void print_conversion(const SystemCall& call, std::string conversion, FormatArguments& arguments) {
  for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;) {
    conversion.replace(star, 1, std::to_string(static_cast<int>(arguments.take(4))));
  }
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(conversion.back()) != std::string_view::npos;
  };
  const bool is_long = conversion.find_first_of("ljzt") != std::string::npos;
  if (is_one_of("diouxXc") && !is_long) {
    std::printf(conversion.c_str(), static_cast<int>(arguments.take(4)));
  } else if (is_one_of("diouxXp")) {
    std::printf(conversion.c_str(), arguments.take(8));
  } else if (is_one_of("fFeEgGaA") && conversion.find('L') == std::string::npos) {
    std::printf(conversion.c_str(), std::bit_cast<double>(arguments.take(8)));
  } else if (is_one_of("s") && !is_long) {
    std::printf(conversion.c_str(), call.text_at(arguments.take(8)).c_str());
  } else {
    std::fputs(conversion == "%%" ? "%" : conversion.c_str(), stdout);
  }
}

Bits print(const SystemCall& call) {
  const std::string format = call.text_at(call.argument(0));
  FormatArguments arguments(call);
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end = format[at] == '%'
                                ? format.find_first_not_of("-+ #0123456789.*hljztL", at + 1)
                                : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(format[at]);
    } else {
      print_conversion(call, format.substr(at, end + 1 - at), arguments);
      at = end;
    }
  }
  return arguments.count();
}

Bits allocate(const SystemCall& call, std::size_t bytes) {
  const Region* region = device().regions.allocate(bytes, 0, Space::global, call.machine.site());
  return region == nullptr ? 0 : region->start;
}

Bits free_memory(const SystemCall& call) {
  free_in_kernel(call.machine.warp(), call.argument(0), call.machine.site());
  return cudaSuccess;
}

Bits begin_launch(const SystemCall& call) {
  Function* kernel = call.module.function_at(call.argument(0));
  if (kernel == nullptr || !kernel->syntax->is_kernel) {
    call.machine.fail({.fault = Fault::crash, .message = "a kernel launches what is not a kernel"},
                      call.lane);
  }
  const std::vector<Slot>& parameters = kernel->code().parameters;
  const std::size_t bytes =
      parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
  const Region& buffer = device().regions.define(bytes, Space::global, "the arguments of a launch");
  call.machine.grid().being_launched[buffer.start] = {.kernel = kernel,
                                                      .grid = call.size_argument(1),
                                                      .block = call.size_argument(2),
                                                      .shared_bytes = call.argument(3),
                                                      .arguments = std::vector<char>(bytes),
                                                      .site = call.machine.site()};
  return buffer.start;
}

Bits finish_launch(const SystemCall& call) {
  constexpr Bits tail_launch_stream = 3;
  PtxGrid& grid = call.machine.grid();
  auto entry = grid.being_launched.extract(call.argument(0));
  if (entry.empty()) {
    return cudaErrorInvalidValue;
  }
  KernelCall& child = grid.children.emplace_back(std::move(entry.mapped()));
  std::copy_n(as_pointer(entry.key()), child.arguments.size(), child.arguments.begin());
  child.is_tail = call.argument(1) == tail_launch_stream;
  return cudaSuccess;
}

// A kernel's launches run one after another, so its streams and events need no state.
Bits create_handle(const SystemCall& call) {
  call.write(call.argument(0), 16, sizeof(Address));
  return cudaSuccess;
}

Bits set_graph_condition(const SystemCall& call) {
  GraphCondition* condition = condition_named(call.argument(0));
  if (condition == nullptr) {
    call.machine.fail({.message = "cudaGraphSetConditional gets a handle that does not exist"},
                      call.lane);
  }
  condition->value = static_cast<unsigned>(call.argument(1));
  return 0;
}

Bits succeed(const SystemCall& /*call*/) {
  return cudaSuccess;
}

Bits describe_error(const SystemCall& /*call*/) {
  static const Address text = [] {
    const Address start = device().regions.define(16, Space::global, "a message").start;
    std::ranges::copy(std::string_view("no error"), as_pointer(start));
    return start;
  }();
  return text;
}

using SystemFunction = Bits (*)(const SystemCall&);

SystemFunction system_function(std::string_view name) {
  static const std::map<std::string_view, SystemFunction> table = {
      {"vprintf", print},
      {"malloc", [](const SystemCall& call) { return allocate(call, call.argument(0)); }},
      {"__cuda_syscall_aligned_malloc",
       [](const SystemCall& call) { return allocate(call, call.argument(0)); }},
      {"free", free_memory},
      {"__assertfail",
       [](const SystemCall& call) -> Bits {
         call.machine.fail(failed_assertion(call.text_at(call.argument(0))), call.lane);
       }},
      {"cudaGraphSetConditional", set_graph_condition},
      {"__cudaCDP2GetParameterBufferV2", begin_launch},
      {"__cudaCDP2LaunchDeviceV2", finish_launch},
      {"__cudaCDP2Malloc",
       [](const SystemCall& call) -> Bits {
         const Address memory = allocate(call, call.argument(1));
         call.write(call.argument(0), memory, sizeof memory);
         return memory != 0 ? cudaSuccess : cudaErrorMemoryAllocation;
       }},
      {"__cudaCDP2Free", free_memory},
      {"__cudaCDP2GetDevice",
       [](const SystemCall& call) -> Bits {
         call.write(call.argument(0), call.machine.grid().device, sizeof(int));
         return cudaSuccess;
       }},
      {"__cudaCDP2StreamCreateWithFlags", create_handle},
      {"__cudaCDP2EventCreateWithFlags", create_handle},
      {"__cudaCDP2StreamDestroy", succeed},
      {"__cudaCDP2StreamWaitEvent", succeed},
      {"__cudaCDP2EventRecord", succeed},
      {"__cudaCDP2EventDestroy", succeed},
      {"__cudaCDP2GetLastError", succeed},
      {"__cudaCDP2PeekAtLastError", succeed},
      {"__cudaCDP2GetErrorString", describe_error},
      {"__cudaCDP2GetErrorName", describe_error}};
  return table.contains(name) ? table.at(name) : nullptr;
}

}  // namespace

Action system_call(Decoder& decoder, std::string_view name, const std::vector<Slot>& arguments,
                   const std::vector<Slot>& results) {
  const SystemFunction function = system_function(name);
  if (function == nullptr) {
    return nullptr;
  }
  return [=, &module = decoder.module()](Interpreter& machine, const Instruction& /*instruction*/,
                                         Mask lanes) {
    for (const unsigned lane : LanesIn(lanes)) {
      const Bits result = function({machine, module, lane, arguments});
      if (!results.empty()) {
        write_bytes(machine.local_address(lane, results[0].offset), results[0].bytes, result);
      }
    }
    ++machine.grid().progress;
  };
}

}  // namespace gpusim::ptx
