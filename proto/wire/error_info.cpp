#include "wire/error_info.hpp"

#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

// The messages are read and written by field number. Generated code for google.rpc would clash with
// the copy that a program using the SDK may link.
namespace pairgate::wire {
namespace {

using Fields = google::protobuf::UnknownFieldSet;

constexpr int status_code = 1;
constexpr int status_message = 2;
constexpr int status_details = 3;
constexpr int any_type_url = 1;
constexpr int any_value = 2;
constexpr int info_reason = 1;
constexpr int info_domain = 2;
constexpr int info_metadata = 3;
constexpr int entry_key = 1;
constexpr int entry_value = 2;
constexpr int retry_delay = 1;
constexpr int duration_seconds = 1;
constexpr int duration_nanos = 2;

constexpr const char* type_url = "type.googleapis.com/google.rpc.ErrorInfo";
constexpr const char* retry_type_url = "type.googleapis.com/google.rpc.RetryInfo";
constexpr const char* domain = "pairgate";

struct Field {
  int number;
  std::string value;
};

std::string encode(const std::vector<Field>& strings, Fields&& fields = {}) {
  for (const auto& [number, value] : strings) fields.AddLengthDelimited(number, value);
  std::string encoded;
  fields.SerializeToString(&encoded);
  return encoded;
}

std::vector<std::string> all(const std::string& message, int number) {
  std::vector<std::string> values;
  Fields fields;
  if (!fields.ParseFromString(message)) return values;
  for (int i = 0; i < fields.field_count(); ++i) {
    const auto& field = fields.field(i);
    const bool is_string = field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED;
    if (is_string && field.number() == number) values.emplace_back(field.length_delimited());
  }
  return values;
}

std::string one(const std::string& message, int number) {
  const std::vector<std::string> values = all(message, number);
  return values.empty() ? std::string() : values.back();
}

std::string encode_retry_info(std::chrono::milliseconds delay) {
  Fields duration;
  duration.AddVarint(duration_seconds, delay.count() / 1000);
  duration.AddVarint(duration_nanos, delay.count() % 1000 * 1'000'000);
  const std::string retry = encode({{retry_delay, encode({}, std::move(duration))}});
  return encode({{any_type_url, retry_type_url}, {any_value, retry}});
}

std::chrono::milliseconds retry_delay_in(const std::vector<std::string>& details) {
  std::uint64_t milliseconds = 0;
  for (const std::string& any : details) {
    Fields duration;
    if (one(any, any_type_url) != retry_type_url ||
        !duration.ParseFromString(one(one(any, any_value), retry_delay)))
      continue;
    for (int i = 0; i < duration.field_count(); ++i) {
      const auto& field = duration.field(i);
      if (field.type() != google::protobuf::UnknownField::TYPE_VARINT) continue;
      const auto value = std::min<std::uint64_t>(field.varint(), 999'999'999);
      if (field.number() == duration_seconds) milliseconds += value * 1000;
      if (field.number() == duration_nanos) milliseconds += value / 1'000'000;
    }
  }
  return std::chrono::milliseconds(milliseconds);
}

}  // namespace

grpc::Status error_status(grpc::StatusCode code, const ErrorInfo& info,
                          const std::string& message) {
  std::vector<Field> fields{{info_reason, info.reason}, {info_domain, domain}};
  for (const auto& [key, value] : info.metadata)
    fields.push_back({info_metadata, encode({{entry_key, key}, {entry_value, value}})});
  const std::string any = encode({{any_type_url, type_url}, {any_value, encode(fields)}});

  std::vector<Field> parts{{status_message, message}, {status_details, any}};
  if (info.retry_after.count() > 0)
    parts.push_back({status_details, encode_retry_info(info.retry_after)});
  Fields status;
  status.AddVarint(status_code, code);
  return {code, message, encode(parts, std::move(status))};
}

ErrorInfo error_info(const grpc::Status& status) {
  const std::vector<std::string> details = all(status.error_details(), status_details);
  for (const std::string& any : details) {
    const std::string encoded = one(any, any_value);
    if (one(any, any_type_url) != type_url || one(encoded, info_domain) != domain) continue;

    ErrorInfo info{one(encoded, info_reason)};
    for (const std::string& entry : all(encoded, info_metadata))
      info.metadata[one(entry, entry_key)] = one(entry, entry_value);
    info.retry_after = retry_delay_in(details);
    return info;
  }
  return {};
}

}  // namespace pairgate::wire
