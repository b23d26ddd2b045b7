// The lanes of a warp that are at one instruction form a path. A branch may split a path, and the
// earliest one always runs next, up to the point where another waits. The layout of the code makes
// that point the end of the branch or of the iteration, where the two become one again.
//
// Every so many iterations the warp hashes its registers. Brent's cycle detection on these hashes,
// while no memory changes, shows that it is stuck. Lanes that are stuck or poll are parked, so that
// others run.
#include "gpusim/ptx/interpreter.hpp"

#include <sys/mman.h>

#include <cstring>

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/synchronisation.hpp"

namespace gpusim::ptx {
namespace {

constexpr int iterations_between_checks = 1024;

// So that lanes that poll let others run after a few iterations.
constexpr int iterations_for_a_poll = iterations_between_checks / 4;

// For the functions that a kernel calls. The odd size spreads the lanes over the cache's sets.
constexpr std::size_t call_stack_bytes = (256 << 10) + 64;
constexpr int deepest_call = 4096;

const Interpreter* running_interpreter = nullptr;

struct CodePoint {
  const Frame* frame;
  const Instruction* instruction;
};

// Lanes within a call are at the instruction that made it.
bool is_earlier(CodePoint first, CodePoint second) {
  while (first.frame != second.frame) {
    CodePoint& deeper = first.frame->depth > second.frame->depth ? first : second;
    deeper = {deeper.frame->caller, deeper.frame->call};
  }
  return first.instruction < second.instruction;
}

void blend(std::array<std::uint32_t, 32>& into, const std::array<std::uint32_t, 32>& from,
           Mask lanes) {
  static constexpr auto bits = [] {
    std::array<Mask, 32> each{};
    for (unsigned lane = 0; lane < 32; ++lane) {
      each[lane] = 1U << lane;
    }
    return each;
  }();
#pragma GCC ivdep
  for (unsigned lane = 0; lane < 32; ++lane) {
    const Mask keep = (lanes & bits[lane]) == 0 ? ~0U : 0;
    into[lane] = (into[lane] & keep) | (from[lane] & ~keep);
  }
}

std::uint64_t digest_of(const void* bytes, std::size_t count, std::uint64_t digest) {
  return (digest * 31) + std::hash<std::string_view>()({static_cast<const char*>(bytes), count});
}

}  // namespace

Site* site_in(const Frame& frame, const Instruction& instruction) {
  if (instruction.site == nullptr || instruction.site->caller != frame.site) {
    instruction.site = device().sites.at({frame.site, address_of(&instruction)});
    if (!instruction.site->place) {
      instruction.site->place = frame.code->lines[instruction.location].place;
    }
  }
  return instruction.site;
}

Interpreter::~Interpreter() {
  munmap(as_pointer(stacks_), reserved_bytes_);
}

void Interpreter::start(Warp& warp, std::array<NamedBarrier, 16>& barriers) {
  warp_ = &warp;
  named_barriers = &barriers;
  const Code& code = grid().call->kernel->code();
  reserve_stacks(code);
  number_threads();
  Frame& frame = new_frame(code, warp.alive, 0);
  frame.site = grid().launched;
  frame.caller = nullptr;
  frame.depth = 0;
  paths_.assign(1, {&frame, code.instructions.data(), warp.alive});
  spin_ = {.until_check = iterations_between_checks};
  copies.clear();
  if (std::exchange(has_counted_loops, false)) {
    loops = {};
  }
}

void Interpreter::reserve_stacks(const Code& kernel) {
  stack_bytes_ = kernel.local_bytes + (kernel.has_calls ? call_stack_bytes : 0);
  if (32 * stack_bytes_ > reserved_bytes_) {
    munmap(as_pointer(stacks_), reserved_bytes_);
    reserved_bytes_ = 32 * stack_bytes_;
    stacks_ = reserve_addresses(reserved_bytes_);
  }
}

void Interpreter::number_threads() {
  const dim3 size = grid().launch.block;
  if (size.x == numbered_for_.x && size.y == numbered_for_.y && size.z == numbered_for_.z) {
    return;
  }
  numbered_for_ = size;
  for (unsigned lane = 0; lane < 32; ++lane) {
    const uint3 index = index_in(size, warp_->thread(lane));
    thread_index_[0].set(lane, index.x);
    thread_index_[1].set(lane, index.y);
    thread_index_[2].set(lane, index.z);
  }
}

// What a thread has not set holds poison, which spoils its results on every run.
Frame& Interpreter::new_frame(const Code& code, Mask lanes, std::size_t locals) {
  auto spare = std::ranges::find(frames_, 0U, [](const auto& frame) { return frame->lanes; });
  if (spare == frames_.end()) {
    spare = frames_.insert(spare, std::make_unique<Frame>());
  }
  Frame& frame = **spare;
  frame.code = &code;
  frame.lanes = lanes;
  frame.locals = locals;
  frame.undefined.clear();
  frame.registers.resize(std::max(frame.registers.size(), code.registers));
  for (const Operand operand : code.unset_registers) {
    frame.registers[operand].fill(poison | (Bits{poison} << 32));
  }
  for (const unsigned lane : LanesIn(code.local_bytes == 0 ? 0 : lanes)) {
    auto* words =
        reinterpret_cast<std::uint32_t*>(as_pointer(stacks_ + (lane * stack_bytes_) + locals));
    std::fill_n(words, code.local_bytes / 4, poison);
  }
  return frame;
}

void Interpreter::enter(Frame& frame) {
  frame_ = &frame;
  registers_ = frame.registers.data();
  constants_ = frame.code->constants.data();
}

void Interpreter::step() {
  running_interpreter = this;
  must_yield_ = false;
  Warp& warp = *warp_;
  while ((warp.ready |= std::exchange(warp.released, 0)) != 0 && !must_yield_) {
    const Instruction* limit = nullptr;
    const Path path = take_earliest_path(limit);
    run(path, limit);
  }
  running_interpreter = nullptr;
}

// `limit` is where the next lanes of the same call wait for their turn.
Interpreter::Path Interpreter::take_earliest_path(const Instruction*& limit) {
  const Mask ready = warp_->ready;
  Path earliest;
  for (const Path& path : paths_) {
    if ((path.lanes & ready) != 0 &&
        (earliest.frame == nullptr ||
         is_earlier({path.frame, path.next}, {earliest.frame, earliest.next}))) {
      earliest = {path.frame, path.next};
    }
  }
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every ready lane is on a path.
  const std::vector<Instruction>& instructions = earliest.frame->code->instructions;
  limit = instructions.data() + instructions.size();
  for (Path& path : paths_) {
    if (path.frame == earliest.frame && path.next == earliest.next) {
      earliest.lanes |= path.lanes & ready;
      path.lanes &= ~ready;
    } else if (path.frame == earliest.frame && (path.lanes & ready) != 0) {
      limit = std::min(limit, path.next);
    }
  }
  std::erase_if(paths_, [](const Path& path) { return path.lanes == 0; });
  return earliest;
}

[[gnu::always_inline]] inline void Interpreter::compute(const Instruction& instruction,
                                                        Mask lanes) {
  const auto& [function, width] = instruction.computation;
  const auto& [output, a, b, c] = instruction.operands;
  Register& result = write(output);
  if (lanes == frame_->lanes) {
    function(result, read(a), read(b), read(c));
    return;
  }
  Register all;
  function(all, read(a), read(b), read(c));
  if (width == Width::truth) {
    result.set_truth(lanes, all.truth());
    return;
  }
  blend(result.low, all.low, lanes);
  if (width == Width::double_word) {
    blend(result.high, all.high, lanes);
  }
}

void Interpreter::run(Path path, const Instruction* limit) {
  enter(*path.frame);
  const Instruction* const first = frame_->code->instructions.data();
  const Instruction* next = path.next;
  Profiler* const profiler = grid().profiler;
  Mask lanes = path.lanes;
  do {
    const Instruction& instruction = *next++;
    Mask active = lanes;
    if (instruction.guard != no_operand) {
      active &= read(instruction.guard).truth() ^ (instruction.is_guard_negated ? ~0U : 0);
    }
    running_ = &instruction;
    if (profiler != nullptr) {
      profiler->on_instruction(*this, instruction, active);
    }
    if (!frame_->undefined.empty()) [[unlikely]] {
      running_lanes_ = lanes;
      follow_undefined_values(*this, instruction, lanes, active);
    }
    if (active == 0) {
      continue;
    }
    if (instruction.computation.function != nullptr) {
      compute(instruction, active);
      continue;
    }
    running_lanes_ = active;
    if (instruction.flow == Flow::next) {
      instruction.action(*this, instruction, active);
    } else if (instruction.flow == Flow::branch && active != lanes) {
      paths_.push_back({frame_, first + instruction.target, active});
      limit = std::min(limit, first + instruction.target);
      lanes &= ~active;
    } else if (instruction.target >= 0) {
      next = first + instruction.target;
      limit = instruction.flow == Flow::back_edge && end_iteration(lanes) ? next : limit;
    } else {
      transfer_control(instruction, lanes, active);
      return;
    }
  } while (next < limit);
  paths_.push_back({frame_, next, lanes});
}

void Interpreter::transfer_control(const Instruction& instruction, Mask lanes, Mask active) {
  if (const Mask staying = instruction.flow == Flow::wait ? lanes : lanes & ~active) {
    go_on(staying);
  }
  instruction.action(*this, instruction, active);
}

// Returns whether the lanes must stop for now.
bool Interpreter::end_iteration(Mask lanes) {
  Grid& grid = *warp_->grid;
  grid.free_iterations += spin_.is_stuck ? 0 : std::popcount(lanes);
  if (--spin_.until_check > 0) {
    return false;
  }
  spin_.until_check = iterations_between_checks;
  const bool is_quiet = std::exchange(spin_.progress, grid.progress) == grid.progress;
  const std::uint64_t state = is_quiet ? state_digest() : 0;
  spin_.checks = is_quiet ? spin_.checks + 1 : 0;
  spin_.is_stuck = is_quiet && state == spin_.state;
  spin_.state = spin_.checks == 0 || std::has_single_bit(spin_.checks) ? state : spin_.state;
  const Wait wait = std::exchange(spin_.wait, {});
  if (wait.is_polling || spin_.is_stuck) {
    park(*warp_, lanes, wait.is_polling ? wait : Wait{site()});
  }
  return must_yield_ = true;
}

std::uint64_t Interpreter::state_digest() const {
  std::uint64_t digest = address_of(running_);
  for (const unsigned lane : LanesIn(running_lanes_)) {
    digest = digest_of(as_pointer(stacks_ + (lane * stack_bytes_)),
                       frame_->locals + frame_->code->local_bytes, digest);
  }
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    digest = digest_of(frame->registers.data(), frame->code->registers * sizeof(Register), digest);
  }
  return digest;
}

