// Rows of named fields, whatever the format of their file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmdline/input/text_input.hpp"

namespace pairgate::cmdline {

inline constexpr std::size_t max_list_entries = std::size_t{1} << 18;

// A field that a command reads. Any other is ignored.
struct Field {
  std::string_view name;
  std::string_view short_name;  // or empty
  // A table needs a column for one of the fields that share this text, unless it is empty.
  std::string_view needed_as;
  // Whether it shows a JSON object to be a row, as every needed field does.
  bool marks_row = !needed_as.empty();
  // Whether its list may hold numbers and lists. An inner one's entries stand between "[" and "]".
  bool nests = false;
  // A second `needed_as`, for a field that stands in place of two.
  std::string_view also_serves_as{};
};

using Schema = std::span<const Field>;

// The field that `name` means, whatever its letter case, spaces, hyphens and underscores. One with
// a capital in its name is found only by exactly that.
std::optional<std::size_t> find_field(Schema schema, std::string_view name);

// For example "public_key, message, signature".
std::string needed_fields(Schema schema);

struct Value {
  enum class Kind {
    absent,  // or null
    text,
    literal,  // a JSON number or Boolean, with its spelling in `text`
    list,     // of texts
    other,    // an object, or a list that holds more than texts
  };

  bool is_compound() const { return kind == Kind::list || kind == Kind::other; }

  Kind kind = Kind::absent;
  std::string text;
  std::vector<std::string> list;
};

struct Record {
  std::uint64_t line = 0;     // where the row starts
  std::vector<Value> values;  // in the schema's order
  std::uint64_t row = 0;      // as a spreadsheet numbers it, which has a cell's lines in one row
  bool is_json = false;  // and so has only the fields that it chose, where a table has empty cells

  // Makes every value absent, but keeps the memory for the next row.
  void reset(Schema schema, std::uint64_t start_line);
  // Throws FileError if a list with `size` entries is past the limit.
  void check_list_size(std::size_t size) const;
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;
  // False at the end of the file. Throws FileError where the file cannot be understood.
  virtual bool next(Record& record) = 0;
};

// Tells JSON from CSV by the first text in `input`.
std::unique_ptr<RecordReader> open_records(TextInput& input, Schema schema);

// A file of rows, or with the path "-" standard input. Failures are FileErrors.
struct RowFile {
  RowFile(const std::string& path, const std::string& encoding, Schema schema)
      : source(path), text(source, encoding), records(open_records(text, schema)) {}

  bool next(Record& record) const { return records->next(record); }

  FileSource source;
  TextInput text;
  std::unique_ptr<RecordReader> records;
};

}  // namespace pairgate::cmdline
