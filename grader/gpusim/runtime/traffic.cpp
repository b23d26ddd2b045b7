// Counts memory traffic as a profiler would. A request is one access by the lanes of a warp. It
// costs the 32-byte sectors that it touches in global memory, or the wavefronts that its bank
// conflicts need in shared memory.
//
// The simulated code is not optimised, so it makes accesses that nvcc would merge or keep in a
// register. A warp therefore keeps its latest 16 requests open. A new access joins an open request
// if it falls at the same offset of each lane's aligned window, of up to 16 bytes. A request is
// counted when it is evicted or closed.
#include "gpusim/runtime/traffic.hpp"

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned cache_line_bytes = 128;
constexpr unsigned bank_count = 32;
constexpr std::size_t most_open_requests = 16;

bool is_shared(Operation operation) {
  return operation >= Operation::shared_load;
}

bool is_store(Operation operation) {
  return operation == Operation::global_store || operation == Operation::shared_store;
}

// The different addresses of some lanes, in order.
struct Distinct {
  Distinct(const Request& request, Mask lanes) {
    for (const unsigned lane : LanesIn(lanes)) {
      addresses[count++] = request.addresses[lane];
    }
    Address* first = addresses.data();
    if (std::adjacent_find(first, first + count, std::greater_equal()) != first + count) {
      std::sort(first, first + count);
      count = std::unique(first, first + count) - first;
    }
  }

  std::array<Address, 32> addresses;
  unsigned count = 0;
};

Cost global_cost(const Request& request) {
  const Distinct windows(request, request.lanes);
  Cost cost{.requests = 1, .actual = 1, .cache_lines = 1};
  for (unsigned i = 1; i < windows.count; ++i) {
    const Address changed_bits = windows.addresses[i] ^ windows.addresses[i - 1];
    cost.actual += changed_bits >= sector_bytes ? 1 : 0;
    cost.cache_lines += changed_bits >= cache_line_bytes ? 1 : 0;
  }
  cost.least =
      (windows.count * std::popcount(request.bytes_used) + sector_bytes - 1) / sector_bytes;
  return cost;
}

// A bank gives one word in each pass. Accesses of 8 and 16 bytes are served a half and a quarter of
// the warp at a time.
Cost shared_cost(const Request& request) {
  const unsigned first_byte = std::countr_zero(request.bytes_used);
  const unsigned last_byte = std::bit_width(request.bytes_used) - 1;
  const unsigned width = std::max(4U, 1U << std::bit_width(first_byte ^ last_byte));
  const unsigned lanes_at_a_time = 128 / width;
  Cost cost{.requests = 1};
  for (unsigned first = 0; first < 32; first += lanes_at_a_time) {
    const Distinct windows(request, request.lanes & (((1ULL << lanes_at_a_time) - 1) << first));
    std::array<std::uint8_t, bank_count> passes{};
    Address previous = 0;
    for (unsigned i = 0; i < windows.count; ++i) {
      const Address piece = (windows.addresses[i] + first_byte) >> std::countr_zero(width);
      passes[piece & (lanes_at_a_time - 1)] += piece != previous ? 1 : 0;
      previous = piece;
    }
    cost.actual += std::ranges::max(passes);
    cost.least += windows.count > 0 ? 1 : 0;
  }
  return cost;
}

Cost cost_of(const Request& request) {
  if (request.operation == Operation::global_atomic ||
      request.operation == Operation::shared_atomic) {
    const std::uint64_t lanes = std::popcount(request.lanes);
    return {.requests = 1, .actual = lanes, .least = lanes};
  }
  return is_shared(request.operation) ? shared_cost(request) : global_cost(request);
}

