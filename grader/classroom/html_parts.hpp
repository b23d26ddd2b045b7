// The markup that the pages about a class share. They have no script and fetch nothing.
#pragma once

#include "support/text.hpp"

namespace forkjoin {

// The cells, the headings, the rows, a section's title and the bodies are markup already.
std::string html_row(const Strings& cells, const std::string& tag = "td");
std::string html_table(const Strings& headings, const std::string& rows);
std::string html_section(const std::string& title, const std::string& body);  // Empty without one.

// The lines and this title are text.
std::string html_list(const Strings& lines);
std::string html_page(const std::string& title, const std::string& style_sheet,
                      const std::string& body);
std::string html_page_without_heading(const std::string& title, const std::string& style_sheet,
                                      const std::string& body);

}  // namespace forkjoin
