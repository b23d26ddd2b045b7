#include "gpusim/runtime/accesses.hpp"

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {
namespace {

Finding out_of_bounds(const Region& region, Address address, std::size_t bytes) {
  const bool is_before = address < region.start;
  const std::string where =
      is_before ? describe_bytes(region.start - address) + " before the start"
                : "byte " + std::to_string(address - region.start) + ", past the end";
  Finding finding{.fault = Fault::memory,
                  .message = "out of bounds: an access to " + describe_bytes(bytes) + " at " +
                             where + " of " + describe(region)};
  if (!is_before && address - region.start < region.bytes) {
    finding.message = "out of bounds: an access to " + describe_bytes(bytes) + " from byte " +
                      std::to_string(address - region.start) + " runs past the end of " +
                      describe(region);
  }
  if (region.start == address_of(dynamic_shared)) {
    finding.advice = "The third number in <<<...>>> is the size of this array, in bytes.";
  } else if (device().grid == nullptr) {
    finding.advice = "Sizes are in bytes: compare this one with that of the allocation.";
  } else if (is_before) {
    finding.advice =
        "The first element has none before it. If the index is unsigned, `i - 1 >= 0` is always "
        "true: test `i > 0`.";
  } else {
    finding.advice =
        "The last block usually has more threads than there are elements left. Compare each index "
        "with the size before you use it.";
  }
  return finding;
}

Finding explain_address(Address address, std::size_t bytes, const Region* region) {
  if (address < 65536) {
    return {.fault = Fault::crash,
            .message = "a null pointer is used",
            .advice = "Was it set by cudaMalloc, and did that succeed?"};
  }
  if (region == nullptr) {
    return {.fault = Fault::memory,
            .message = "an address that is not device memory is used on the device",
            .advice =
                "A kernel cannot use the host's arrays or variables, or another thread's local "
                "ones. Allocate with cudaMalloc and copy with cudaMemcpy. If the pointer is right, "
                "then the index is far out of bounds."};
  }
  if (region->freed != nullptr) {
    return {.fault = Fault::memory,
            .message = describe(*region) + " is used after it was freed",
            .advice = "Free an array only after its last use."};
  }
  return out_of_bounds(*region, address, bytes);
}

Place place_of_pending(const Lane& lane) {
  return place_of_lane(lane, is_read(lane.pending.use) ? "reads" : "writes");
}

Region& region_for(const Lane& lane) {
  const PendingAccess& pending = lane.pending;
  Region* region = device().regions.find(pending.address);
  if (region == nullptr || !region->holds(pending.address, pending.bytes)) {
    report_bad_address(pending.address, pending.bytes, place_of_pending(lane));
  }
  if (region->space == Space::constant && !is_read(pending.use)) {
    fatal({.fault = Fault::memory,
           .message = "a kernel writes to " + describe(*region),
           .places = {place_of_pending(lane)},
           .advice = "Only the host can change constant memory, with cudaMemcpyToSymbol."});
  }
  return *region;
}

Mask lanes_within(const Warp& warp, Mask lanes, const Region& region) {
  for (const unsigned lane : LanesIn(lanes)) {
    if (const PendingAccess& pending = warp.lanes[lane]->pending;
        !region.holds(pending.address, pending.bytes)) {
      lanes &= ~(1U << lane);
    }
  }
  return lanes;
}

Operation operation_of(const PendingAccess& pending, bool is_shared) {
  if (pending.is_atomic) {
    return is_shared ? Operation::shared_atomic : Operation::global_atomic;
  }
  if (is_read(pending.use)) {
    return is_shared ? Operation::shared_load : Operation::global_load;
  }
  return is_shared ? Operation::shared_store : Operation::global_store;
}

// A structure moves in as many instructions as its size and its alignment call for.
void count(Warp& warp, Mask lanes, Site* site, const Region& region, const PendingAccess& pending) {
  Address edges = pending.widest;
  for (const unsigned lane : LanesIn(lanes)) {
    edges |= warp.lanes[lane]->pending.address | warp.lanes[lane]->pending.bytes;
  }
  const unsigned width = 1U << std::countr_zero(edges);
  for (std::size_t offset = 0; lanes != 0; offset += width) {
    Request request;
    request.site = site;
    request.operation = operation_of(pending, region.space == Space::shared);
    request.region = &region;
    request.lanes = lanes;
    for (const unsigned lane : LanesIn(request.lanes)) {
      const PendingAccess& own = warp.lanes[lane]->pending;
      request.addresses[lane] = own.address + offset;
      lanes &= offset + width < own.bytes ? ~0U : ~(1U << lane);
    }
    count_request(warp, request, width, pending.use == Use::read || pending.use == Use::write);
  }
}

}  // namespace

void serve_access(Warp& warp, Mask group) {
  const PendingAccess pending = warp.lanes[first_of(group)]->pending;
  Site* site = device().sites.at(warp.lanes[first_of(group)]->at);
  device().sites.number_of(site);
  // One volatile store sets a flag. Many at once are data, in code that trusts a warp to stay in
  // step.
  const bool is_exchange =
      pending.use == Use::relaxed_write && !pending.is_atomic && !std::has_single_bit(group);
  std::array<std::pair<Mask, const Region*>, 2> counted{};  // Global, then shared.
  while (group != 0) {
    Region& region = region_for(*warp.lanes[first_of(group)]);
    const Mask lanes = lanes_within(warp, group, region);
    group &= ~lanes;
    const bool is_shared = region.space == Space::shared;
    check_accesses(warp, lanes, site, is_exchange && is_shared ? Use::write : pending.use, region,
                   is_shared ? use_shared(*warp.block, region).shadow : region.shadow);
    if (auto& [all, first_region] = counted[is_shared ? 1 : 0]; region.space != Space::constant) {
      first_region = all == 0 ? &region : first_region;
      all |= lanes;
    }
  }
  for (const auto& [lanes, first_region] : counted) {
    if (lanes != 0) {
      count(warp, lanes, site, *first_region, pending);
    }
  }
  warp.grid->progress += is_read(pending.use) || pending.is_atomic ? 0 : 1;
}

void check_host_access(Address address, std::size_t bytes, Use use) {
  Device& state = device();
  const std::scoped_lock lock(state.mutex);
  Region* region = state.regions.find(address);
  const auto place = [&] {
    return place_with(state.sites.on_host(), is_read(use) ? "the host reads" : "the host writes");
  };
  if (region == nullptr && !state.regions.is_in_arena(address)) {
    return;
  }
  if (region == nullptr || !region->holds(address, bytes)) {
    report_bad_address(address, bytes, place());
  }
  if (!region->is_open_to_host()) {
    fatal({.fault = Fault::memory,
           .message = "the host's code uses " + describe(*region) + ", which is on the device",
           .places = {place()},
           .advice = region->is_allocation
                         ? "Only kernels can follow a device pointer. Use cudaMemcpy on the host."
                         : "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol on the host."});
  }
  if (!state.streams.is_idle()) {
    check_outside_access(*region, address, bytes, use, 0, state.streams.host_clock());
  }
}

void reject_variable_as_pointer(Address address) {
  const Region* region = device().regions.find(address);
  if (region != nullptr && !region->name.empty() && !region->is_open_to_host() &&
      !region->host_has_address) {
    fatal({.fault = Fault::memory,
           .message = "the host passes " + describe(*region) + " as if it were a device pointer",
           .advice = "Name it in the kernel itself, copy with cudaMemcpyToSymbol, or get its "
                     "address with cudaGetSymbolAddress."});
  }
}

SharedVariable& use_shared(Block& block, Region& region) {
  auto variable = std::ranges::find(block.shared, &region, &SharedVariable::region);
  if (variable == block.shared.end()) {
    variable = block.shared.insert(variable, {.region = &region});
  }
  if (std::exchange(variable->user, block.unit) == block.unit) {
    return *variable;
  }
  region.fill_with_poison();
  std::size_t bytes = 0;
  for (const SharedVariable& other : block.shared) {
    bytes += other.user == block.unit && !other.region->name.empty() ? other.region->bytes : 0;
  }
  if (bytes > cudaDeviceProp().sharedMemPerBlock) {
    fatal({.fault = Fault::crash,
           .message = "the kernel's __shared__ variables take " + describe_bytes(bytes) +
                      ", and a GPU allows 49152",
           .places = {place_of(device().grid->launched)},
           .advice = "Use smaller tiles."});
  }
  return *variable;
}

void report_bad_address(Address address, std::size_t bytes, Place place) {
  const Regions& regions = device().regions;
  const bool is_dynamic =
      address - address_of(dynamic_shared) < cudaDeviceProp().sharedMemPerBlockOptin;
  const Region* region = regions.nearest(is_dynamic ? address_of(dynamic_shared) : address);
  Finding finding = explain_address(address, bytes, region);
  finding.places = {std::move(place)};
  if (region != nullptr && region->is_allocation) {
    finding.places.push_back(region->freed != nullptr
                                 ? place_with(region->freed, "freed here")
                                 : place_with(region->allocated, "allocated here"));
  }
  fatal(std::move(finding));
}

}  // namespace gpusim
