// g++ gives each thread one block of a loop that has no `schedule`, so a race between two
// iterations shows only if they lie in different blocks. Here the first iterations are scattered:
// iteration i goes to the thread whose number is the sum of i's digits, with the team's size as the
// base and the modulus. Round-robin would never separate iterations that are a team's size apart;
// this separates some pairs at every distance. The rest of the loop is cut into blocks, and so is
// all of it in every second run.
//
// An `omp simd` loop has a team of one, which takes the first iterations one at a time so that
// simd.cpp can tell them apart. A loop with a static schedule is divided just as g++ would.
#include "harness/libomp/iterations.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/libomp/regions.hpp"
#include "harness/libomp/simd.hpp"
#include "support/openmp_markers.hpp"

namespace forkjoin::harness {
namespace {

// Scattering more would be slow, since the threads share cache lines.
constexpr std::uint64_t scattered_iterations = 1024;

struct Chunk {
  std::uint64_t first;
  std::uint64_t end;
};

std::uint64_t count_of(bool counts_up, std::uint64_t start, std::uint64_t end, std::uint64_t step) {
  return counts_up ? ((end - start - 1) / step) + 1 : ((start - end - 1) / -step) + 1;
}

// Of each group of as many iterations as there are threads, each thread has one.
std::uint64_t iteration_in_group(std::uint64_t group, const Member& member) {
  const std::uint64_t base = member.team_size;
  std::uint64_t last_digit = member.number;
  for (std::uint64_t rest = group; rest > 0 && base > 1; rest /= base) {
    last_digit += base - (rest % base);
  }
  return (group * base) + (last_digit % base);
}

// As g++ divides a loop with a static schedule.
Chunk block_of(const Member& member, std::uint64_t first, std::uint64_t end) {
  const auto boundary = [&](std::uint64_t number) {
    return first + ((end - first) / member.team_size * number) +
           std::min(number, (end - first) % member.team_size);
  };
  return {.first = boundary(member.number), .end = boundary(member.number + 1)};
}

std::optional<Chunk> take_chunk(Member& member) {
  OwnLoop& loop = member.loop;
  if (loop.static_chunk > 0) {
    const std::uint64_t first =
        ((loop.chunks_taken++ * member.team_size) + member.number) * loop.static_chunk;
    const Chunk chunk{.first = first,
                      .end = std::min(first + loop.static_chunk, loop.iterations.count)};
    return chunk.first < chunk.end ? std::optional(chunk) : std::nullopt;
  }
  if (loop.has_taken_rest) {
    return std::nullopt;
  }
  if (const std::uint64_t index = iteration_in_group(loop.chunks_taken++, member);
      index < loop.head) {
    return Chunk{.first = index, .end = index + 1};
  }
  loop.has_taken_rest = true;
  const Chunk block = block_of(member, loop.head, loop.iterations.count);
  return block.first < block.end ? std::optional(block) : std::nullopt;
}

}  // namespace

Iterations signed_iterations(long start, long end, long step) {
  Iterations loop{.start = static_cast<std::uint64_t>(start),
                  .end = static_cast<std::uint64_t>(end),
                  .step = static_cast<std::uint64_t>(step)};
  if (step > 0 ? start < end : start > end) {
    loop.count = count_of(step > 0, loop.start, loop.end, loop.step);
  }
  return loop;
}

Iterations unsigned_iterations(bool counts_up, std::uint64_t start, std::uint64_t end,
                               std::uint64_t step) {
  const bool is_empty = counts_up ? start >= end : start <= end;
  return {.start = start,
          .end = end,
          .step = step,
          .count = is_empty ? 0 : count_of(counts_up, start, end, step)};
}

bool marks_own_loop(std::uint64_t chunk) {
  return chunk == open_schedule_marker ||
         (chunk >= static_schedule_marker && chunk < 2 * static_schedule_marker);
}

void start_own_loop(Iterations iterations, std::uint64_t chunk) {
  Member& member = this_member();
  begin_loop(iterations.count);
  if (member.sharer != nullptr) {
    const Chunk block = block_of(*member.sharer, 0, iterations.count);
    iterations = {.start = iterations.value_at(block.first),
                  .end = iterations.value_at(block.end),
                  .step = iterations.step,
                  .count = block.end - block.first};
  }
  member.loop = {.is_running = true, .iterations = iterations};
  if (member.is_simd_loop) {
    member.loop.head = SimdLoop::innermost().plan_search(iterations.count, chunk);
  } else if (chunk >= static_schedule_marker) {
    member.loop.static_chunk = chunk - static_schedule_marker;
  } else if (member.team_size > 1 && member.team->earlier_runs % 2 == 0) {
    member.loop.head = std::min(iterations.count, scattered_iterations);
  }
}

bool next_own_chunk(std::uint64_t* from, std::uint64_t* to) {
  Member& member = this_member();
  OwnLoop& loop = member.loop;
  // An empty `omp simd` loop still sets its counter, which g++ does only in a chunk.
  if (member.is_simd_loop && member.sharer == nullptr && loop.iterations.count == 0 &&
      !std::exchange(loop.has_taken_rest, true)) {
    *from = *to = loop.iterations.start;
    return true;
  }
  const std::optional<Chunk> chunk = take_chunk(member);
  if (member.is_simd_loop) {
    SimdLoop::innermost().next_iteration(!loop.has_taken_rest);
  }
  loop.is_running = chunk.has_value();
  if (chunk) {
    *from = loop.iterations.value_at(chunk->first);
    *to = loop.iterations.value_at(chunk->end);
  }
  return loop.is_running;
}

}  // namespace forkjoin::harness
