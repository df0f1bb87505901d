#include "cmdline/input/csv_row.hpp"

#include "base/text.hpp"

namespace pairgate::cmdline {

void CsvRow::split(TextInput& input, char separator) {
  cells_.clear();
  ends_.clear();
  fault_.clear();
  std::size_t line_end = input.find('\n', 0);
  const auto cell_from = [&](std::size_t start) {
    const std::string_view rest = input.window().substr(start, line_end - start);
    return rest.substr(0, rest.find(separator));
  };

  for (std::size_t start = 0; start <= line_end;) {
    if (size() == max_columns) {
      fault_ = "the row has more cells than the limit of " + with_commas(max_columns);
      return;
    }
    std::string_view cell = cell_from(start);
    if (const std::string_view text = trimmed(cell); text.starts_with('"')) {
      start = add_quoted_cell(input, start + cell.find('"'));
      if (!fault_.empty()) return;
      if (start > line_end) line_end = input.find('\n', start);
      cell = cell_from(start);
      if (!trimmed(cell).empty()) {
        fault_ = "column " + std::to_string(size() + 1) +
                 " has text after its closing quote; write a quote inside quotes as \"\"";
        return;
      }
    } else {
      cells_ += text;
    }
    ends_.push_back(cells_.size());
    start += cell.size() + 1;
  }
  length_ = line_end + 1;
}

// Returns the offset after the closing quote.
std::size_t CsvRow::add_quoted_cell(TextInput& input, std::size_t opening_quote) {
  for (std::size_t start = opening_quote + 1;;) {
    const std::size_t quote = input.find('"', start);
    if (quote == input.window().size()) {
      fault_ = "the quote that opens column " + std::to_string(size() + 1) + " is never closed";
      return quote;
    }
    cells_ += input.window().substr(start, quote - start);
    if (input.peek(quote + 1) != '"') return quote + 1;
    cells_ += '"';
    start = quote + 2;
  }
}

std::string_view CsvRow::operator[](std::size_t column) const {
  const std::size_t start = column == 0 ? 0 : ends_[column - 1];
  return std::string_view(cells_).substr(start, ends_[column] - start);
}

std::size_t CsvRow::filled_cells() const {
  std::size_t count = 0;
  for (std::size_t column = 0; column < size(); ++column) {
    if (!trimmed((*this)[column]).empty()) ++count;
  }
  return count;
}

}  // namespace pairgate::cmdline
