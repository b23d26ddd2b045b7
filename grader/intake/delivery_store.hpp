// What a results folder remembers of the downloads that it has seen, so that a later run can bring
// only a part of the class.
#pragma once

#include "intake/delivery.hpp"

namespace forkjoin {

fs::path delivery_file(const fs::path& results);

// Throws UsageError if the file is damaged, or from a later Forkjoin.
std::vector<Delivery> load_deliveries(const fs::path& results, const Assignment& assignment);
void save_deliveries(const fs::path& results, const std::vector<Delivery>& deliveries);

}  // namespace forkjoin
