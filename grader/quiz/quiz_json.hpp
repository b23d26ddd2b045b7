// A quiz as JSON. The field names are a contract; docs/quiz.md lists them.
#pragma once

#include "quiz/quiz.hpp"
#include "report/json.hpp"

namespace forkjoin {

Json quiz_json(const Quiz& quiz);
Json mutations_json(const Exercise& exercise, const Answer& answer,
                    const std::vector<Mutation>& mutations);

}  // namespace forkjoin
