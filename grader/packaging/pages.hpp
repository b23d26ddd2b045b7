// Edits Markdown pages for a handout, which has only a part of the course.
#pragma once

#include "support/files.hpp"

namespace forkjoin {

// A link to a file that is not there, seen from `folder`, becomes its text.
std::string without_dead_links(std::string_view page, const fs::path& folder);

// Replaces the text under that heading, up to the next heading, or else the paragraph or the
// table's row that starts with those words. A page that has none of them stays as it is.
std::string with_passage_replaced(std::string_view page, std::string_view start,
                                  std::string_view replacement);

// Replaces each listing whose file is in a folder with that name, such as "solutions/04-a/b/".
std::string without_listings_from(std::string_view page, std::string_view folder);

// Markdown that shows the text as it is: on one line, or with its own lines and paragraphs.
std::string markdown_literal(std::string_view text);
std::string markdown_literal_lines(std::string_view text);

}  // namespace forkjoin
