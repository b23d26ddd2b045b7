// Shows similar answers in HTML. The size is bounded, however many students hand in the same file.
#pragma once

#include "classroom/similar.hpp"

namespace forkjoin {

// For report.html: the first entries, with links to the page. Empty if no exercise is assigned.
std::string similarity_section(const ClassSimilarity& found);

// The ranked list, and the answers side by side. `style_sheet` is that of report.html.
std::string similarity_page(const ClassSimilarity& found, const std::string& title,
                            const std::string& style_sheet);

}  // namespace forkjoin
