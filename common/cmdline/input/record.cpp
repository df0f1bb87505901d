#include "cmdline/input/record.hpp"

#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/csv_reader.hpp"
#include "cmdline/input/json_reader.hpp"

namespace pairgate::cmdline {
namespace {

bool is_spelling_of(std::string_view name, std::string_view spelling) {
  for (const char c : spelling) {
    if (c == ' ' || c == '_' || c == '-') continue;
    if (name.starts_with('_')) name.remove_prefix(1);
    if (!name.starts_with(c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c))
      return false;
    name.remove_prefix(1);
  }
  return name.empty();
}

}  // namespace

std::optional<std::size_t> find_field(Schema schema, std::string_view name) {
  name = trimmed(name);
  // A leading underscore marks a database's own field, such as "_id" beside the user's "id".
  if (name.starts_with('_')) return std::nullopt;
  for (std::size_t i = 0; i < schema.size(); ++i) {
    const Field& field = schema[i];
    if (field.name == name || is_spelling_of(field.name, name) ||
        (!field.short_name.empty() && is_spelling_of(field.short_name, name)))
      return i;
  }
  return std::nullopt;
}

std::string needed_fields(Schema schema) {
  std::string names;
  for (const Field& field : schema) {
    if (field.needed_as != field.name) continue;
    if (!names.empty()) names += ", ";
    names += field.name;
  }
  return names;
}

void Record::reset(Schema schema, std::uint64_t start_line) {
  line = row = start_line;
  is_json = false;
  values.resize(schema.size());
  for (Value& value : values) {
    value.kind = Value::Kind::absent;
    value.text.clear();
    value.list.clear();
  }
}

void Record::check_list_size(std::size_t size) const {
  if (size > max_list_entries) {
    throw FileError(
        line, "a list is longer than the limit of " + with_commas(max_list_entries) + " entries");
  }
}

std::unique_ptr<RecordReader> open_records(TextInput& input, Schema schema) {
  if (looks_like_json(input)) return read_json(input, schema);
  return read_csv(input, schema);
}

}  // namespace pairgate::cmdline
