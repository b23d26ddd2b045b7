#include "gpusim/native/trial.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string_view>

#include "gpusim/native/lane.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

// Huge and of opposite signs as numbers of any type, so that each wins a maximum or a minimum.
constexpr std::uint64_t usual_value = 0x7E5A3C1D7E5A3C1D;
constexpr std::uint64_t other_value = 0xF9A5C3E2F9A5C3E2;

// A fork costs milliseconds, and a program may launch the same kernel very often.
constexpr int most_trials_of_a_shuffle = 40;

bool is_the_copy = false;
pid_t copy = 0;
std::uint64_t* digest_of_copy = nullptr;  // Both processes see it.
Place* first_reader = nullptr;

std::uint64_t digest_of_memory() {
  std::uint64_t digest = 1;
  for (const auto& [start, region] : device().regions.all()) {
    if (region->freed == nullptr && region->space != Space::shared) {
      digest = (digest * 31) + std::hash<std::string_view>()({as_pointer(start), region->bytes});
    }
  }
  return digest;
}

void start_trial(const Lane& lane, unsigned source) {
  static void* const page = mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  digest_of_copy = static_cast<std::uint64_t*>(page);
  *digest_of_copy = 0;
  first_reader = new Place(
      place_of_lane(*lane.warp, lane.thread % 32, "reads lane " + std::to_string(source)));
  copy = fork();
  if (copy < 0) {
    unsupported("shuffles from absent lanes where it cannot start a process");
  }
  is_the_copy = copy == 0;
  if (is_the_copy) {
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    device().findings.before_fatal = [] { _exit(0); };  // The copy must never report anything.
  }
}

}  // namespace

std::uint64_t undefined_value(const Lane& lane, unsigned source) {
  if (first_reader == nullptr && ++device().sites.at(lane.at)->trials <= most_trials_of_a_shuffle) {
    start_trial(lane, source);
  }
  return is_the_copy ? other_value : usual_value;
}

void conclude_trial() {
  if (first_reader == nullptr) {
    return;
  }
  const std::uint64_t digest = digest_of_memory();
  if (is_the_copy) {
    *digest_of_copy = digest;
    _exit(0);
  }
  while (waitpid(copy, nullptr, 0) < 0 && errno == EINTR) {
  }
  const std::unique_ptr<Place> place(std::exchange(first_reader, nullptr));
  if (*digest_of_copy != digest) {
    Finding finding = shuffle_from_absent_lane();
    finding.places = {*place};
    fatal(std::move(finding));
  }
}

}  // namespace gpusim
