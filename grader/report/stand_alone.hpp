// What the reports of `simulate` and `explore` share.
#pragma once

#include "backends/stand_alone/stand_alone.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace forkjoin {

std::string format_stand_alone_findings(const StandAloneResult& result, const Style& style,
                                        bool verbose);
Json stand_alone_json(const StandAloneResult& result);

}  // namespace forkjoin
