// Places in the running program: an instruction together with the calls that led to it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gpusim/observer.hpp"

namespace gpusim {

using Address = std::uintptr_t;

// The sites form a tree, whose paths are call stacks.
struct Site {
  Site* caller = nullptr;
  Address pc = 0;
  int depth = 0;
  mutable std::uint32_t number = 0;  // Given out by Sites::number_of.
  bool is_guess = false;             // A read that an atomic operation has been seen to confirm.
  int trials = 0;
  std::vector<std::unique_ptr<Site>> callees;
  mutable std::optional<Place> place;
  mutable bool is_launch_stub = false;
};

// A site that has not been looked up yet.
struct Position {
  Site* caller = nullptr;
  Address pc = 0;

  bool operator==(const Position&) const = default;
};

// Without optimisation the code of a function lies in source order, so this is "comes earlier".
bool operator<(Position first, Position second);

// While a node of a graph runs, where it was made. Sites::on_host gives this instead of the launch.
inline thread_local Site* site_of_replayed_call = nullptr;

class Sites {
 public:
  // As many as an entry of the shadow memory can name.
  static constexpr std::uint32_t most_numbers = 1 << 18;

  Site* root() { return &root_; }

  Site* at(Position position) {
    Site*& recent =
        recent_[(position.pc ^ (reinterpret_cast<Address>(position.caller) >> 4)) % recent_.size()];
    if (recent == nullptr || recent->pc != position.pc || recent->caller != position.caller) {
      recent = find_or_add(position);
    }
    return recent;
  }

  // Where the host's code has called the simulator.
  Site* on_host();

  std::uint32_t number_of(const Site* site);
  const Site* numbered(std::uint32_t number) const { return numbered_[number]; }

 private:
  static Site* find_or_add(Position position);

  Site root_;
  std::array<Site*, 4096> recent_{};
  std::vector<const Site*> numbered_ = {&root_};
};

// Whether a finding may name a line of this file: it is not of a library or of the simulator.
bool is_users_source(const std::string& file);

}  // namespace gpusim
