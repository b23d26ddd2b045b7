// Gives the scheduler an interpreter for each warp of a block.
#include "gpusim/ptx/interpreter.hpp"

namespace gpusim::ptx {
namespace {

class PtxThreads final : public Threads {
 public:
  void start(Block& block) override {
    barriers_ = {};
    while (warps_.size() < block.warps.size()) {
      warps_.push_back(std::make_unique<Interpreter>());
    }
    for (Warp& warp : block.warps) {
      warps_[warp.number]->start(warp, barriers_);
    }
  }

  void step(Warp& warp) override { warps_[warp.number]->step(); }

  const Site* site_of(const Warp& warp, unsigned lane) const override {
    return warps_[warp.number]->site_of(lane);
  }

  // It is huge as a number of any type.
  LaneValue value_of_absent_lane(Warp& warp, unsigned lane) override {
    const Origin origin{.kind = Origin::Kind::absent_lane,
                        .site = site_of(warp, lane),
                        .detail = warp.operands[lane].source};
    return {0x7E5A3C1D7E5A3C1D, warps_[warp.number]->new_origin(origin, lane)};
  }

  std::optional<unsigned> find_thread_past_barrier(const Block& block) override {
    const unsigned waiting = block.arrivals[0].thread;
    const LoopCount own = warps_[waiting / 32]->loops[waiting % 32];
    for (const Warp& warp : block.warps) {
      Interpreter& machine = *warps_[warp.number];
      for (const unsigned lane : LanesIn(own.tests == 0 || own.has_left ? 0 : warp.ended)) {
        if (machine.loops[lane].loop == own.loop && machine.loops[lane].tests > own.tests) {
          return warp.thread(lane);
        }
      }
      if (std::exchange(machine.has_counted_loops, false)) {
        machine.loops = {};
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::unique_ptr<Interpreter>> warps_;
  std::array<NamedBarrier, 16> barriers_{};
};

}  // namespace

std::unique_ptr<Threads> PtxGrid::new_threads() const {
  return std::make_unique<PtxThreads>();
}

}  // namespace gpusim::ptx
