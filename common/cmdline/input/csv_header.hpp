#pragma once

#include "cmdline/input/csv_row.hpp"
#include "cmdline/input/record.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_title_lines = 100;
inline constexpr std::string_view usual_separators = ",;\t|";

// For each column, the field that it holds, if any.
using Columns = std::vector<std::optional<std::size_t>>;

struct CsvHeader {
  char separator = ',';
  Columns columns;
  std::uint64_t extra_lines = 0;  // up to its end, that a spreadsheet gives no row
};

// Takes `row` as a header.
Columns columns_of(const CsvRow& row, Schema schema);

// The first field that the table needs and lacks, or empty.
std::string_view missing_column(const Columns& columns, Schema schema);

// Throws FileError if two columns hold one field.
void refuse_repeated_columns(const Columns& columns, Schema schema, std::uint64_t line);

// Consumes the header and any titles above it. Gives nothing if the file is blank, and throws
// FileError if it has no header with the needed columns.
std::optional<CsvHeader> read_csv_header(TextInput& input, Schema schema);

}  // namespace pairgate::cmdline
