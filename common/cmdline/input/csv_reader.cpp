#include "cmdline/input/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "cmdline/input/csv_row.hpp"

namespace pairgate::cmdline {
namespace {

constexpr std::string_view usual_separators = ",;\t|";

// For each column, the field that it holds, if any.
using Columns = std::vector<std::optional<std::size_t>>;

struct CsvHeader {
  char separator = ',';
  Columns columns;
  std::uint64_t extra_lines = 0;  // up to its end, that a spreadsheet gives no row
};

// Takes `row` as a header.
Columns columns_of(const CsvRow& row, Schema schema) {
  Columns columns;
  for (std::size_t column = 0; column < row.size(); ++column) {
    std::string_view name = trimmed(row[column]);
    if (column == 0 && name.starts_with('#')) name.remove_prefix(1);  // as NumPy writes headers
    columns.push_back(find_field(schema, name));
  }
  return columns;
}

// The first field that the table needs and lacks, or empty.
std::string_view missing_column(const Columns& columns, Schema schema) {
  for (const Field& field : schema) {
    const auto serves = [&](const std::optional<std::size_t>& column) {
      return column && (schema[*column].needed_as == field.needed_as ||
                        schema[*column].also_serves_as == field.needed_as);
    };
    if (!field.needed_as.empty() && std::none_of(columns.begin(), columns.end(), serves))
      return field.needed_as;
  }
  return {};
}

void refuse_repeated_columns(const Columns& columns, Schema schema, std::uint64_t line) {
  for (auto first = columns.begin(); first != columns.end(); ++first) {
    const std::optional<std::size_t> field = *first;
    if (!field) continue;
    const auto second = std::find(first + 1, columns.end(), field);
    if (second == columns.end()) continue;
    throw FileError(line, fmt::format("columns {} and {} both give {}; remove or rename one",
                                      first - columns.begin() + 1, second - columns.begin() + 1,
                                      schema[*field].name));
  }
}

// A line taken as a header, with the separator that suits it best.
struct Candidate {
  CsvHeader header;
  std::size_t known_columns = 0;
  std::size_t length = 0;
  std::uint64_t line = 0;
  std::string text;  // as the end of a message quotes it
  bool holds_data = false;
};

// Whether the row has a point among other values. A title may quote a key, but not in three cells.
bool holds_data(const CsvRow& row) {
  constexpr std::size_t shortest_point_digits = 64;
  if (row.filled_cells() < 3) return false;
  for (std::size_t column = 0; column < row.size(); ++column) {
    std::size_t run = 0;
    for (const char c : row[column]) {
      run = std::isxdigit(static_cast<unsigned char>(c)) != 0 ? run + 1 : 0;
      if (run == shortest_point_digits) return true;
    }
  }
  return false;
}

Candidate examine_line(TextInput& input, Schema schema, std::string_view separators) {
  Candidate best;
  CsvRow row;
  for (const char separator : separators) {
    row.split(input, separator);
    best.holds_data = best.holds_data || holds_data(row);
    if (!row.fault().empty()) continue;
    Columns columns = columns_of(row, schema);
    const std::size_t known = row.size() - std::count(columns.begin(), columns.end(), std::nullopt);
    if (known <= best.known_columns) continue;
    best.header = {separator, std::move(columns)};
    best.known_columns = known;
    best.length = row.length();
  }
  best.line = input.line();
  const std::string_view text = input.window().substr(0, input.window().find('\n'));
  best.text = excerpt(trimmed(text)) + encoding_advice(text);
  return best;
}

// Excel's "sep=;" line, which it may itself have quoted or padded with separators.
std::optional<char> declared_separator(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || !(line.starts_with("sep=") || line.starts_with("SEP=")))
    return std::nullopt;
  return line[4];
}

FileError no_header(const Candidate& closest, Schema schema) {
  if (closest.known_columns > 0) {
    return {closest.line, "the header has no " +
                              std::string(missing_column(closest.header.columns, schema)) +
                              " column: " + closest.text};
  }
  return {closest.line, "expected JSON, or a CSV header that names the columns " +
                            needed_fields(schema) + ", but found " + closest.text};
}

// Consumes the header and any titles above it. Gives nothing if the file is blank.
std::optional<CsvHeader> read_csv_header(TextInput& input, Schema schema) {
  std::string separators(usual_separators);
  std::optional<Candidate> closest;
  std::uint64_t declarations = 0;
  std::size_t titles = 0;
  while (titles <= max_title_lines && input.peek(0)) {
    const std::size_t line_end = input.find('\n', 0);
    const std::string_view line = input.window().substr(0, line_end);
    if (const auto declared = declared_separator(line)) {
      separators.insert(0, 1, *declared);
      ++declarations;
      ++titles;
    } else if (!trimmed(line).empty()) {
      Candidate candidate = examine_line(input, schema, separators);
      if (missing_column(candidate.header.columns, schema).empty()) {
        refuse_repeated_columns(candidate.header.columns, schema, candidate.line);
        candidate.header.extra_lines =
            declarations + input.line(candidate.length - 1) - candidate.line;
        input.consume(candidate.length);
        return std::move(candidate.header);
      }
      // Passing over data as if it were a title would leave a row unjudged.
      if (candidate.holds_data)
        throw no_header(closest && closest->known_columns > 0 ? *closest : candidate, schema);
      if (!closest || candidate.known_columns > closest->known_columns)
        closest = std::move(candidate);
      ++titles;
    }
    input.consume(line_end + 1);
  }
  if (closest && titles > max_title_lines) {
    throw FileError(std::string(no_header(*closest, schema).what()) + "; at most " +
                    std::to_string(max_title_lines) + " lines may stand above a header");
  }
  if (closest) throw no_header(*closest, schema);
  return std::nullopt;
}

class CsvReader final : public RecordReader {
 public:
  CsvReader(TextInput& input, Schema schema)
      : input_(input),
        schema_(schema),
        header_(read_csv_header(input, schema).value_or(CsvHeader{})) {}

