#include "cmdline/input/json_object.hpp"

#include <simdjson.h>

#include <bitset>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cmdline/errors.hpp"

namespace pairgate::cmdline {
namespace {

namespace ondemand = simdjson::ondemand;
using Kind = Value::Kind;

// simdjson takes a row whole, and several times its size in memory.
constexpr std::size_t max_flat_object_bytes = 512 << 10;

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
std::string cause_of(const nlohmann::json::exception& error) {
  std::string_view cause = error.what();
  cause = cause.substr(0, cause.find("; last read"));
  std::size_t start = cause.find(" - ");
  start = start == std::string_view::npos ? cause.find(' ') + 1 : start + 3;
  return printable(cause.substr(start, 200));
}

// Takes either parser's events. Depth 1 is inside the row, and depth 2 inside one of its values.
class RecordBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  RecordBuilder(Schema schema, Record& record) : schema_(schema), record_(record) {}

  bool null() override { return depth_ == 1 || set(Kind::other); }
  bool boolean(bool value) override { return set(Kind::literal, value ? "true" : "false"); }
  // Only a number with a minus sign comes here.
  bool number_integer(std::int64_t n) override {
    return set(Kind::literal, n == 0 ? "-0" : std::to_string(n));
  }
  bool number_unsigned(std::uint64_t n) override { return set(Kind::literal, std::to_string(n)); }
  bool number_float(double /*number*/, const std::string& spelling) override {
    return set(Kind::literal, spelling);
  }
  bool binary(binary_t& /*bytes*/) override { return set(Kind::other); }

  bool string(std::string& text) override { return add_text(text); }
  bool key(std::string& name) override { return start_field(name); }

  bool start_object(std::size_t /*size*/) override { return open(Kind::other); }
  bool start_array(std::size_t /*size*/) override {
    if (!is_nesting()) return open(Kind::list);
    ++depth_;
    return append("[");
  }
  bool end_object() override { return close(); }
  bool end_array() override { return close() && (!is_nesting() || append("]")); }

  bool add_text(std::string_view text) {
    if (depth_ != 2 || !value_ || value_->kind != Kind::list) return set(Kind::text, text);
    return append(text);
  }

  bool start_field(std::string_view name) {
    if (depth_ != 1) return true;
    const auto field = find_field(schema_, name);
    value_ = field ? &record_.values[*field] : nullptr;
    if (!field) return true;
    nests_ = schema_[*field].nests;
    if (seen_.test(*field))
      throw FileError(record_.line,
                      "the row gives " + std::string(schema_[*field].name) + " twice");
    seen_[*field] = true;
    record_.is_json = true;
    is_row_ = is_row_ || schema_[*field].marks_row;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    cause_ = cause_of(error);
    return false;
  }

  void require_row() const {
    if (is_row_) return;
    throw FileError(record_.line, "the object has none of the fields " + needed_fields(schema_) +
                                      "; give one object for each row, or an array of them");
  }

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
  std::bitset<64> seen_;
  Value* value_ = nullptr;  // null within a field that is ignored
  std::size_t depth_ = 0;
  bool nests_ = false;
  bool is_row_ = false;
  std::string cause_;
};

// False if the value is malformed, or is not one for a flat object.
bool add_flat_value(ondemand::value value, RecordBuilder& builder, bool may_be_list) {
  if (std::string_view text; value.raw_json_token().starts_with('"'))
    return value.get(text) == simdjson::SUCCESS && builder.add_text(text);
  std::string_view token = value.raw_json_token();
  token = token.substr(0, token.find_last_not_of(" \t\n") + 1);
  if (token == "null") return builder.null();
  if (token == "true" || token == "false") return builder.boolean(token == "true");
  if (double number = 0; value.get(number) == simdjson::SUCCESS)
    return builder.number_float(number, std::string(token));
  ondemand::array list;
  if (!may_be_list || value.get(list) != simdjson::SUCCESS) return false;
  builder.start_array(0);
  for (auto each : list) {
    ondemand::value entry;
    if (each.get(entry) != simdjson::SUCCESS || !add_flat_value(entry, builder, false))
      return false;
  }
  return builder.end_array();
}

}  // namespace

std::optional<std::size_t> parse_flat_object(TextInput& input, Schema schema, Record& record) {
  std::size_t end = input.window().find('}');
  while (end == std::string_view::npos && input.window().size() < max_flat_object_bytes) {
    const std::size_t searched = input.window().size();
    if (!input.extend()) break;
    end = input.window().find('}', searched);
  }
  if (end >= max_flat_object_bytes) return std::nullopt;

  thread_local ondemand::parser parser;
  thread_local std::string padded;
  padded.assign(input.window(), 0, end + 1).append(simdjson::SIMDJSON_PADDING, ' ');
  auto document = parser.iterate(padded.data(), end + 1, padded.size());
  ondemand::object object;
  if (document.get_object().get(object) != simdjson::SUCCESS) return std::nullopt;
  record.reset(schema, input.line());
  RecordBuilder builder(schema, record);
  builder.start_object(0);
  for (auto field : object) {
    std::string_view name;
    ondemand::value value;
    if (field.unescaped_key().get(name) != simdjson::SUCCESS ||
        field.value().get(value) != simdjson::SUCCESS || !builder.start_field(name) ||
        !add_flat_value(value, builder, true))
      return std::nullopt;
  }
  builder.require_row();
  return end + 1;
}

std::size_t parse_object(TextInput& input, Schema schema, Record& record) {
  record.reset(schema, input.line());
  RecordBuilder builder(schema, record);
  std::size_t length = 0;
  const Cursor cursor{&input, &length};
  if (!nlohmann::json::sax_parse(cursor, cursor, &builder, nlohmann::json::input_format_t::json,
                                 /*strict=*/false,
                                 /*ignore_comments=*/true)) {
    // A row that was cut short is noticed only on the next line, so both lines are named.
    const std::uint64_t noticed = input.line(length - 1);
    const std::string where = noticed == record.line ? "" : " on line " + std::to_string(noticed);
    const std::string_view read = input.window().substr(0, length);
    const bool is_encoding =
        read.ends_with('\0') || builder.cause().find("UTF-8") != std::string::npos;
    throw FileError(record.line, "the row is not valid JSON: " + builder.cause() + where +
                                     (is_encoding ? encoding_advice(read) : ""));
  }
  builder.require_row();
  return length;
}

}  // namespace pairgate::cmdline
