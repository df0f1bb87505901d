#include "cmdline/input/csv_reader.hpp"

#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/csv_header.hpp"

namespace pairgate::cmdline {
namespace {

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

}  // namespace pairgate::cmdline
