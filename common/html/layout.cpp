#include "html/layout.hpp"

namespace pairgate::html {

std::string document(const char* head, const Markup& title, const Markup& body) {
  const std::string opening = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";
  return opening + head + (tag("title", title) + tag("body", body)).source() + "</html>\n";
}

Markup facts(const std::vector<std::pair<const char*, Markup>>& items) {
  Markup list;
  for (const auto& [name, value] : items) {
    if (!value.empty()) list += tag("div", tag("dt", name) + tag("dd", value));
  }
  return tag("dl", list, "facts");
}

void Table::add(const std::vector<Markup>& cells) {
  Markup row = element("th", {{"scope", "row"}}, cells.at(0));
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const Column& column = columns_.at(i);
    row += element("td",
                   {{"class", column.is_number ? "number" : "text"}, {"data-title", column.title}},
                   cells[i].empty() ? cells[i] : tag("span", cells[i]));
  }
  rows_ += tag("tr", row);
}

Markup Table::markup() const {
  Markup titles;
  for (const auto& [title, is_number] : columns_)
    titles += element("th", {{"scope", "col"}, {"class", is_number ? "number" : "text"}}, title);
  return tag("div", tag("table", tag("thead", tag("tr", titles)) + tag("tbody", rows_)), "rows");
}

}  // namespace pairgate::html
