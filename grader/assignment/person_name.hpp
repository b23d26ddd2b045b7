// Compares people's names as rosters and downloads write them.
#pragma once

#include "support/text.hpp"

namespace forkjoin {

// Folded, without punctuation. Accents count: Müller is not Möller.
Strings name_words(std::string_view name);

// The words with nothing between them, as Canvas writes a name.
std::string name_key(std::string_view name);

// The keys of the name with each of its words first: "Ada Archer" is also "Archer, Ada".
Strings name_keys(std::string_view name);

// Whether the two have a word in common, whatever its accents. `other` may have no spaces.
bool names_overlap(std::string_view name, std::string_view other);

}  // namespace forkjoin