void tally(Grid& grid, const Request& request) {
  std::vector<Traffic>& all = grid.launch.traffic;
  const auto [entry, is_new] = grid.traffic_index.try_emplace(
      address_of(request.site) + static_cast<Address>(request.operation), all.size());
  if (is_new) {
    all.push_back({.site = request.site, .operation = request.operation});
  }
  Traffic& traffic = all[entry->second];
  const Cost cost = cost_of(request);
  traffic.cost.add(cost);
  const auto offset_of = [&](unsigned lane) -> std::int64_t {
    return request.addresses[lane] + std::countr_zero(request.bytes_used) - request.region->start;
  };
  // Of equally bad requests, the one nearest to the start of its array is the easiest to read.
  const bool is_plainer =
      cost.excess() > 0 && cost.excess() == traffic.worst.cost.excess() &&
      offset_of(first_of(request.lanes)) < traffic.worst.offsets[first_of(traffic.worst.lanes)];
  if (is_new || is_plainer || cost.excess() > traffic.worst.cost.excess()) {
    traffic.worst = {.cost = cost, .lanes = request.lanes};
    for (const unsigned lane : LanesIn(request.lanes)) {
      traffic.worst.offsets[lane] = offset_of(lane);
    }
  }
}

// The bytes of `open`'s windows that `next` uses, if they are the same ones for every lane.
std::uint32_t bytes_within(const Request& open, const Request& next, unsigned width) {
  if ((next.lanes & ~open.lanes) != 0) {
    return 0;
  }
  const Address offset =
      next.addresses[first_of(next.lanes)] - open.addresses[first_of(next.lanes)];
  if (offset >= open.window || offset + width > open.window) {
    return 0;
  }
  for (const unsigned lane : LanesIn(next.lanes)) {
    if (next.addresses[lane] - open.addresses[lane] != offset) {
      return 0;
    }
  }
  return ((1U << width) - 1) << offset;
}

bool absorb(Request& open, const Request& next, unsigned width) {
  const std::uint32_t bytes = bytes_within(open, next, width);
  const bool is_alike =
      open.operation == next.operation && open.lanes == next.lanes && !open.is_sealed;
  if (bytes == 0) {
    return false;
  }
  if ((bytes & ~open.bytes_used) == 0) {
    return is_alike || !is_store(next.operation);  // A load gets what is in a register already.
  }
  // nvcc knows how shared memory is aligned, and so also merges the iterations of a loop there.
  if (is_alike && (open.site != next.site || is_shared(next.operation))) {
    open.bytes_used |= bytes;
    return true;
  }
  return false;
}

// Without __restrict__, the compiler must assume that pointers to two arrays may be the same.
void respect_aliasing(Warp& warp, const Request& next) {
  std::erase_if(warp.open_requests, [&](Request& open) {
    if (is_shared(open.operation) || open.region == next.region) {
      return false;
    }
    open.is_sealed = is_store(open.operation);
    if (is_store(next.operation)) {
      tally(*warp.grid, open);
    }
    return is_store(next.operation);
  });
}

void align_to_window(Request& request, unsigned width) {
  const Address first = request.addresses[first_of(request.lanes)];
  Address differences = 16;
  for (const unsigned lane : LanesIn(request.lanes)) {
    differences |= request.addresses[lane] ^ first;
  }
  request.window = 1U << std::countr_zero(differences);
  const Address offset = first % request.window;
  request.bytes_used = ((1U << width) - 1) << offset;
  for (const unsigned lane : LanesIn(request.lanes)) {
    request.addresses[lane] -= offset;
  }
}

}  // namespace

void count_request(Warp& warp, Request& request, unsigned width, bool may_merge) {
  std::vector<Request>& open_requests = warp.open_requests;
  if (!may_merge) {
    align_to_window(request, width);
    tally(*warp.grid, request);
    return;
  }
  if (!warp.grid->kernel.has_restrict && !is_shared(request.operation)) {
    respect_aliasing(warp, request);
  }
  request.last_use = ++warp.grid->cycles;
  for (Request& open : open_requests) {
    if (absorb(open, request, width)) {
      open.last_use = request.last_use;
      return;
    }
  }
  align_to_window(request, width);
  if (open_requests.size() < most_open_requests) {
    open_requests.push_back(request);
    return;
  }
  Request& oldest = *std::ranges::min_element(open_requests, {}, &Request::last_use);
  tally(*warp.grid, oldest);
  oldest = request;
}

void close_requests(Warp& warp) {
  for (const Request& request : warp.open_requests) {
    tally(*warp.grid, request);
  }
  warp.open_requests.clear();
}

}  // namespace gpusim
