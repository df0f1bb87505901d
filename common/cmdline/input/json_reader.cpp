#include "cmdline/input/json_reader.hpp"

#include <cctype>

#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/json_object.hpp"

namespace pairgate::cmdline {
namespace {

bool has_at(TextInput& input, std::size_t offset, std::string_view text) {
  for (const char c : text) {
    if (input.peek(offset++) != c) return false;
  }
  return true;
}

// The length of what may stand between rows: a space, a comment, a Markdown fence, or the
// byte-order mark of a file that was appended. 0 if there is none at `offset`.
std::size_t filler_at(TextInput& input, std::size_t offset) {
  const char c = input.peek(offset).value_or('\0');
  if (c == ' ' || c == '\t' || c == '\n') return 1;
  if (has_at(input, offset, byte_order_mark)) return byte_order_mark.size();
  if (c == '#' || has_at(input, offset, "//") || has_at(input, offset, "```"))
    return input.find('\n', offset) - offset;
  return 0;
}

std::size_t after_filler(TextInput& input, std::size_t offset) {
  while (const std::size_t length = filler_at(input, offset)) offset += length;
  return offset;
}

// Enough to quote. The line may be as long as the file.
std::string_view start_of_line(TextInput& input) {
  std::size_t length = 0;
  while (length < 40 && input.peek(length).value_or('\n') != '\n') ++length;
  return input.window().substr(0, length);
}

class JsonReader final : public RecordReader {
 public:
  JsonReader(TextInput& input, Schema schema) : input_(input), schema_(schema) {}

  bool next(Record& record) override {
    if (!advance_to_object()) return false;
    std::optional<std::size_t> length = parse_flat_object(input_, schema_, record);
    if (!length) length = parse_object(input_, schema_, record);
    input_.consume(*length);
    return true;
  }

 private:
  // Commas between rows carry no meaning, so one too many or too few does no harm. A missing
  // bracket does: it shows that rows may have been lost.
  bool advance_to_object() {
    while (true) {
      while (const std::size_t length = filler_at(input_, 0)) input_.consume(length);
      const std::optional<char> c = input_.peek(0);
      if (c == '{') return true;
      if (!c && array_line_ == 0) return false;
      if (!c) {
        throw FileError(input_.line(), "the file ends inside the array that opens on line " +
                                           std::to_string(array_line_));
      }
      if (c == '[' && array_line_ == 0) {
        array_line_ = input_.line();
      } else if (c == ']' && array_line_ != 0) {
        array_line_ = 0;
      } else if (c != ',') {
        const std::string_view found = start_of_line(input_);
        throw FileError(input_.line(), "a row must be a JSON object, but found " + excerpt(found) +
                                           encoding_advice(found.substr(0, found.rfind('\0') + 1)));
      }
      input_.consume(1);
    }
  }

  TextInput& input_;
  Schema schema_;
  std::uint64_t array_line_ = 0;  // 0 outside an array
};

}  // namespace

bool looks_like_json(TextInput& input) {
  const std::size_t start = after_filler(input, 0);
  if (input.peek(start) != '[') return input.peek(start) == '{';
  // A table's title may be in brackets too.
  const char first = input.peek(after_filler(input, start + 1)).value_or(']');
  return std::isalnum(static_cast<unsigned char>(first)) == 0;
}

std::unique_ptr<RecordReader> read_json(TextInput& input, Schema schema) {
  return std::make_unique<JsonReader>(input, schema);
}

}  // namespace pairgate::cmdline
