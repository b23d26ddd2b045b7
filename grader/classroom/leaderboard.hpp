// A ranking of the class that can be published, because it has only pseudonyms and numbers.
//
// A pseudonym comes from a keyed hash (SipHash) of the student's id. The key is random and stays in
// state/, so a classmate who knows every id cannot compute one. Equal results are listed in the
// order of their pseudonyms, which says nothing about the order of the ids.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// If the assignment has a leaderboard. A team has one pseudonym, and a held student has none.
void set_pseudonyms(Gradebook& book, const Store& store);

std::string leaderboard_page(const Gradebook& book, const std::string& style_sheet);

}  // namespace forkjoin
