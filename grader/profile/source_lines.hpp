// Finds, names and quotes the lines of an answer that a profile points to.
#pragma once

#include "course/answer.hpp"
#include "profile/profile.hpp"

namespace forkjoin {

// The line of the answer that a tool means by this path. None if it is another file's.
SourceLine line_of_answer(const Answer& answer, const std::string& path, int line);

// Such as "sum.cpp:12".
std::string place_text(const SourceLine& place, std::string_view otherwise = "");

// Safe to print.
std::string code_of(const SourceLine& place, const Answer& answer, std::string_view otherwise = "");

}  // namespace forkjoin
