#include "sdk/batch.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <string>

#include "base/text.hpp"
#include "sdk/fields.hpp"
#include "wire/limits.hpp"

namespace pairgate::sdk {
namespace {

constexpr std::size_t max_detail_bytes = 1024;

v1::VerifyItem encode(const VerifyItem& item) {
  v1::VerifyItem encoded;
  // A suite that is not UTF-8 would spoil the whole request, when it should be one item's verdict.
  encoded.set_suite(ascii_prefix(item.suite, wire::max_suite_bytes));
  if (!item.public_key.empty()) encoded.set_public_key(text_of(item.public_key));
  if (item.message) encoded.set_message(text_of(*item.message));
  encoded.set_signature(text_of(item.signature));
  if (!item.dst.empty()) encoded.set_dst(item.dst);
  for (const Bytes& key : item.public_keys) encoded.add_public_keys(text_of(key));
  for (const Bytes& message : item.messages) encoded.add_messages(text_of(message));
  if (!item.key_name.empty()) encoded.set_key_name(encode_name(item.key_name));
  encoded.set_key_version(item.key_version);
  if (item.proof) encoded.set_proof(text_of(*item.proof));
  encoded.set_match_public_keys(item.match_public_keys);
  return encoded;
}

// No fewer than the server counts for it.
std::size_t values_in(const VerifyItem& item) {
  const auto single_fields = static_cast<std::size_t>(v1::VerifyItem::descriptor()->field_count());
  return single_fields + item.public_keys.size() + item.messages.size();
}

Verdict decode(const v1::Verdict& verdict) {
  if (verdict.valid()) return {.valid = true, .detail = {}, .key_version = verdict.key_version()};
  const bool known = v1::Reason_IsValid(verdict.reason());
  return {.valid = false,
          .reason = known ? static_cast<Reason>(verdict.reason()) : Reason::unspecified,
          .detail = ascii_prefix(verdict.detail(), max_detail_bytes)};
}

}  // namespace

std::size_t field_bytes(std::size_t content_bytes) {
  return 1 + google::protobuf::io::CodedOutputStream::VarintSize64(content_bytes) + content_bytes;
}

std::span<const Bytes> fitting(std::span<const Bytes> items, std::size_t max_items,
                               std::size_t room) {
  std::size_t count = 0;
  for (; count < std::min(items.size(), max_items) && field_bytes(items[count].size()) <= room;
       ++count)
    room -= field_bytes(items[count].size());
  return items.first(count);
}

bool Batch::add(const VerifyItem& item) {
  if (full()) return false;
  v1::VerifyItem encoded = encode(item);
  const std::size_t own_bytes = field_bytes(encoded.ByteSizeLong());
  const bool oversized = own_bytes > max_bytes_ || values_in(item) > wire::max_request_values;
  const std::size_t sent_bytes = oversized ? field_bytes(0) : own_bytes;
  const std::size_t sent_values = oversized ? 1 : values_in(item);
  if (bytes_ + sent_bytes > max_bytes_ || values_ + sent_values > wire::max_request_values)
    return false;

  if (oversized) oversized_.push_back(size_);
  items_.Add(oversized ? v1::VerifyItem() : std::move(encoded));
  bytes_ += sent_bytes;
  values_ += sent_values;
  ++size_;
  return true;
}

std::vector<Verdict> Batch::verdicts(const Connection& connection, const Verdicts& answers) const {
  connection.check_count(answers.size(), "verdict", size_);
  std::vector<Verdict> result;
  result.reserve(size_);
  for (const v1::Verdict& answer : answers) result.push_back(decode(answer));
  for (const std::size_t index : oversized_) {
    result.at(index) = {false, Reason::too_large,
                        "the item is larger than the server's limit of " +
                            std::to_string(max_bytes_) + " bytes for a request, or " +
                            std::to_string(wire::max_request_values) + " values"};
  }
  return result;
}

}  // namespace pairgate::sdk