void Interpreter::count_bulk(Address address, std::size_t bytes, bool is_store) const {
  static WarpAccess access;
  access.kind = {.use = is_store ? Use::write : Use::read,
                 .bytes = 16,
                 .may_merge_in_global = false,
                 .may_merge_in_shared = false};
  access.site = site();
  const Region* region = device().regions.find(address + (bytes / 2));
  for (std::size_t offset = 0; offset < bytes && region != nullptr;) {
    access.lanes = 0;
    for (unsigned lane = 0; lane < 32 && offset < bytes; ++lane, offset += 16) {
      access.addresses[lane] = address + offset;
      access.lanes |= region->holds(address + offset, 16) ? 1U << lane : 0;
    }
    if (access.lanes != 0) {
      grid().profiler != nullptr ? grid().profiler->on_access(*this, access, 0)
                                 : count_access(*warp_, access, access.lanes, *region);
    }
  }
}

void Interpreter::note_poll(Address address) {
  spin_.until_check -= iterations_for_a_poll;
  spin_.wait = {site(), true, address};
}

void Interpreter::call(Function& function, const CallSlots& slots, Mask lanes) {
  const Code& code = function.code();
  const std::size_t locals = frame_->locals + frame_->code->local_bytes;
  if (locals + code.local_bytes > stack_bytes_ || frame_->depth == deepest_call) {
    fail(stack_overflow(), first_of(lanes));
  }
  if (slots.arguments.size() != code.parameters.size() ||
      slots.results.size() > code.results.size()) {
    fail({.fault = Fault::crash,
          .message = "a function is called through a pointer of another type"},
         first_of(lanes));
  }
  Frame& callee = new_frame(code, lanes, locals);
  callee.site = site();
  callee.caller = frame_;
  callee.call = running_;
  callee.slots = &slots;
  callee.depth = frame_->depth + 1;
  for (std::size_t i = 0; i < slots.arguments.size(); ++i) {
    for (const unsigned lane : LanesIn(lanes)) {
      std::memcpy(
          as_pointer(local_address(lane, frame_->code->local_bytes + code.parameters[i].offset)),
          as_pointer(local_address(lane, slots.arguments[i].offset)),
          std::min(slots.arguments[i].bytes, code.parameters[i].bytes));
    }
  }
  paths_.push_back({&callee, code.instructions.data(), lanes});
}

