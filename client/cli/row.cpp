#include "cli/row.hpp"

#include "base/text.hpp"
#include "cmdline/input/hex.hpp"

namespace pairgate::cli {
namespace {

using Kind = Value::Kind;

std::string_view take_word(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != ' ' && text[length] != '\n' &&
         text[length] != '\t')
    ++length;
  const std::string_view word = text.substr(0, length);
  text = trimmed(text.substr(length));
  return word;
}

}  // namespace

void append_fault(std::string& out, const RowResult& row) {
  out.append("line ").append(std::to_string(row.line));
  if (!row.id.empty()) out.append(", id ").append(excerpt(row.id));
  out.append(": ").append(row.reason);
  if (!row.detail.empty()) out.append(": ").append(printable(row.detail));
  out += '\n';
}

Json json_for(std::uint64_t index, const RowResult& row) {
  Json object;
  object["index"] = index;
  if (!row.id.empty()) object["id"] = row.id;
  return object;
}

void add_fault(Json& object, const char* reason_key, const RowResult& row) {
  object.update({{reason_key, row.reason}, {"line", row.line}, {"detail", row.detail}});
}

RowDecoder::RowDecoder(Schema schema, const Record& record, std::size_t id_field, RowResult& row)
    : schema_(schema), record_(record), row_(row) {
  row.line = record.line;
  row.id = trimmed(record.values[id_field].text);
}

void RowDecoder::need(std::size_t field, std::size_t alternative) {
  if (!has(field) && !has(alternative)) fail("missing_field", "the row has no " + name_of(field));
}

Bytes RowDecoder::bytes(std::size_t field) {
  const Value& value = record_.values[field];
  Bytes decoded;
  if (value.kind == Kind::text) {
    const std::string fault = read_hex_field(value.text, decoded);
    if (!fault.empty()) fail("bad_hex", name_of(field) + ' ' + fault);
  } else if (value.kind != Kind::absent) {
    fail("bad_hex", name_of(field) + " must be one string of hex, in quotes");
  }
  return decoded;
}

std::vector<Bytes> RowDecoder::list(std::size_t field) {
  const Value& value = record_.values[field];
  std::vector<Bytes> decoded;
  const auto add = [&](std::string_view hex) {
    record_.check_list_size(decoded.size() + 1);
    const std::string fault = read_hex_field(hex, decoded.emplace_back());
    if (!fault.empty())
      fail("bad_hex", name_of(field) + '[' + std::to_string(decoded.size() - 1) + "] " + fault);
  };
  if (value.kind == Kind::list) {
    for (const std::string& hex : value.list) add(hex);
  } else if (value.kind == Kind::text) {
    for (std::string_view rest = trimmed(value.text); !rest.empty();) add(take_word(rest));
  } else if (value.kind != Kind::absent) {
    fail("bad_hex", name_of(field) + " must be a list of strings of hex");
  }
  return decoded;
}

void RowDecoder::fail(std::string_view reason, std::string detail) {
  if (!row_.reason.empty()) return;
  row_.reason = reason;
  row_.detail = std::move(detail);
}

std::uint32_t RowDecoder::number(std::size_t field) {
  const Value& value = record_.values[field];
  std::string_view digits = trimmed(value.text);
  if (digits.empty() && !value.is_compound()) return 0;
  // As data frames write a column of whole numbers that has gaps.
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  const std::optional<std::uint32_t> number = whole_number(digits);
  if (!number) fail("bad_number", name_of(field) + " must be a whole number");
  return number.value_or(0);
}

}  // namespace pairgate::cli
