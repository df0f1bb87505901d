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
  key_version,
  proof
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
    {.name = "proof", .short_name = "", .needed_as = "signature", .also_serves_as = "message"},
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

bool is_filled(const Record& record, Column column) {
  const Value& value = record.values[column];
  return value.kind == Kind::other || !value.list.empty() || !trimmed(value.text).empty();
}

// Signatures and proofs can share a table, with the unused cells empty.
bool holds_proof(const Record& record) {
  return is_filled(record, proof) || (record.values[proof].kind != Kind::absent &&
                                      record.values[signature].kind == Kind::absent);
}

// Empty if the row names none that can be looked up.
std::string_view stored_key_of(const Record& record, const VerifyTerms& terms) {
  if (!is_filled(record, key_name)) return {};
  const std::string_view name = trimmed(record.values[key_name].text);
  if (name.empty()) throw FileError(record.line, "key_name must be a string");
  if (terms.has_server) return name;
  // The option says who must have signed, and a proof speaks of nothing but its public key.
  if (!terms.public_key.empty() || (holds_proof(record) && is_filled(record, public_key)))
    return {};
  throw FileError(record.line, "key_name needs a server, which --local does not use");
}

void read_signed(const Record& record, RowDecoder& decoder, VerifyItem& item) {
  const bool is_proof = holds_proof(record);
  if (record.is_json && decoder.has(proof) &&
      (decoder.has(message) || decoder.has(messages) || decoder.has(signature))) {
    decoder.fail(reason_name(Reason::conflicting_fields),
                 "the row has a proof beside a message or a signature");
  }
  if (!is_proof) {
    decoder.need(message, messages);
    decoder.need(signature, signature);
  }
  item.public_key = decoder.bytes(public_key);
  item.public_keys = decoder.list(public_keys);
  item.messages = decoder.list(messages);
  // An empty cell is the empty message, except beside a list of messages or a proof.
  Bytes one_message = decoder.bytes(message);
  if (decoder.has(message) && ((item.messages.empty() && !is_proof) || !one_message.empty()))
    item.message = std::move(one_message);
  item.signature = decoder.bytes(signature);
  if (is_proof) item.proof = decoder.bytes(proof);
}

std::size_t size_in_memory(const VerifyItem& item) {
  std::size_t size = item.suite.size() + item.dst.size() + item.key_name.size() +
                     item.public_key.size() + item.signature.size() +
                     (item.message ? item.message->size() : 0) +
                     (item.proof ? item.proof->size() : 0);
  for (const Bytes& entry : item.public_keys) size += sizeof(Bytes) + entry.size();
  for (const Bytes& entry : item.messages) size += sizeof(Bytes) + entry.size();
  return size;
}

}  // namespace

Schema verify_schema(const VerifyTerms& terms) {
  return terms.names_signer() ? fields_with_optional_key : fields;
}

void Batch::add(const Record& record, const VerifyTerms& terms) {
  VerifyItem item;
  item.key_name = stored_key_of(record, terms);
  const bool stored = !item.key_name.empty() || !terms.key_name.empty();
  item.suite = trimmed(text_of(record, suite));
  if (item.suite.empty() && terms.suite.empty() && !stored)
    throw FileError(record.line, "the row has no suite; give it one, or pass --suite");
  item.dst = text_of(record, dst);

  RowResult row;
  RowDecoder decoder(fields, record, id, row);
  if (stored) {
    item.key_version = decoder.number(key_version);
  } else if (!terms.names_signer()) {
    decoder.need(public_key, public_keys);
  }
  read_signed(record, decoder, item);
  row.is_proof = item.proof.has_value();
  if (std::string conflict = terms.conflict_with(item); !conflict.empty())
    decoder.fail(reason_name(Reason::conflicting_fields), std::move(conflict));
  terms.complete(item);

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
