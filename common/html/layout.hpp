// Documents, tables and lists. Each program's style sheet gives them their look.
#pragma once

#include <vector>

#include "html/markup.hpp"

namespace pairgate::html {

// `head` is not escaped, so it must be a constant.
std::string document(const char* head, const Markup& title, const Markup& body);

// Names with their values. An empty value is left out.
Markup facts(const std::vector<std::pair<const char*, Markup>>& items);

// Each cell carries its column's title, so that on a phone a row can become a block.
class Table {
 public:
  struct Column {
    std::string title;
    bool is_number = false;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}
  void add(const std::vector<Markup>& cells);
  Markup markup() const;
  Markup or_else(const Markup& nothing) const { return rows_.empty() ? nothing : markup(); }

 private:
  std::vector<Column> columns_;
  Markup rows_;
};

}  // namespace pairgate::html
