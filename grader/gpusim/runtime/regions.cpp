#include "gpusim/runtime/regions.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

// A multiple of the page size on every processor.
constexpr std::size_t granule = 65536;

constexpr std::size_t shared_window_bytes = std::size_t{1} << 32;

std::size_t distance_between(const Region& region, Address address) {
  const Address end = region.start + region.bytes;
  return address < region.start ? region.start - address : address - std::min(address, end);
}

}  // namespace

Address reserve_addresses(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  return address_of(memory);
}

void Region::fill_with_poison() const {
  auto* words = reinterpret_cast<std::uint32_t*>(as_pointer(start / 4 * 4));
  const std::size_t length = shadow_offset(start + bytes);
  std::fill_n(words, length / 4, poison);
  std::memcpy(words + (length / 4), &poison, length % 4);
}

Regions::Regions()
    : arena_(reserve_addresses(arena_bytes)),
      unused_(arena_ + shared_window_bytes),
      unused_shared_(arena_) {}

Region& Regions::add(Region region) {
  std::unique_ptr<Region>& entry = regions_[region.start];
  entry = std::make_unique<Region>(std::move(region));
  return *entry;
}

Region* Regions::allocate(std::size_t bytes, std::size_t offset, Space space, const Site* site) {
  const std::size_t gap = ((bytes + offset) / granule + 1) * granule;
  std::size_t& in_use = bytes_in_use_.at(current_device);
  if (bytes > limits::global_bytes - in_use || !is_in_arena(unused_ + 3 * gap)) {
    return nullptr;
  }
  Region& region = add({.start = unused_ + gap + offset,
                        .bytes = bytes,
                        .space = space,
                        .is_allocation = true,
                        .device = current_device,
                        .allocated = site});
  unused_ += 3 * gap;
  in_use += bytes;
  if (device().recorder == nullptr) {
    region.fill_with_poison();
  } else {
    madvise(as_pointer(region.start / granule * granule), bytes, MADV_HUGEPAGE);
  }
  return &region;
}

void Regions::release(Region& region, const Site* site) {
  region.freed = site;
  region.shadow = {};
  bytes_in_use_.at(region.device) -= region.bytes;
  if (region.pool != nullptr) {
    region.pool->used_bytes -= region.bytes;
  }
  const Address first = arena_ + ((region.start - arena_) / granule * granule);
  madvise(as_pointer(first), region.start + region.bytes - first, MADV_DONTNEED);
}

void Regions::restore(Region& region) {
  region.freed = nullptr;
  bytes_in_use_.at(region.device) += region.bytes;
  Pool& pool = *region.pool;
  pool.used_bytes += region.bytes;
  pool.peak_bytes = std::max(pool.peak_bytes, pool.used_bytes);
  pool.reserved_bytes = std::max(pool.reserved_bytes, pool.used_bytes);
  if (device().recorder == nullptr) {
    region.fill_with_poison();
  }
}

Region& Regions::define(std::size_t bytes, Space space, const std::string& name) {
  Address& unused = space == Space::shared ? unused_shared_ : unused_;
  const std::size_t gap = ((bytes / granule) + 1) * granule;
  unused += 3 * gap;
  if (unused_shared_ - arena_ > shared_window_bytes || !is_in_arena(unused)) {
    unsupported("so many variables on the device");
  }
  return add({.start = unused - (2 * gap),
              .bytes = bytes,
              .space = space,
              .name = name,
              .device = current_device});
}

Region& Regions::adopt(Address start, std::size_t bytes, Space space, const char* name) {
  if (const auto known = regions_.find(start); known != regions_.end()) {
    return *known->second;
  }
  if (space != Space::pinned) {
    lowest_variable_ = std::min(lowest_variable_, start);
    variables_end_ = std::max(variables_end_, start + bytes);
  }
  return add({.start = start, .bytes = bytes, .space = space, .name = name});
}

void Regions::forget(Address start) {
  regions_.erase(start);
}

Region* Regions::find(Address address) const {
  const auto next = regions_.upper_bound(address);
  Region* region = next == regions_.begin() ? nullptr : std::prev(next)->second.get();
  return region != nullptr && address - region->start < region->bytes ? region : nullptr;
}

Region* Regions::nearest(Address address) const {
  // Ordinary variables of the host may lie in the gap after a variable of the device.
  std::size_t least = is_in_arena(address) ? arena_bytes : 4096;
  Region* nearest = nullptr;
  for (const auto& [start, region] : regions_) {
    if (const std::size_t distance = distance_between(*region, address); distance < least) {
      least = distance;
      nearest = region.get();
    }
  }
  return nearest;
}

}  // namespace gpusim
