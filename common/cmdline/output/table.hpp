// Results as rows of named cells, for people, as lines of JSON, or as CSV.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "cmdline/output/file.hpp"

namespace pairgate::cmdline {

using Names = std::vector<std::string_view>;

struct Cell {
  static Cell text(std::string_view value);
  static Cell number(std::string shown, Json value) {
    return {std::move(shown), std::move(value), true};
  }
  static Cell number(std::integral auto value) { return number(std::to_string(value), value); }
  static Cell flag(bool value) { return {value ? "yes" : "no", value}; }
  // Of 0, nothing.
  static Cell time(std::int64_t seconds);
  // Only JSON shows it.
  static Cell hidden(Json value) { return {"", std::move(value)}; }

  std::string shown{};  // safe on a terminal
  Json json = nullptr;
  bool is_number = false;
};

// Names must outlive it.
class Row {
 public:
  // Replaces any cell of that name.
  Row& set(std::string_view name, Cell cell);
  Row& set(std::string_view name, std::string_view text) { return set(name, Cell::text(text)); }
  Row& set(std::string_view name, std::integral auto number) {
    return set(name, Cell::number(number));
  }
  Row& append(const Row& more);
  Row& remove(std::string_view name);
  Row only(const Names& names) const;
  // An empty cell if it has none of that name.
  const Cell& operator[](std::string_view name) const;

  Json as_json() const;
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
  OutputFile out_;
  std::vector<std::vector<Cell>> waiting_;
  std::vector<std::size_t> widths_ = std::vector<std::size_t>(columns_.size());
  std::vector<bool> is_numeric_ = std::vector<bool>(columns_.size());
  std::uint64_t size_ = 0;
};

}  // namespace pairgate::cmdline
