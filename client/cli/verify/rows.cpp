#include "cli/verify/rows.hpp"

#include <array>

#include "cli/errors.hpp"
#include "cli/input/hex.hpp"
#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

using Kind = Value::Kind;

enum Column : std::size_t { public_key, message, signature, id, suite, dst, public_keys, messages };

constexpr auto fields = std::to_array<Field>({
    {"public_key", "pubkey", "public_key"},
    {"message", "msg", "message"},
    {"signature", "sig", "signature"},
    {"id", "", ""},
    {"suite", "", ""},
    {"dst", "", ""},
    {"public_keys", "pubkeys", "public_key"},
    {"messages", "msgs", "message"},
});

std::string name_of(Column column) { return std::string(fields[column].name); }

// Decodes a record's hex, and notes the first fault in the row.
class RowDecoder {
 public:
  RowDecoder(const Record& record, Row& row) : record_(record), row_(row) {}

  void need(Column column, Column alternative) {
    if (!has(column) && !has(alternative))
      fail("missing_field", "the row has no " + name_of(column));
  }

  bool has(Column column) const { return record_.values[column].kind != Kind::absent; }

  Bytes bytes(Column column) {
    const Value& value = record_.values[column];
    Bytes decoded;
    if (value.kind == Kind::text) {
      const std::string fault = decode_hex(value.text, decoded);
      if (!fault.empty()) fail("bad_hex", name_of(column) + ' ' + fault);
    } else if (value.kind != Kind::absent) {
      fail("bad_hex", name_of(column) + " must be one string of hex, in quotes");
    }
    return decoded;
  }

  std::vector<Bytes> list(Column column) {
    const Value& value = record_.values[column];
    std::vector<Bytes> decoded;
    const auto add = [&](std::string_view hex) {
      record_.check_list_size(decoded.size() + 1);
      const std::string fault = decode_hex(hex, decoded.emplace_back());
      if (!fault.empty())
        fail("bad_hex", name_of(column) + '[' + std::to_string(decoded.size() - 1) + "] " + fault);
    };
    if (value.kind == Kind::list) {
      for (const std::string& hex : value.list) add(hex);
    } else if (value.kind == Kind::text) {
      for (std::string_view rest = trimmed(value.text); !rest.empty();) add(take_word(rest));
    } else if (value.kind != Kind::absent) {
      fail("bad_hex", name_of(column) + " must be a list of strings of hex");
    }
    return decoded;
  }

 private:
  static std::string_view take_word(std::string_view& text) {
    std::size_t length = 0;
    while (length < text.size() && text[length] != ' ' && text[length] != '\n' &&
           text[length] != '\t')
      ++length;
    const std::string_view word = text.substr(0, length);
    text = trimmed(text.substr(length));
    return word;
  }

  void fail(std::string_view reason, std::string detail) {
    if (!row_.reason.empty()) return;
    row_.reason = reason;
    row_.detail = std::move(detail);
  }

  const Record& record_;
  Row& row_;
};

// The suite and the dst decide what is verified, so a doubt about either stops the run.
std::string_view text_of(const Record& record, Column column) {
  const Value& value = record.values[column];
  if (value.kind != Kind::text && value.kind != Kind::absent)
    throw FileError(record.line, name_of(column) + " must be a string");
  if (!is_utf8(value.text)) {
    throw FileError(record.line, name_of(column) + ' ' + excerpt(value.text) +
                                     " is not UTF-8; save the file as UTF-8");
  }
  return value.text;
}

std::size_t size_in_memory(const VerifyItem& item) {
  std::size_t size = item.suite.size() + item.dst.size() + item.public_key.size() +
                     item.signature.size() + (item.message ? item.message->size() : 0);
  for (const Bytes& entry : item.public_keys) size += sizeof(Bytes) + entry.size();
  for (const Bytes& entry : item.messages) size += sizeof(Bytes) + entry.size();
  return size;
}

}  // namespace

Schema verify_schema() { return fields; }

void Batch::add(const Record& record, std::string_view default_suite) {
  VerifyItem item;
  item.suite = trimmed(text_of(record, suite));
  if (item.suite.empty()) item.suite = default_suite;
  if (item.suite.empty())
    throw FileError(record.line, "the row has no suite; give it one, or pass --suite");
  item.dst = text_of(record, dst);

  Row row;
  row.line = record.line;
  row.id = trimmed(record.values[id].text);
  RowDecoder decoder(record, row);
  decoder.need(public_key, public_keys);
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
  for (Row& row : rows) {
    if (!row.reason.empty()) continue;
    Verdict& verdict = verdicts.at(next++);
    row.valid = verdict.valid;
    if (!verdict.valid) row.reason = reason_name(verdict.reason);
    row.detail = std::move(verdict.detail);
  }
}

}  // namespace pairgate::cli
