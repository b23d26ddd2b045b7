#include "gpusim/runtime/findings.hpp"

#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

constexpr std::size_t most_findings = 20;

// One number for a size in one dimension.
std::string tuple_text(uint3 values, dim3 size) {
  std::string text = std::to_string(values.x);
  if (size.y == 1 && size.z == 1) {
    return text;
  }
  text += ", " + std::to_string(values.y);
  return "(" + text + (size.z == 1 ? "" : ", " + std::to_string(values.z)) + ")";
}

std::string index_text(unsigned rank, dim3 size) {
  return tuple_text(index_in(size, rank), size);
}

void name_the_launch(Finding& finding) {
  if (const Grid* grid = device().grid) {
    finding.launch = describe(grid->launch);
  }
}

}  // namespace

std::string describe(const Launch& launch) {
  return launch.kernel + "<<<" + tuple_text(launch.grid, launch.grid) + ", " +
         tuple_text(launch.block, launch.block) + ">>>";
}

void Findings::add(const Site* first, const Site* second, TentativeFinding suspicion) {
  seen_.insert({first, second});
  if (suspicion.finding.fault == Fault::race) {
    racing_.insert({first, second});
  }
  name_the_launch(suspicion.finding);
  suspicions_.push_back(std::move(suspicion));
  if (device().grid == nullptr) {
    deliver();
  }
}

void Findings::deliver() {
  for (const auto& [finding, unless_a_guess, unless_it_races] : std::exchange(suspicions_, {})) {
    if ((unless_a_guess != nullptr && unless_a_guess->is_guess) ||
        (unless_it_races != nullptr && racing_.contains(unless_it_races))) {
      continue;
    }
    // One for each set of lines, however many instructions they have.
    std::set<std::string> lines;
    for (const Place& place : finding.places) {
      lines.insert(place.file + std::to_string(place.line));
    }
    std::string key(1, static_cast<char>(finding.fault));
    for (const std::string& line : lines) {
      key += line;
    }
    if (delivered_.size() < most_findings && delivered_.insert(key).second) {
      observer::on_finding(finding);
    }
  }
}

void fatal(Finding finding) {
  const Findings& findings = device().findings;
  if (findings.before_fatal != nullptr) {
    findings.before_fatal();
  }
  if (finding.places.empty()) {
    const bool is_running = device().grid != nullptr && findings.place_of_running_code != nullptr;
    const Place place = is_running ? findings.place_of_running_code() : Place();
    finding.places = {place.file.empty() ? place_of(device().sites.on_host()) : place};
  }
  name_the_launch(finding);
  device().findings.deliver();
  observer::on_finding(finding);
  observer::on_fault_that_ends_the_run();
}

void unsupported(const std::string& what) {
  fatal({.fault = Fault::unsupported, .message = "the simulator does not support " + what});
}

Place place_with(const Site* site, std::string note) {
  Place place = place_of(site);
  place.note = std::move(note);
  return place;
}

Place place_of_lane(const Warp& warp, unsigned lane, const std::string& action) {
  return place_of_thread(warp.block->threads->site_of(warp, lane), warp.grid->work,
                         warp.block->unit, warp.thread(lane), action);
}

Place place_of_thread(const Site* site, const Work& work, Unit unit, unsigned thread,
                      const std::string& action) {
  const std::string name = name_of_thread(work, unit, thread);
  return place_with(site, action.empty() ? name : name + " " + action);
}

std::string name_of_thread(const Work& work, Unit unit, unsigned thread) {
  return "block " + index_text(work.order.block_after(unit - work.first), work.grid) + ", thread " +
         index_text(thread, work.block);
}

std::string describe_bytes(std::size_t bytes) {
  return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
}

std::string describe(const Region& region) {
  constexpr std::array<const char*, 5> spaces = {"global", "constant", "managed", "pinned",
                                                 "shared"};
  const std::string memory = describe_bytes(region.bytes) + " of " +
                             (region.is_dynamic_shared() ? "dynamic " : "") +
                             spaces.at(static_cast<std::size_t>(region.space)) + " memory";
  return region.name.empty() ? "an array with " + memory : "`" + region.name + "` (" + memory + ")";
}

}  // namespace gpusim
