// The memory that a kernel may use: allocations, and variables that live on the device.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "gpusim/include/gpusim/kinds.hpp"
#include "gpusim/runtime/limits.hpp"
#include "gpusim/runtime/pool.hpp"
#include "gpusim/runtime/shadow.hpp"
#include "gpusim/runtime/sites.hpp"

namespace gpusim {

// Fills memory that nobody has written. As a float or a double it is not a number.
constexpr std::uint32_t poison = 0x7FF4DEAD;

inline char* as_pointer(Address address) {
  return reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

// Zeroed pages that take no memory until they are touched.
Address reserve_addresses(std::size_t bytes);

struct Region {
  Address start = 0;
  std::size_t bytes = 0;
  Space space = Space::global;
  std::string name;  // Of a variable.
  bool is_allocation = false;
  bool host_has_address = false;  // Of a variable, from cudaGetSymbolAddress.
  bool is_reserved = false;       // The shared memory that CUDA keeps for itself.
  bool is_cuda_array = false;
  int device = 0;
  Pool* pool = nullptr;  // Of stream-ordered memory.
  // If the region is only the host's name for a variable: gives the variable on a device.
  std::function<Region&(int device)> on_device;
  const Site* allocated = nullptr;
  const Site* freed = nullptr;
  Shadow shadow;  // Each block has its own for shared memory.

  bool holds(Address address, std::size_t length) const {
    return address - start < bytes && length <= bytes - (address - start) && freed == nullptr;
  }
  bool is_open_to_host() const { return space == Space::managed || space == Space::pinned; }
  bool starts_uninitialised() const { return is_allocation || space == Space::shared; }
  bool is_dynamic_shared() const { return space == Space::shared && name.empty(); }
  std::size_t shadow_offset(Address address) const { return address - (start / 4 * 4); }
  void fill_with_poison() const;
};

// Allocations lie far apart and their addresses are never used again, so a bad address tells its
// own story.
class Regions {
 public:
  Regions();

  // Null if the device's memory is used up.
  Region* allocate(std::size_t bytes, std::size_t offset, Space space, const Site* site);
  void release(Region& region, const Site* site);
  void restore(Region& region);  // A released one of a pool, as unwritten memory.

  // A variable of a PTX module, zeroed. The address of a shared one is within 32 bits of
  // shared_window().
  Region& define(std::size_t bytes, Space space, const std::string& name);
  Address shared_window() const { return arena_; }

  // Memory that is the program's own. It is added only once.
  Region& adopt(Address start, std::size_t bytes, Space space, const char* name);
  void forget(Address start);

  // The region that `address` lies in, even if it has been freed.
  Region* find(Address address) const;

  // The region from which `address` has most likely strayed.
  Region* nearest(Address address) const;

  bool is_in_arena(Address address) const { return address - arena_ < arena_bytes; }

  // If not, the host may use the address and the simulator need not look closer.
  bool may_be_on_device(Address address) const {
    return is_in_arena(address) || (address >= lowest_variable_ && address < variables_end_);
  }

  std::size_t bytes_in_use(int device) const { return bytes_in_use_.at(device); }
  const std::map<Address, std::unique_ptr<Region>>& all() const { return regions_; }

 private:
  static constexpr std::size_t arena_bytes = std::size_t{1} << 40;

  Region& add(Region region);

  Address arena_;
  Address unused_;
  Address unused_shared_;
  Address lowest_variable_ = ~Address{0};
  Address variables_end_ = 0;
  std::array<std::size_t, limits::most_devices> bytes_in_use_{};
  std::map<Address, std::unique_ptr<Region>> regions_;
};

}  // namespace gpusim
