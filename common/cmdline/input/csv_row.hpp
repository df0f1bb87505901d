#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cmdline/input/text_input.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_columns = 16384;

// One row of a table, split into cells by RFC 4180. Spaces outside quotes are dropped.
class CsvRow {
 public:
  // Splits the row at the front of the window, and consumes nothing.
  void split(TextInput& input, char separator);

  // Why the row is malformed, or empty. The cells before the fault are kept.
  const std::string& fault() const { return fault_; }
  // In the window, with the line end.
  std::size_t length() const { return length_; }

  std::size_t size() const { return ends_.size(); }
  std::string_view operator[](std::size_t column) const;
  std::size_t filled_cells() const;

 private:
  std::size_t add_quoted_cell(TextInput& input, std::size_t opening_quote);

  std::string cells_;  // one after another
  std::vector<std::size_t> ends_;
  std::size_t length_ = 0;
  std::string fault_;
};

}  // namespace pairgate::cmdline
