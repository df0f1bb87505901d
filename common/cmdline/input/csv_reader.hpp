#pragma once

#include <cstring>

#include "cmdline/errors.hpp"
#include "cmdline/input/record.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_title_lines = 100;

// A fault in one row alone: the record has its place, and the reader can go on.
class RowError : public FileError {
 public:
  RowError(std::uint64_t line, const std::string& cause) : FileError(line, cause) {}

  // Without the line's number.
  std::string cause() const { return std::strchr(what(), ':') + 2; }
};

// Reads a table with a header. Every value is text, or absent where a row ends early.
std::unique_ptr<RecordReader> read_csv(TextInput& input, Schema schema);

// Throws FileError for a header that names a column twice.
bool is_csv_header(std::string_view line, Schema schema);

}  // namespace pairgate::cmdline
