#include "profile/gpu/gpu_call.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/encoding.hpp"

namespace forkjoin::gpu_profile {
namespace {

constexpr std::size_t longest_kernel_name = 60;

// The start of the name of a kernel of Thrust or CUB, and the algorithm that it is for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> library_kernels = {{
    {"DeviceReduceSingleTileKernel", "reduce, last step"},
    {"DeviceReduceByKeyKernel", "reduce_by_key"},
    {"DeviceReduce", "reduce"},
    {"DeviceScanInitKernel", "scan, set-up"},
    {"DeviceCompactInitKernel", "select, set-up"},
    {"DeviceScan", "scan"},
    {"DeviceSelect", "select"},
    {"DeviceRadixSortHistogramKernel", "radix sort, histogram"},
    {"DeviceRadixSortExclusiveSumKernel", "radix sort, scan"},
    {"DeviceRadixSort", "radix sort"},
    {"DeviceMergeSort", "merge sort"},
    {"static_kernel<", "for_each"},
    {"transform_kernel<", "transform"},
    {"_kernel_agent<", "algorithm"},
}};

// Of "void outer::inner<int>(float*)", it is "inner<int>".
std::string_view unqualified(std::string_view name) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char letter = name[i];
    if (letter == '(' && depth == 0 && i > start) {
      return name.substr(start, i - start);
    }
    depth += (letter == '<' || letter == '(' ? 1 : 0) - (letter == '>' || letter == ')' ? 1 : 0);
    start = depth == 0 && (letter == ':' || letter == ' ') ? i + 1 : start;
  }
  return name.substr(start);
}

std::string three_digits(double number) {
  return number >= 99.5 ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

}  // namespace

void Counters::add(const Counters& more, double times) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values.at(i) += times * more.values.at(i);
  }
}

double Counters::ratio(Counter first, Counter second) const {
  return (*this)[second] > 0 ? (*this)[first] / (*this)[second] : 0;
}

double Counters::bank_conflicts() const {
  return std::max(0.0,
                  (*this)[Counter::shared_wavefronts] - (*this)[Counter::least_shared_wavefronts]);
}

Counters Kernel::counters() const {
  Counters total;
  for (const KernelLine& line : lines) {
    total.add(line.counters, 1);
  }
  return total;
}

KernelLine& Kernel::line_at(const SourceLine& place) {
  const auto found = std::ranges::find(lines, place, &KernelLine::place);
  return found != lines.end() ? *found : lines.emplace_back(KernelLine{place});
}

std::string name_of(Activity activity) {
  constexpr std::array names = {"launch",
                                "wait for the GPU",
                                "creation of a stream",
                                "library call",
                                "other work in a stream",
                                "copy over PCIe",
                                "copy of pageable memory",
                                "migration of managed memory",
                                "loop on the host",
                                "copy or fill within the GPU",
                                "allocation"};
  return names.at(static_cast<std::size_t>(activity));
}

HostLine Call::total_of(std::initializer_list<Activity> activities) const {
  HostLine total;
  double most = -1;
  for (const HostLine& line : host_lines) {
    if (std::ranges::find(activities, line.activity) == activities.end()) {
      continue;
    }
    total.count += line.count;
    total.bytes += line.bytes;
    total.seconds += line.seconds;
    if (line.seconds > most && (line.place.line > 0 || total.place.line == 0)) {
      most = line.place.line > 0 ? line.seconds : -1;
      total.place = line.place;
      total.activity = line.activity;
    }
  }
  return total;
}

double Call::dram_bytes() const {
  double bytes = total_of({Activity::device_copy}).bytes;
  for (const Kernel& kernel : kernels) {
    bytes += kernel.dram_bytes;
  }
  return bytes;
}

Kernel kernel_named(std::string_view name) {
  const std::string_view own = unqualified(name);
  // A library's template arguments fill pages, and the simulator leaves them out.
  const bool is_long = own.ends_with("<...>") || own.size() > longest_kernel_name;
  for (const auto& [start, algorithm] : library_kernels) {
    if (own.starts_with(start) && (is_long || start.starts_with("Device"))) {
      return {.name = fmt::format("Thrust's {}", algorithm), .is_librarys = true};
    }
  }
  return {.name =
              printable_name((is_long ? before(own, "<") : own).substr(0, longest_kernel_name))};
}

std::string time_in_words(double seconds) {
  if (seconds >= 1) {
    return three_digits(seconds) + " s";
  }
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms"
                         : three_digits(seconds * 1e6) + " us";
}

std::string number_in_words(double number) {
  if (number >= 1e6) {
    return number >= 1e9 ? three_digits(number / 1e9) + " billion"
                         : three_digits(number / 1e6) + " million";
  }
  std::string digits = fmt::format("{:.0f}", number);
  return digits.size() > 3 ? digits.insert(digits.size() - 3, ",") : digits;
}

std::string bytes_in_words(double bytes) {
  if (bytes >= 1e6) {
    return bytes >= 1e9 ? three_digits(bytes / 1e9) + " GB" : three_digits(bytes / 1e6) + " MB";
  }
  return bytes >= 1e3 ? three_digits(bytes / 1e3) + " kB" : fmt::format("{:.0f} bytes", bytes);
}

}  // namespace forkjoin::gpu_profile
