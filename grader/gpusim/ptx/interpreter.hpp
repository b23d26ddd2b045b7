// Runs the PTX of one warp. The actions of instructions use it for registers, memory and calls.
#pragma once

#include "gpusim/ptx/launch.hpp"
#include "gpusim/runtime/accesses.hpp"

namespace gpusim::ptx {

// What an instruction that calls a function passes, in its caller's frame.
struct CallSlots {
  std::vector<Slot> arguments;
  std::vector<Slot> results;
};

// One call of a function, by some lanes of a warp.
struct Frame {
  const Code* code = nullptr;
  std::vector<Register> registers;
  std::vector<Undefined> undefined;  // Empty while no register is.
  Mask lanes = 0;                    // That have not returned.
  std::size_t locals = 0;            // Where its variables start in each lane's local memory.
  Site* site = nullptr;              // Of the call or the launch.
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  const CallSlots* slots = nullptr;
  int depth = 0;
};

// A `cp.async` that has not been waited for.
struct CopyInFlight {
  Site* site = nullptr;
  Mask lanes = 0;
  unsigned bytes = 0;
  std::uint32_t origin = 0;  // If some of the source was unwritten.
  Mask undefined = 0;
  std::array<Address, 32> destinations;
  std::array<std::array<char, 16>, 32> data;
  std::array<unsigned, 32> groups;
};

struct NamedBarrier {
  unsigned arrived = 0;
  unsigned generation = 0;
};

// How often each lane has tested the condition of a loop that has a barrier, since the last one.
struct LoopCount {
  std::int64_t loop = 0;
  unsigned tests = 0;
  bool has_left = false;
};

class Interpreter {
 public:
  Interpreter() = default;
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  void start(Warp& warp, std::array<NamedBarrier, 16>& barriers);
  void step();
  const Site* site_of(unsigned lane) const;
  static Place place_of_running_code();

  Warp& warp() const { return *warp_; }
  PtxGrid& grid() const { return static_cast<PtxGrid&>(*warp_->grid); }
  Frame& frame() const { return *frame_; }
  const SourceLine& line() const { return frame_->code->lines[running_->location]; }
  Site* site() const;  // Of the running instruction.
  [[noreturn]] void fail(Finding finding, unsigned lane, const std::string& action = "") const;

  const Register& read(Operand operand) const {
    return operand < 0 ? constants_[~operand] : registers_[operand];
  }
  Register& write(Operand operand) const { return registers_[operand]; }
  const Register& thread_index(unsigned axis) const { return thread_index_[axis]; }

  // Undefined values. No constant is one.
  Mask undefined_lanes(Operand operand) const {
    return operand < 0 || frame_->undefined.empty() ? 0 : frame_->undefined[operand].lanes;
  }
  std::uint32_t origin_of(Operand operand, unsigned lane) const {
    return has_lane(undefined_lanes(operand), lane) ? frame_->undefined[operand].origins[lane] : 0;
  }
  std::uint32_t new_origin(Origin origin, unsigned lane) const;
  void make_undefined(Operand operand, unsigned lane, std::uint32_t origin) const;
  void make_defined(Operand operand, Mask lanes) const;
  void require_defined(Operand operand, Mask lanes) const;

  // Local memory. A lane may use its own, up to the end of the running function's variables.
  Address local_address(unsigned lane, std::size_t offset) const {
    return stacks_ + (lane * stack_bytes_) + frame_->locals + offset;
  }
  bool is_local(Address address) const { return address - stacks_ < 32 * stack_bytes_; }
  bool owns_local(unsigned lane, Address address, std::size_t bytes) const {
    const Address start = stacks_ + (lane * stack_bytes_);
    return address >= start && address + bytes <= local_address(lane, frame_->code->local_bytes);
  }

  // For the actions of instructions that call and leave.
  void call(Function& function, const CallSlots& slots, Mask lanes);
  void go_on(Mask lanes) { paths_.push_back({frame_, running_ + 1, lanes}); }
  void return_from_function(Mask lanes);
  void end_threads(Mask lanes);

  // Counts a copy that no lane makes itself as if a whole warp moved 16 bytes a lane.
  void count_bulk(Address address, std::size_t bytes, bool is_store) const;

  // The lanes have read something that another thread may be about to change.
  void note_poll(Address address);

  std::array<NamedBarrier, 16>* named_barriers = nullptr;
  std::vector<CopyInFlight> copies;
  std::array<unsigned, 32> committed_groups{};
  std::array<LoopCount, 32> loops{};
  bool has_counted_loops = false;

 private:
  // Lanes that are at the same instruction.
  struct Path {
    Frame* frame = nullptr;
    const Instruction* next = nullptr;
    Mask lanes = 0;
  };

  // Tells a warp that waits in a loop from one that works in a loop.
  struct Spin {
    int until_check = 0;
    std::uint64_t state = 0;
    std::uint64_t progress = ~std::uint64_t{0};
    unsigned checks = 0;
    bool is_stuck = false;
    Wait wait;
  };

  Frame& new_frame(const Code& code, Mask lanes, std::size_t locals);
  void reserve_stacks(const Code& kernel);
  void number_threads();
  void enter(Frame& frame);
  Path take_earliest_path(const Instruction*& limit);
  void run(Path path, const Instruction* limit);
  void compute(const Instruction& instruction, Mask lanes);
  void transfer_control(const Instruction& instruction, Mask lanes, Mask active);
  bool end_iteration(Mask lanes);
  std::uint64_t state_digest() const;

  Warp* warp_ = nullptr;
  std::vector<std::unique_ptr<Frame>> frames_;  // One with no lanes is spare.
  std::vector<Path> paths_;
  Frame* frame_ = nullptr;
  Register* registers_ = nullptr;
  const Register* constants_ = nullptr;
  const Instruction* running_ = nullptr;
  Mask running_lanes_ = 0;
  bool must_yield_ = false;
  Spin spin_;

  Address stacks_ = 0;
  std::size_t stack_bytes_ = 0;  // For each lane.
  std::size_t reserved_bytes_ = 0;
  std::array<Register, 3> thread_index_;
  dim3 numbered_for_{0, 0, 0};
};

// Of an instruction in a frame.
Site* site_in(const Frame& frame, const Instruction& instruction);

}  // namespace gpusim::ptx