void Interpreter::return_from_function(Mask lanes) {
  Frame& callee = *frame_;
  if (callee.caller == nullptr) {
    end_threads(lanes);
    return;
  }
  enter(*callee.caller);
  for (std::size_t i = 0; i < callee.slots->results.size(); ++i) {
    const Slot& from = callee.code->results[i];
    const Slot& to = callee.slots->results[i];
    for (const unsigned lane : LanesIn(lanes)) {
      std::memcpy(as_pointer(local_address(lane, to.offset)),
                  as_pointer(local_address(lane, frame_->code->local_bytes + from.offset)),
                  std::min(from.bytes, to.bytes));
    }
  }
  callee.lanes &= ~lanes;
  paths_.push_back({frame_, callee.call + 1, lanes});
}

void Interpreter::end_threads(Mask lanes) {
  for (Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    frame->lanes &= ~lanes;
  }
  warp_->alive &= ~lanes;
  warp_->ready &= ~lanes;
  warp_->ended |= lanes;
  ++warp_->grid->progress;
}

Site* Interpreter::site() const {
  return site_in(*frame_, *running_);
}

const Site* Interpreter::site_of(unsigned lane) const {
  for (const Path& path : paths_) {
    if (has_lane(path.lanes, lane)) {
      const bool waits =
          has_lane(warp_->at_barrier | warp_->at_warp_operation, lane) ||
          (path.next != path.frame->code->instructions.data() && path.next[-1].flow == Flow::wait);
      return site_in(*path.frame, path.next[waits ? -1 : 0]);
    }
  }
  return site();
}

