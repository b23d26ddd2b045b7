#include "backends/mpi/ranks.hpp"

#include <algorithm>
#include <map>

#include "checks/transcript.hpp"

namespace forkjoin {
namespace {

using Records = std::vector<Strings>;

// What one rank sent before the first test, and then from the start of each.
using Story = std::vector<Records>;

bool has_kind(const Records& records, std::string_view kind) {
  return std::ranges::any_of(records, [&](const Strings& one) { return field(one, 0) == kind; });
}

void tell(const Records& records, int rank, Records& merged) {
  Strings where;
  for (const Strings& record : records) {
    const std::string kind = field(record, 0);
    if (kind == "team") {
      where = {"input", "ranks", field(record, 1), "on rank", std::to_string(rank)};
      merged.push_back(where);
    } else if (kind == "input" && !where.empty()) {
      merged.push_back(where + Strings(record.begin() + 1, record.end()));
    } else {
      merged.push_back(record);
    }
  }
}

}  // namespace

std::vector<Strings> merge_ranks(const std::vector<Strings>& records) {
  std::map<int, Story> stories;
  std::optional<int> ended;
  std::optional<std::string> log;
  for (const Strings& record : records) {
    const std::string kind = field(record, 0);
    const int rank = leading_number<int>(field(record, 1)).value_or(0);
    if (kind == "rank" && record.size() > 2) {
      Story& story = stories[rank];
      if (story.empty() || record[2] == "start") {
        story.emplace_back();
      }
      story.back().emplace_back(record.begin() + 2, record.end());
    } else if (kind == "rank-ended") {
      ended = rank;
    } else if (kind == "launcher-log") {
      log = field(record, 1);
    }
  }
  const int last_rank = ended.value_or(0);
  const Story& last = stories[last_rank];
  // A rank that ended before it booted is for the caller to judge: its sanitizer did not start.
  if (last.empty() ? log && !ended : !has_kind(last[0], "mpi-started")) {
    const std::string words = join(words_of(replace_all(log.value_or(""), "--", "")), " ");
    return {{"boot"}, {"fault", "grader-error", "Open MPI did not start. " + words.substr(0, 600)}};
  }
  Records merged;
  for (std::size_t part = 0; part < last.size(); ++part) {
    const bool cut_short = part + 1 == last.size() &&
                           (!has_kind(last[part], "finished") || has_kind(last[part], "stopped"));
    const auto failed = std::ranges::find_if(stories, [&](const auto& entry) {
      return part < entry.second.size() && has_kind(entry.second[part], "fail");
    });
    int rank = failed == stories.end() ? 0 : failed->first;
    rank = cut_short || part >= stories[rank].size() ? last_rank : rank;
    tell(stories[rank][part], rank, merged);
  }
  return merged;
}

std::vector<Strings> merge_job(const std::vector<Records>& of_each_rank, const Records& of_relay) {
  Records records;
  for (std::size_t rank = 0; rank < of_each_rank.size(); ++rank) {
    for (const Strings& record : of_each_rank[rank]) {
      records.push_back(Strings{"rank", std::to_string(rank)} + record);
    }
  }
  for (const Strings& record : of_relay) {
    if (field(record, 0) == "rank-ended") {
      const std::size_t rank = leading_number<std::size_t>(field(record, 1)).value_or(0);
      records.push_back({"rank-ended", std::to_string(rank < of_each_rank.size() ? rank : 0)});
    } else if (field(record, 0) == "launcher-log") {
      records.push_back(record);
    }
  }
  Records merged = merge_ranks(records);
  const Strings tests = test_names_in(merged);
  const auto is_complete = [&](const Records& own) {
    return has_kind(own, "finished") && test_names_in(own) == tests;
  };
  if (!std::ranges::all_of(of_each_rank, is_complete)) {
    std::erase(merged, Strings{"finished"});
  }
  return merged;
}

}  // namespace forkjoin