  bool next(Record& record) override {
    while (!header_.columns.empty() && input_.peek(0)) {
      const std::uint64_t line = input_.line();
      row_.split(input_, header_.separator);
      if (!row_.fault().empty()) throw FileError(line, row_.fault());
      const std::uint64_t row = line - header_.extra_lines;
      header_.extra_lines += input_.line(row_.length() - 1) - line;
      input_.consume(row_.length());
      if (is_filler() || adopt_header(line)) continue;
      record.reset(schema_, line);
      record.row = row;
      fill(record);
      return true;
    }
    return false;
  }

 private:
  // An empty row, a comment, a Markdown fence, or the Ctrl-Z that ends a DOS file.
  bool is_filler() const {
    const std::size_t filled = row_.filled_cells();
    if (filled != 1) return filled == 0;
    return row_[0].starts_with("# ") || row_[0].starts_with("```") || row_[0] == "\x1a";
  }

  // Files that were joined repeat their header, and the columns may have moved.
  bool adopt_header(std::uint64_t line) {
    if (!has_name_in_needed_column()) return false;
    Columns columns = columns_of(row_, schema_);
    if (!missing_column(columns, schema_).empty()) return false;
    refuse_repeated_columns(columns, schema_, line);
    header_.columns = std::move(columns);
    return true;
  }

  // A quick first look: in a row of data, these columns hold hex.
  bool has_name_in_needed_column() const {
    for (std::size_t column = 0; column < row_.size(); ++column) {
      const auto field = field_in(column);
      if (field && !schema_[*field].needed_as.empty() && find_field(schema_, row_[column]))
        return true;
    }
    return false;
  }

  std::optional<std::size_t> field_in(std::size_t column) const {
    return column < header_.columns.size() ? header_.columns[column] : std::nullopt;
  }

  void fill(Record& record) const {
    for (std::size_t column = 0; column < row_.size(); ++column) {
      if (const auto field = field_in(column)) {
        record.values[*field].kind = Value::Kind::text;
        record.values[*field].text = row_[column];
      } else if (column >= header_.columns.size() && !trimmed(row_[column]).empty()) {
        throw RowError(record.line, "the row has " + std::to_string(row_.size()) +
                                        " cells but the header has " +
                                        std::to_string(header_.columns.size()) +
                                        "; put quotes round a value that holds the separator");
      }
    }
  }

  TextInput& input_;
  Schema schema_;
  CsvHeader header_;  // with no columns if the file is blank
  CsvRow row_;
};

}  // namespace

std::unique_ptr<RecordReader> read_csv(TextInput& input, Schema schema) {
  return std::make_unique<CsvReader>(input, schema);
}

bool is_csv_header(std::string_view line, Schema schema) {
  ViewSource source(line);
  TextInput input(source);
  CsvRow row;
  for (const char separator : usual_separators) {
    row.split(input, separator);
    const Columns columns = columns_of(row, schema);
    if (!row.fault().empty() || !missing_column(columns, schema).empty()) continue;
    refuse_repeated_columns(columns, schema, 1);
    return true;
  }
  return false;
}

}  // namespace pairgate::cmdline
