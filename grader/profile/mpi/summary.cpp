#include "profile/mpi/summary.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace forkjoin::ranks {
namespace {

using SiteKey = std::pair<SourceLine, std::string>;

void count_calls(JobSummary& job, std::map<SiteKey, CallSite>& sites) {
  std::vector<double> ends(job.trace.size());  // Of single messages, at each rank.
  double singles = 0;
  for (std::size_t rank = 0; rank < job.trace.size(); ++rank) {
    for (const TracedCall& call : job.trace[rank].calls) {
      CallSite& site = sites[{job.line_at(call.address), call.name}];
      ++site.calls;
      for (const Step& step : call.steps) {
        const bool is_single = step.kind == Step::Kind::send;
        if (is_single && (step.partner == rank || step.partner >= ends.size())) {
          continue;
        }
        site.messages += step.messages;
        site.bytes += step.bytes;
        if (is_single) {
          site.sends_single_messages = true;
          ++singles;
          ++ends[rank];
          ++ends[step.partner];
        }
      }
    }
  }
  job.hub = std::ranges::max_element(ends) - ends.begin();
  // A few messages beside collective calls make no hub.
  job.share_of_hub =
      singles + 1 < static_cast<double>(ends.size()) ? 0 : ends[job.hub] / std::max(singles, 1.0);
}

void add_up_spans(JobSummary& job, std::map<SiteKey, CallSite>& sites) {
  std::map<std::tuple<std::size_t, std::size_t, SiteKey>, double> waits;
  for (std::size_t rank = 0; rank < job.trace.size(); ++rank) {
    for (const ReplayedSpan& span : job.replayed.spans[rank]) {
      if (span.kind == TimelineSpan::Kind::work) {
        continue;
      }
      const TracedCall& call = job.trace[rank].calls[span.call];
      const SiteKey key = {job.line_at(call.address), call.name};
      if (span.kind == TimelineSpan::Kind::wait) {
        sites[key].waiting += span.end - span.start;
        waits[{rank, span.awaited, key}] += span.end - span.start;
      } else {
        sites[key].transferring += span.end - span.start;
      }
    }
  }
  for (const auto& [key, seconds] : waits) {
    const auto& [rank, awaited, site] = key;
    job.waits.push_back({rank, awaited, site.first, site.second, seconds});
  }
  std::ranges::stable_sort(job.waits, std::greater(), &WaitForRank::seconds);
}

}  // namespace

double JobSummary::total_work() const {
  return std::accumulate(work.begin(), work.end(), 0.0);
}

double JobSummary::median_work() const {
  std::vector<double> sorted = work;
  std::ranges::sort(sorted);
  return sorted.at((sorted.size() - 1) / 2);
}

std::size_t JobSummary::busiest() const {
  return std::ranges::max_element(work) - work.begin();
}

int JobSummary::threads() const {
  return std::ranges::max_element(trace, {}, &RankTrace::threads)->threads;
}

bool JobSummary::any_rank(bool RankTrace::* flag) const {
  return std::ranges::any_of(trace, flag);
}

double JobSummary::communication_share() const {
  return replayed.seconds > 0 ? 1 - (seconds_on_free_network / replayed.seconds) : 0;
}

SourceLine JobSummary::line_at(std::uint64_t address) const {
  const auto found = lines.find(address);
  return found == lines.end() ? SourceLine() : found->second;
}

std::map<SourceLine, double> JobSummary::work_by_line(std::size_t rank) const {
  std::map<SourceLine, double> seconds;
  double total = 0;
  for (const WorkSample& sample : trace[rank].samples) {
    const auto own = std::ranges::find_if(
        sample.addresses, [&](std::uint64_t address) { return lines.contains(address); });
    if (own != sample.addresses.end() && sample.weight > 0) {
      seconds[line_at(*own)] += sample.weight;
      total += sample.weight;
    }
  }
  for (auto& [line, share] : seconds) {
    share *= work[rank] / total;
  }
  return seconds.empty() ? std::map<SourceLine, double>{{{}, work[rank]}} : seconds;
}

JobSummary summarise(JobTrace trace, LineOfAddress lines, Counts counts, bool is_hybrid) {
  JobSummary job{.trace = std::move(trace),
                 .lines = std::move(lines),
                 .counts = counts,
                 .is_hybrid = is_hybrid};
  job.replayed = replay(job.trace, {});
  job.seconds_on_free_network = replay(job.trace, {0, 0}).seconds;
  job.seconds_without_work = replay(job.trace, {}, 0).seconds;
  if (job.any_rank(&RankTrace::is_cut)) {
    job.seconds_without_work =
        std::max(job.seconds_without_work, counts.rounds * NetworkModel().latency);
  }
  for (const RankTrace& rank : job.trace) {
    job.work.push_back(rank.work());
  }
  std::map<SiteKey, CallSite> sites;
  count_calls(job, sites);
  add_up_spans(job, sites);
  for (auto& [key, site] : sites) {
    std::tie(site.place, site.name) = key;
    job.sites.push_back(std::move(site));
  }
  std::ranges::stable_sort(job.sites, std::greater(),
                           [](const CallSite& site) { return site.waiting + site.transferring; });
  return job;
}

std::vector<std::uint64_t> addresses_in(const JobTrace& trace) {
  std::set<std::uint64_t> of_calls;
  std::set<std::uint64_t> of_samples;
  for (const RankTrace& rank : trace) {
    for (const TracedCall& call : rank.calls) {
      of_calls.insert(call.address);
    }
    for (const WorkSample& sample : rank.samples) {
      of_samples.insert(sample.addresses.begin(), sample.addresses.end());
    }
  }
  std::vector<std::uint64_t> addresses(of_calls.begin(), of_calls.end());
  addresses.insert(addresses.end(), of_samples.begin(), of_samples.end());
  return addresses;
}

}  // namespace forkjoin::ranks
