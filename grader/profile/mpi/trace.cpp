#include "profile/mpi/trace.hpp"

#include <algorithm>

namespace forkjoin::ranks {
namespace {

// A letter, numbers, and perhaps a name, between spaces.
struct TraceField {
  char kind = 0;
  std::vector<std::uint64_t> numbers;
  std::string_view name;

  double real(std::size_t index) const { return static_cast<double>(numbers.at(index)); }
};

TraceField split_field(const std::string& text) {
  TraceField field{.kind = text.empty() ? '\0' : text[0]};
  const char* at = text.data() + (text.empty() ? 0 : 1);
  const char* const end = text.data() + text.size();
  while (at != end && *at == ' ') {
    std::uint64_t number = 0;
    const auto [next, error] = std::from_chars(++at, end, number);
    if (error != std::errc()) {
      break;
    }
    field.numbers.push_back(number);
    at = next;
  }
  field.name = {at, end};
  return field;
}

bool is_call_name(std::string_view name) {
  return name.starts_with("MPI") && name.size() <= 40 &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return letter == '_' || (letter < 128 && std::isalnum(letter) != 0);
         });
}

std::optional<Step> step_in(const TraceField& field) {
  const std::vector<std::uint64_t>& numbers = field.numbers;
  const auto kind = static_cast<Step::Kind>(field.kind);
  if (field.kind == 's' && numbers.size() == 2) {
    return Step{.kind = kind, .partner = numbers[0], .messages = 1, .bytes = field.real(1)};
  }
  if (std::string_view("wrpl").find(field.kind) != std::string_view::npos && numbers.size() == 2) {
    return Step{.kind = kind, .partner = numbers[0], .id = numbers[1]};
  }
  if (field.kind == 'j' && numbers.size() == 8) {
    return Step{.kind = kind,
                .partner = numbers[0],
                .id = numbers[1],
                .messages = field.real(6),
                .bytes = field.real(7),
                .members = numbers[2],
                .rounds = field.real(3),
                .bytes_through_port = field.real(4),
                .bytes_taken = field.real(5)};
  }
  return std::nullopt;
}

bool add_field(const TraceField& field, RankTrace& trace) {
  const std::vector<std::uint64_t>& numbers = field.numbers;
  if (field.kind == 'c' && numbers.size() == 2 && is_call_name(field.name)) {
    trace.calls.push_back({std::string(field.name), numbers[1], 1e-9 * field.real(0), {}});
    return true;
  }
  if (field.kind == 'x' && numbers.size() >= 2) {
    trace.samples.push_back({field.real(0), numbers[1] != 0, {numbers.begin() + 2, numbers.end()}});
    return true;
  }
  const std::optional<Step> step = step_in(field);
  if (!step || trace.calls.empty()) {
    return false;
  }
  trace.calls.back().steps.push_back(*step);
  return true;
}

// The numbers of collective calls differ from pass to pass.
bool is_same_call(const TracedCall& one, const TracedCall& other) {
  return one.address == other.address &&
         std::ranges::equal(one.steps, other.steps, [](const Step& left, const Step& right) {
           return left.kind == right.kind && left.partner == right.partner &&
                  left.bytes == right.bytes;
         });
}

bool has_same_calls(const JobTrace& one, const JobTrace& other) {
  return std::ranges::equal(one, other, [](const RankTrace& left, const RankTrace& right) {
    return !left.has_chosen && std::ranges::equal(left.calls, right.calls, is_same_call);
  });
}

void keep_least_work(RankTrace& kept, const RankTrace& other) {
  for (std::size_t call = 0; call < kept.calls.size(); ++call) {
    double& work = kept.calls[call].work_before;
    work = std::min(work, other.calls[call].work_before);
  }
  kept.last_work = std::min(kept.last_work, other.last_work);
}

// The lowest is the best to start from. Samples slow a pass down, and threads take work from it.
std::pair<int, double> merit_of(const JobTrace& pass) {
  double work = 0;
  for (const RankTrace& rank : pass) {
    work += rank.work();
  }
  const bool is_unordered = std::ranges::any_of(pass, &RankTrace::is_unordered);
  return {(pass.at(0).pass == 'p' ? 2 : 0) + (is_unordered ? 1 : 0), work};
}

}  // namespace

double RankTrace::work() const {
  double seconds = last_work;
  for (const TracedCall& call : calls) {
    seconds += call.work_before;
  }
  return seconds;
}

std::optional<RankTrace> read_rank_trace(const Strings& record) {
  if (record.size() < 3 || record[0] != "rank-trace" || record[1].size() != 1) {
    return std::nullopt;
  }
  RankTrace trace{.pass = record[1][0]};
  for (std::size_t index = 2; index + 1 < record.size(); ++index) {
    if (!add_field(split_field(record[index]), trace)) {
      return std::nullopt;
    }
  }
  const TraceField end = split_field(record.back());
  if (end.kind != 'e' || end.numbers.size() != 5) {
    return std::nullopt;
  }
  trace.last_work = 1e-9 * end.real(0);
  trace.threads = static_cast<int>(std::clamp(end.real(1), 1.0, 1e4));
  trace.is_cut = end.numbers[2] != 0;
  trace.has_chosen = end.numbers[3] != 0;
  trace.is_unordered = end.numbers[4] != 0;
  return trace;
}

JobTrace combine_passes(const std::vector<JobTrace>& passes) {
  const JobTrace& best = *std::ranges::min_element(passes, {}, merit_of);
  JobTrace combined = best;
  for (const JobTrace& pass : passes) {
    if (&pass == &best || pass.size() != best.size()) {
      continue;
    }
    const bool is_comparable =
        (pass[0].pass == 'p') == (best[0].pass == 'p') && has_same_calls(best, pass);
    for (std::size_t rank = 0; rank < combined.size(); ++rank) {
      RankTrace& kept = combined[rank];
      if (is_comparable) {
        keep_least_work(kept, pass[rank]);
      }
      kept.samples.insert(kept.samples.end(), pass[rank].samples.begin(), pass[rank].samples.end());
      kept.threads = std::max(kept.threads, pass[rank].threads);
    }
  }
  return combined;
}

}  // namespace forkjoin::ranks
