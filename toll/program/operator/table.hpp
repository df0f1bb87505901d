// Results as rows of named cells, for people, as lines of JSON, or as CSV.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cmdline/output/file.hpp"

namespace pairgate::toll::office {

using Names = std::vector<std::string_view>;

struct Cell {
  static Cell text(std::string_view value);
  static Cell number(std::string written) { return {written, std::move(written), true}; }
  static Cell count(std::uint64_t value) { return number(std::to_string(value)); }
  static Cell flag(bool value) { return {value ? "yes" : "no", value ? "true" : "false"}; }
  // Of 0, nothing.
  static Cell time(std::int64_t seconds);
  // Only JSON shows it.
  static Cell list(const std::vector<Cell>& items);

  std::string shown{};  // safe on a terminal
  std::string json = "null";
  bool is_number = false;
};

// Names must outlive it.
class Row {
 public:
  // Replaces any cell of that name.
  Row& set(std::string_view name, Cell cell);
  Row& set(std::string_view name, std::string_view text) { return set(name, Cell::text(text)); }
  Row& append(const Row& more);
  Row& remove(std::string_view name);
  Row only(const Names& names) const;
  // An empty cell if it has none of that name.
  const Cell& operator[](std::string_view name) const;

  // Only JSON shows it.
  Cell as_cell() const;
  // A line of JSON, or for people a line for each cell that shows anything.
  void print(bool json) const;

 private:
  std::vector<std::pair<std::string_view, Cell>> cells_;
};

// Streams any number of rows. JSON has all their cells, and the other forms have `columns`.
class Table {
 public:
  // Aligned for people, on standard output.
  Table(bool json, Names columns);
  // CSV. The file, for its owner only, has no name until finish(). "-" is standard output.
  Table(bool json, Names columns, const std::string& file, bool may_replace);

  void add(const Row& row);
  // If there were no rows, people are told `if_empty`.
  void finish(std::string_view if_empty = {});
  std::uint64_t size() const { return size_; }

 private:
  enum class Form { aligned, json, csv };

  void add_heading();
  void flush();
  std::string line_of(const std::vector<Cell>& cells) const;

  Form form_;
  Names columns_;
  cmdline::OutputFile out_;
  std::vector<std::vector<Cell>> waiting_;
  std::vector<std::size_t> widths_ = std::vector<std::size_t>(columns_.size());
  std::vector<bool> is_numeric_ = std::vector<bool>(columns_.size());
  std::uint64_t size_ = 0;
};

// A line on standard output, or on standard error. Both make it safe on a terminal.
void say(std::string_view line);
void note(std::string_view line);

}  // namespace pairgate::toll::office
