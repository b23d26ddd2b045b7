// Collects what the simulator finds, and says where it happened.
#pragma once

#include <set>

#include "gpusim/runtime/regions.hpp"
#include "gpusim/runtime/streams.hpp"

namespace gpusim {

struct Warp;

// A finding that later events of the same launch may withdraw.
struct TentativeFinding {
  Finding finding;
  const Site* unless_a_guess = nullptr;
  const Site* unless_it_races = nullptr;  // A read that comes too early also looks uninitialised.
};

class Findings {
 public:
  // Whether a fault between these two has yet to be reported. Either may be null.
  bool is_new(const Site* first, const Site* second) const {
    return !seen_.contains({first, second});
  }

  // The run goes on.
  void add(const Site* first, const Site* second, TentativeFinding suspicion);
  void deliver();

  // The front end sets these. The first gives no file if none of a kernel's code is running.
  Place (*place_of_running_code)() = nullptr;
  void (*before_fatal)() = nullptr;

 private:
  std::set<std::pair<const Site*, const Site*>> seen_;
  std::set<const Site*> racing_;
  std::set<std::string> delivered_;
  std::vector<TentativeFinding> suspicions_;
};

// Ends the run. Without places, the finding gets that of the running code.
[[noreturn]] void fatal(Finding finding);
[[noreturn]] void unsupported(const std::string& what);

Place place_with(const Site* site, std::string note);

// With a note such as "block 3, thread 17 writes".
Place place_of_lane(const Warp& warp, unsigned lane, const std::string& action);
Place place_of_thread(const Site* site, const Work& work, Unit unit, unsigned thread,
                      const std::string& action);
std::string name_of_thread(const Work& work, Unit unit, unsigned thread);

// "`tile`, 4096 bytes of shared memory"
std::string describe(const Region& region);
std::string describe_bytes(std::size_t bytes);

}  // namespace gpusim
