#include "classroom/html_parts.hpp"

#include <fmt/format.h>

#include "support/encoding.hpp"

namespace forkjoin {

std::string html_row(const Strings& cells, const std::string& tag) {
  return fmt::format("<tr><{0}>{1}</{0}></tr>\n", tag, join(cells, "</" + tag + "><" + tag + ">"));
}

std::string html_table(const Strings& headings, const std::string& rows) {
  return fmt::format("<div class=\"wide\"><table>\n{}{}</table></div>\n", html_row(headings, "th"),
                     rows);
}

std::string html_list(const Strings& lines) {
  std::string items;
  for (const std::string& line : lines) {
    items += "<li>" + escape_markup(line) + "</li>\n";
  }
  return items.empty() ? "" : "<ul>\n" + items + "</ul>\n";
}

std::string html_section(const std::string& title, const std::string& body) {
  return body.empty() ? "" : fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", title, body);
}

std::string html_page_without_heading(const std::string& title, const std::string& style_sheet,
                                      const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
{2}</body>
</html>
)",
                     escape_markup(title), style_sheet, body);
}

std::string html_page(const std::string& title, const std::string& style_sheet,
                      const std::string& body) {
  return html_page_without_heading(title, style_sheet,
                                   fmt::format("<h1>{}</h1>\n{}", escape_markup(title), body));
}

}  // namespace forkjoin
