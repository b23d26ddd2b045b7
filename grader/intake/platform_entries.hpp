// Decides which entries of one folder a learning platform has named.
#pragma once

#include "intake/layout.hpp"

namespace forkjoin {

std::map<std::string, TopEntry> platform_entries(const EntryTree& folder, const TimeStyle& style,
                                                 const IsStudent& is_student);

}  // namespace forkjoin
