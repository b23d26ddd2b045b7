// Migrates a results folder that has no state/deliveries.json. Its class is rebuilt from
// results.json, the files in sources/, and the digests in state/results/.
#pragma once

#include "intake/delivery.hpp"
#include "report/json.hpp"

namespace forkjoin {

// The students in results.json; none if there is no such file. Throws UsageError if it is damaged.
Json reported_students(const fs::path& results);

// By exercise, the digest of each file that was graded for that student.
std::map<std::string, std::string> reported_digests(const fs::path& results, const Json& student);

std::vector<Delivery> deliveries_in_reports(const fs::path& results, const Assignment& assignment);

// Whether `fresh` is the same work under its right name: "2026" was cut from archer_2026_12_11.
bool was_misnamed(const Delivery& reported, const Delivery& fresh);

}  // namespace forkjoin
