// Finds the allocations that the program can no longer free. One that a global or static variable
// leads to, directly or through other memory, is kept on purpose and is no leak.
#include <link.h>

#include <unordered_set>

#include "gpusim/runtime/device.hpp"

extern "C" {
int __sanitizer_get_ownership(const volatile void* memory);
std::size_t __sanitizer_get_allocated_size(const volatile void* memory);
}

namespace gpusim {
namespace {

class Search {
 public:
  Search() {
    // The simulator's own records do not count.
    seen_.insert(address_of(&device()));
    dl_iterate_phdr(add_variables, this);
    while (!unread_.empty()) {
      const auto [start, end] = unread_.back();
      unread_.pop_back();
      for (Address at = (start + 7) / 8 * 8; at + sizeof(Address) <= end; at += sizeof(Address)) {
        follow(*reinterpret_cast<const Address*>(as_pointer(at)));
      }
    }
  }

  bool has_reached(const Region& region) const { return seen_.contains(region.start); }

 private:
  static int add_variables(dl_phdr_info* program, std::size_t /*size*/, void* search) {
    for (int i = 0; i < program->dlpi_phnum; ++i) {
      const ElfW(Phdr)& segment = program->dlpi_phdr[i];
      const bool is_per_thread = segment.p_type == PT_TLS && program->dlpi_tls_data != nullptr;
      if (is_per_thread || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)) {
        const Address start = is_per_thread ? address_of(program->dlpi_tls_data)
                                            : program->dlpi_addr + segment.p_vaddr;
        static_cast<Search*>(search)->unread_.emplace_back(start, start + segment.p_memsz);
      }
    }
    return 1;  // The libraries come after the program itself.
  }

  void follow(Address address) {
    const Regions& regions = device().regions;
    if (regions.is_in_arena(address)) {
      const Region* region = regions.find(address);
      if (region != nullptr && region->freed == nullptr && seen_.insert(region->start).second) {
        unread_.emplace_back(region->start, region->start + region->bytes);
      }
    } else if (address % 8 == 0 && address != 0 &&
               __sanitizer_get_ownership(as_pointer(address)) != 0 &&
               seen_.insert(address).second) {
      unread_.emplace_back(address, address + __sanitizer_get_allocated_size(as_pointer(address)));
    }
  }

  std::vector<std::pair<Address, Address>> unread_;
  std::unordered_set<Address> seen_;
};

bool is_unfreed(const Region& region) {
  return region.is_allocation && region.freed == nullptr;
}

Finding leak_of(const Region& region) {
  const std::string on_device = region.is_cuda_array ? "cudaFreeArray" : "cudaFree";
  return {.fault = Fault::memory,
          .message = describe(region) + " is never freed",
          .places = {place_with(region.allocated, "allocated here")},
          .advice = region.space == Space::pinned ? "Free it with cudaFreeHost."
                                                  : "Free it with " + on_device + "."};
}

}  // namespace

void report_leaks() {
  const Call guard;
  std::unique_ptr<Search> search;
  for (const auto& [start, region] : device().regions.all()) {
    if (is_unfreed(*region) && !search) {
      search = std::make_unique<Search>();
    }
    if (is_unfreed(*region) && !search->has_reached(*region)) {
      device().findings.add(region->allocated, nullptr, {leak_of(*region)});
    }
  }
}

std::vector<Finding> unfreed_allocations() {
  const Call guard;
  std::vector<Finding> leaks;
  for (const auto& [start, region] : device().regions.all()) {
    if (is_unfreed(*region)) {
      leaks.push_back(leak_of(*region));
    }
  }
  return leaks;
}

}  // namespace gpusim
