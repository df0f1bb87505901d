#include "cmdline/output/table.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cmdline {
namespace {

// Columns are as wide as these rows need, and only grow after them.
constexpr std::size_t rows_in_a_batch = 1000;

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  for (utf8proc_int32_t code = 0; !text.empty(); width += utf8proc_charwidth(code)) {
    const auto size = utf8proc_iterate(view_of(text).data(), std::ssize(text), &code);
    text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  }
  return width;
}

std::string label_of(std::string_view name) {
  std::string label(name);
  std::replace(label.begin(), label.end(), '_', ' ');
  return label;
}

bool starts_formula(std::string_view text) {
  constexpr auto signs =
      std::to_array<std::string_view>({"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"});
  for (text = trimmed(text); text.starts_with('"');) text = trimmed(text.substr(1));
  return std::any_of(signs.begin(), signs.end(), [&](auto sign) { return text.starts_with(sign); });
}

// An apostrophe keeps text from running as a formula. A spreadsheet that expects semicolons starts
// a cell after each one, whatever the quotes say.
std::string csv_field(const Cell& cell) {
  if (cell.is_number) return cell.shown;
  const std::string_view text = cell.shown;
  std::string field;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((at == 0 || text[at - 1] == ';') && starts_formula(text.substr(at))) field += '\'';
    field.append(text[at] == '"' ? 2 : 1, text[at]);
  }
  return field.find_first_of(",;\" ") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

Cell Cell::text(std::string_view value) { return {printable(value), value}; }

Cell Cell::time(std::int64_t seconds) { return seconds == 0 ? Cell() : text(utc_time(seconds)); }

Row& Row::set(std::string_view name, Cell cell) {
  const auto old = std::find_if(cells_.begin(), cells_.end(),
                                [&](const auto& each) { return each.first == name; });
  if (old == cells_.end()) {
    cells_.emplace_back(name, std::move(cell));
  } else {
    old->second = std::move(cell);
  }
  return *this;
}

Row& Row::append(const Row& more) {
  for (const auto& [name, cell] : more.cells_) set(name, cell);
  return *this;
}

Row& Row::remove(std::string_view name) {
  std::erase_if(cells_, [&](const auto& each) { return each.first == name; });
  return *this;
}

Row Row::only(const Names& names) const {
  Row chosen;
  for (const std::string_view name : names) chosen.set(name, (*this)[name]);
  return chosen;
}

const Cell& Row::operator[](std::string_view name) const {
  static const Cell nothing;
  for (const auto& each : cells_) {
    if (each.first == name) return each.second;
  }
  return nothing;
}

Json Row::as_json() const {
  Json object = Json::object();
  for (const auto& [name, cell] : cells_) object[std::string(name)] = cell.json;
  return object;
}

void Row::print(bool json) const {
  std::size_t width = 0;
  for (const auto& [name, cell] : cells_) {
    if (!cell.shown.empty()) width = std::max(width, name.size());
  }
  std::string out;
  for (const auto& [name, cell] : cells_) {
    if (cell.shown.empty()) continue;
    out.append(label_of(name) + ':').append(width - name.size() + 1, ' ').append(cell.shown + '\n');
  }
  Stream::standard_output().write(json ? json_line(as_json()) : out);
}

Table::Table(bool json, Names columns)
    : form_(json ? Form::json : Form::aligned),
      columns_(std::move(columns)),
      out_("-", OutputFile::Readers::owner, false) {}

Table::Table(bool json, Names columns, const std::string& file, bool may_replace)
    : form_(json ? Form::json : Form::csv),
      columns_(std::move(columns)),
      out_(file, OutputFile::Readers::owner, may_replace) {
  if (!json) add_heading();
}

void Table::add_heading() {
  std::vector<Cell>& heading = waiting_.emplace_back();
  for (const std::string_view name : columns_)
    heading.push_back({form_ == Form::csv ? std::string(name) : label_of(name)});
}

void Table::add(const Row& row) {
  if (size_++ == 0 && form_ == Form::aligned) add_heading();
  std::vector<Cell>& cells = waiting_.emplace_back();
  if (form_ == Form::json) {
    cells.push_back({json_text(row.as_json())});
  } else {
    for (const std::string_view name : columns_) cells.push_back(row[name]);
  }
  if (waiting_.size() >= rows_in_a_batch) flush();
}

std::string Table::line_of(const std::vector<Cell>& cells) const {
  if (form_ == Form::json) return cells.front().shown;
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (form_ == Form::csv) {
      line.append(i == 0 ? "" : ",").append(csv_field(cells[i]));
    } else {
      const std::string gap(widths_[i] - width_of(cells[i].shown), ' ');
      line.append(is_numeric_[i] ? gap + cells[i].shown : cells[i].shown + gap).append("  ");
    }
  }
  return line.erase(line.find_last_not_of(' ') + 1);
}

void Table::flush() {
  for (const std::vector<Cell>& cells : waiting_) {
    for (std::size_t i = 0; form_ == Form::aligned && i < cells.size(); ++i) {
      widths_[i] = std::max(widths_[i], width_of(cells[i].shown));
      if (cells[i].is_number) is_numeric_[i] = true;
    }
  }
  std::string text;
  for (const std::vector<Cell>& cells : waiting_) text.append(line_of(cells)).push_back('\n');
  waiting_.clear();
  out_.write(view_of(text));
}

void Table::finish(std::string_view if_empty) {
  flush();
  out_.finish();
  if (size_ == 0 && form_ == Form::aligned && !if_empty.empty()) say(if_empty);
}

}  // namespace pairgate::cmdline
