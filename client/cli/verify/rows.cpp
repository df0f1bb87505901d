#include "cli/verify/rows.hpp"

#include <array>

#include "base/text.hpp"
#include "cmdline/errors.hpp"

namespace pairgate::cli {
namespace {

using Kind = Value::Kind;

enum Column : std::size_t {
  public_key,
  message,
  signature,
  id,
  suite,
  dst,
  public_keys,
  messages,
  key_name,
  key_version
};

constexpr auto fields = std::to_array<Field>({
    {"public_key", "pubkey", "public_key"},
    {"message", "msg", "message"},
    {"signature", "sig", "signature"},
    {"id", "", ""},
    {"suite", "", ""},
    {"dst", "", ""},
    {"public_keys", "pubkeys", "public_key"},
    {"messages", "msgs", "message"},
    {"key_name", "", "public_key"},
    {"key_version", "", ""},
});

constexpr auto fields_with_optional_key = [] {
  auto changed = fields;
  for (const Column column : {public_key, public_keys, key_name}) changed[column].needed_as = "";
  return changed;
}();

std::string name_of(Column column) { return std::string(fields[column].name); }

// The suite and the dst decide what is verified, so a doubt about either stops the run.
std::string_view text_of(const Record& record, Column column) {
  const Value& value = record.values[column];
  if (value.kind != Kind::text && value.kind != Kind::absent)
    throw FileError(record.line, name_of(column) + " must be a string");
  if (!is_utf8(value.text)) {
    throw FileError(record.line, name_of(column) + ' ' + excerpt(value.text) + " is not UTF-8" +
                                     encoding_advice(value.text));
  }
  return value.text;
}

// Empty if the row brings its own key, or has none at all.
std::string_view stored_key_of(const Record& record, const RowDefaults& defaults) {
  const auto is_filled = [&](Column column) {
    const Value& value = record.values[column];
    return value.kind == Kind::other || !value.list.empty() || !trimmed(value.text).empty();
  };
  if (!is_filled(key_name))
    return is_filled(public_key) || is_filled(public_keys) ? std::string_view() : defaults.key_name;
  const std::string_view name = trimmed(record.values[key_name].text);
  if (name.empty()) throw FileError(record.line, "key_name must be a string");
  if (!defaults.has_server)
    throw FileError(record.line, "key_name needs a server, which --local does not use");
  return name;
}

std::size_t size_in_memory(const VerifyItem& item) {
  std::size_t size = item.suite.size() + item.dst.size() + item.key_name.size() +
                     item.public_key.size() + item.signature.size() +
                     (item.message ? item.message->size() : 0);
  for (const Bytes& entry : item.public_keys) size += sizeof(Bytes) + entry.size();
  for (const Bytes& entry : item.messages) size += sizeof(Bytes) + entry.size();
  return size;
}

}  // namespace

Schema verify_schema(const RowDefaults& defaults) {
  return defaults.key_name.empty() ? fields : fields_with_optional_key;
}

void Batch::add(const Record& record, const RowDefaults& defaults) {
  VerifyItem item;
  item.key_name = stored_key_of(record, defaults);
  const bool stored = !item.key_name.empty();
  item.suite = trimmed(text_of(record, suite));
  if (item.suite.empty() && !stored) item.suite = defaults.suite;
  if (item.suite.empty() && !stored)
    throw FileError(record.line, "the row has no suite; give it one, or pass --suite");
  item.dst = text_of(record, dst);

  RowResult row;
  RowDecoder decoder(fields, record, id, row);
  if (stored) {
    item.key_version = decoder.number(key_version);
  } else {
    decoder.need(public_key, public_keys);
  }
  decoder.need(message, messages);
  decoder.need(signature, signature);
  item.public_key = decoder.bytes(public_key);
  item.public_keys = decoder.list(public_keys);
  item.messages = decoder.list(messages);
  // An empty cell is the empty message, except beside a list of messages.
  Bytes one_message = decoder.bytes(message);
  if (decoder.has(message) && (item.messages.empty() || !one_message.empty()))
    item.message = std::move(one_message);
  item.signature = decoder.bytes(signature);

  bytes += row.id.size();
  if (row.reason.empty()) {
    bytes += size_in_memory(item);
    items.push_back(std::move(item));
  }
  rows.push_back(std::move(row));
}

void Batch::settle(std::vector<Verdict> verdicts) {
  std::size_t next = 0;
  for (RowResult& row : rows) {
    if (!row.reason.empty()) continue;
    Verdict& verdict = verdicts.at(next++);
    row.valid = verdict.valid;
    row.key_version = verdict.key_version;
    if (!verdict.valid) row.reason = reason_name(verdict.reason);
    row.detail = std::move(verdict.detail);
  }
}

}  // namespace pairgate::cli
