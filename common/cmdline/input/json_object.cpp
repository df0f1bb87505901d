#include "cmdline/input/json_object.hpp"

#include <iterator>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cmdline/errors.hpp"

namespace pairgate::cmdline {
namespace {

using Json = nlohmann::json;
using Kind = Value::Kind;

// Feeds the parser from the window, which grows as needed. It compares equal at the file's end.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return input->window()[*offset]; }
  Cursor& operator++() {
    ++*offset;
    return *this;
  }
  bool operator==(const Cursor& /*end*/) const { return !input->peek(*offset); }

  TextInput* input;
  std::size_t* offset;
};

// The library's message, less its own position (which is not the file's) and its echo of the input.
std::string cause_of(const Json::exception& error) {
  std::string_view cause = error.what();
  cause = cause.substr(0, cause.find("; last read"));
  std::size_t start = cause.find(" - ");
  start = start == std::string_view::npos ? cause.find(' ') + 1 : start + 3;
  return printable(cause.substr(start, 200));
}

// Takes the parser's events. Depth 1 is inside the row, and depth 2 inside one of its values.
class RecordBuilder final : public nlohmann::json_sax<Json> {
 public:
  RecordBuilder(Schema schema, Record& record)
      : schema_(schema), record_(record), seen_(schema.size()) {}

  bool null() override { return depth_ == 1 || set(Kind::other); }
  bool boolean(bool value) override { return set(Kind::literal, value ? "true" : "false"); }
  bool number_integer(std::int64_t n) override { return set(Kind::literal, std::to_string(n)); }
  bool number_unsigned(std::uint64_t n) override { return set(Kind::literal, std::to_string(n)); }
  bool number_float(double /*number*/, const std::string& spelling) override {
    return set(Kind::literal, spelling);
  }
  bool binary(Json::binary_t& /*bytes*/) override { return set(Kind::other); }

  bool string(std::string& text) override {
    if (depth_ != 2 || !value_ || value_->kind != Kind::list) return set(Kind::text, text);
    return append(text);
  }

  bool start_object(std::size_t /*size*/) override { return open(Kind::other); }
  bool start_array(std::size_t /*size*/) override {
    if (!is_nesting()) return open(Kind::list);
    ++depth_;
    return append("[");
  }
  bool end_object() override { return close(); }
  bool end_array() override { return close() && (!is_nesting() || append("]")); }

  bool key(std::string& name) override {
    if (depth_ != 1) return true;
    const auto field = find_field(schema_, name);
    value_ = field ? &record_.values[*field] : nullptr;
    if (!field) return true;
    nests_ = schema_[*field].nests;
    if (seen_[*field])
      throw FileError(record_.line,
                      "the row gives " + std::string(schema_[*field].name) + " twice");
    seen_[*field] = true;
    is_row_ = is_row_ || schema_[*field].marks_row;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    cause_ = cause_of(error);
    return false;
  }

  bool is_row() const { return is_row_; }
  const std::string& cause() const { return cause_; }

 private:
  bool is_nesting() const {
    return nests_ && depth_ > 1 && value_ != nullptr && value_->kind == Kind::list;
  }

  bool append(std::string_view entry) {
    value_->list.emplace_back(entry);
    record_.check_list_size(value_->list.size());
    return true;
  }

  bool set(Kind kind, std::string_view text = {}) {
    if (!value_) return true;
    if (is_nesting() && (kind == Kind::text || kind == Kind::literal)) return append(text);
    value_->kind = depth_ == 1 ? kind : Kind::other;
    if (depth_ == 1) value_->text = text;
    return true;
  }

  bool open(Kind kind) {
    set(kind);
    ++depth_;
    return true;
  }

  bool close() {
    --depth_;
    return true;
  }

  Schema schema_;
  Record& record_;
  std::vector<bool> seen_;
  Value* value_ = nullptr;  // null within a field that is ignored
  std::size_t depth_ = 0;
  bool nests_ = false;
  bool is_row_ = false;
  std::string cause_;
};

}  // namespace

std::size_t parse_object(TextInput& input, Schema schema, Record& record) {
  record.reset(schema, input.line());
  RecordBuilder builder(schema, record);
  std::size_t length = 0;
  const Cursor cursor{&input, &length};
  if (!Json::sax_parse(cursor, cursor, &builder, Json::input_format_t::json, /*strict=*/false,
                       /*ignore_comments=*/true)) {
    // A row that was cut short is noticed only on the next line, so both lines are named.
    const std::uint64_t noticed = input.line(length - 1);
    const std::string where = noticed == record.line ? "" : " on line " + std::to_string(noticed);
    throw FileError(record.line, "the row is not valid JSON: " + builder.cause() + where);
  }
  if (!builder.is_row()) {
    throw FileError(record.line, "the object has none of the fields " + needed_fields(schema) +
                                     "; give one object for each row, or an array of them");
  }
  return length;
}

}  // namespace pairgate::cmdline
