// What the store's statements are made of. Nothing outside the store includes this.
#pragma once

#include <fmt/format.h>

#include "sql/database.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

using Row = sql::Statement;
using sql::first_column;

// A table's next id. Writers run alone, so ids have no gaps, and rise as they are committed.
inline std::string next_id(std::string_view table) {
  return fmt::format("(SELECT coalesce(max(id), 0) + 1 FROM {})", table);
}

// The same for entries and cases, whose numbers people quote. These leap after a setback.
inline std::string next_number(std::string_view table) {
  return fmt::format(
      "(SELECT coalesce(max(id), 0) + 1 FROM (SELECT max(id) AS id FROM {}"
      " UNION ALL SELECT max(last_number) FROM recoveries) ids)",
      table);
}

// "The column is parameter N, unless that is empty", in a form that lets an index be used.
inline std::string filter(std::string_view column, int parameter, std::string_view value) {
  return fmt::format("{} = ?{}", value.empty() ? "''" : column, parameter);
}

// "In the period of parameter N, unless that is 0". Only PostgreSQL has an index that also gives
// the order.
inline std::string in_period(Snapshot db, int parameter, std::uint32_t period) {
  const bool has_index = period != 0 && db->dialect() == sql::Dialect::postgres;
  return has_index ? fmt::format("period = ?{}", parameter)
                   : fmt::format("?{} IN (0, period)", parameter);
}

// Adds what `make` gives for up to `size` rows, whose first column is their key. Returns the next
// page's token. The query needs a limit of one more.
template <class List, class Make>
std::string fill_page(sql::Statement& rows, int size, List* list, const Make& make) {
  std::string last;
  for (int taken = 0; rows.next(); ++taken) {
    if (taken == size) return last;
    *list->Add() = make(rows);
    last = rows.text(0);
  }
  return {};
}

// The same, as a whole response, of which `items` gives the list.
template <class Response, class List, class Make>
Response page_from(sql::Statement& rows, int size, List* (Response::*items)(), const Make& make) {
  Response response;
  response.set_next_page_token(fill_page(rows, size, (response.*items)(), make));
  return response;
}

}  // namespace pairgate::toll::backend