Place Interpreter::place_of_running_code() {
  const Interpreter* machine = running_interpreter;
  return machine == nullptr
             ? Place()
             : place_of_thread(machine->site(), machine->grid().work, machine->warp().block->unit,
                               machine->warp().thread(first_of(machine->running_lanes_)), "");
}

void Interpreter::fail(Finding finding, unsigned lane, const std::string& action) const {
  finding.places = {
      place_of_thread(site(), grid().work, warp_->block->unit, warp_->thread(lane), action)};
  fatal(std::move(finding));
}

std::uint32_t Interpreter::new_origin(Origin origin, unsigned lane) const {
  origin.site = origin.site != nullptr ? origin.site : site();
  origin.unit = warp_->block->unit;
  origin.thread = warp_->thread(lane);
  return grid().origins.add(origin);
}

void Interpreter::make_undefined(Operand operand, unsigned lane, std::uint32_t origin) const {
  if (grid().profiler != nullptr) {
    return;
  }
  frame_->undefined.resize(frame_->code->registers);
  frame_->undefined[operand].lanes |= 1U << lane;
  frame_->undefined[operand].origins[lane] = origin;
}

void Interpreter::make_defined(Operand operand, Mask lanes) const {
  frame_->undefined[operand].lanes &= ~lanes;
}

void Interpreter::require_defined(Operand operand, Mask lanes) const {
  for (const unsigned lane : LanesIn(undefined_lanes(operand) & lanes)) {
    grid().origins.report(origin_of(operand, lane), grid().work, site());
  }
}

}  // namespace gpusim::ptx
