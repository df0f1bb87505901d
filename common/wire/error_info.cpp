#include "wire/error_info.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

// The messages are read and written by field number. Generated code for google.rpc would clash with
// the copy that a program using the SDK may link. Under overload this runs for most calls.
namespace pairgate::wire {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;
using Format = google::protobuf::internal::WireFormatLite;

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

constexpr std::string_view info_type_url = "type.googleapis.com/google.rpc.ErrorInfo";
constexpr std::string_view retry_type_url = "type.googleapis.com/google.rpc.RetryInfo";
constexpr std::string_view domain = "pairgate";

class Writer {
 public:
  Writer& add(int number, std::uint64_t value) {
    put(Format::MakeTag(number, Format::WIRETYPE_VARINT));
    put(value);
    return *this;
  }

  Writer& add(int number, std::string_view value) {
    put(Format::MakeTag(number, Format::WIRETYPE_LENGTH_DELIMITED));
    put(value.size());
    bytes_ += value;
    return *this;
  }

  Writer& add(int number, const Writer& message) { return add(number, message.bytes_); }

  const std::string& bytes() const { return bytes_; }

 private:
  void put(std::uint64_t value) {
    std::array<std::uint8_t, 10> varint{};
    const std::uint8_t* end = CodedOutputStream::WriteVarint64ToArray(value, varint.data());
    bytes_.append(reinterpret_cast<const char*>(varint.data()), end - varint.data());
  }

  std::string bytes_;
};

struct Field {
  std::uint64_t integer = 0;
  std::string_view bytes;
};

// Up to the first malformed byte.
template <class Visit>
void for_each(std::string_view message, int number, Visit visit) {
  CodedInputStream input(reinterpret_cast<const std::uint8_t*>(message.data()),
                         static_cast<int>(message.size()));
  while (const std::uint32_t tag = input.ReadTag()) {
    Field field;
    if (tag == Format::MakeTag(number, Format::WIRETYPE_VARINT)) {
      if (!input.ReadVarint64(&field.integer)) return;
    } else if (tag == Format::MakeTag(number, Format::WIRETYPE_LENGTH_DELIMITED)) {
      int size = 0;
      if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size)) return;
      field.bytes = message.substr(input.CurrentPosition() - size, size);
    } else {
      if (!Format::SkipField(&input, tag)) return;
      continue;
    }
    visit(field);
  }
}

Field last(std::string_view message, int number) {
  Field found;
  for_each(message, number, [&](const Field& field) { found = field; });
  return found;
}

Writer encode_retry_info(std::chrono::milliseconds delay) {
  return Writer().add(retry_delay, Writer()
                                       .add(duration_seconds, delay.count() / 1000)
                                       .add(duration_nanos, delay.count() % 1000 * 1'000'000));
}

std::chrono::milliseconds decode_retry_info(std::string_view encoded) {
  const auto part = [duration = last(encoded, retry_delay).bytes](int number) {
    return std::min<std::uint64_t>(last(duration, number).integer, 999'999'999);
  };
  return std::chrono::milliseconds(part(duration_seconds) * 1000 +
                                   part(duration_nanos) / 1'000'000);
}

}  // namespace

grpc::Status error_status(grpc::StatusCode code, const ErrorInfo& info,
                          const std::string& message) {
  Writer status;
  status.add(status_code, code).add(status_message, message);
  const auto add_detail = [&](std::string_view type_url, const Writer& value) {
    status.add(status_details, Writer().add(any_type_url, type_url).add(any_value, value));
  };

  Writer encoded;
  encoded.add(info_reason, info.reason).add(info_domain, domain);
  for (const auto& [key, value] : info.metadata)
    encoded.add(info_metadata, Writer().add(entry_key, key).add(entry_value, value));
  add_detail(info_type_url, encoded);
  if (info.retry_after.count() > 0) add_detail(retry_type_url, encode_retry_info(info.retry_after));
  return {code, message, status.bytes()};
}

ErrorInfo error_info(const grpc::Status& status) {
  const std::string details = status.error_details();
  std::string_view ours;
  std::string_view retry;
  for_each(details, status_details, [&](const Field& any) {
    const std::string_view type_url = last(any.bytes, any_type_url).bytes;
    const std::string_view value = last(any.bytes, any_value).bytes;
    if (type_url == retry_type_url) retry = value;
    if (type_url == info_type_url && last(value, info_domain).bytes == domain) ours = value;
  });
  if (ours.empty()) return {};

  ErrorInfo info{std::string(last(ours, info_reason).bytes), {}, decode_retry_info(retry)};
  for_each(ours, info_metadata, [&](const Field& entry) {
    info.metadata[std::string(last(entry.bytes, entry_key).bytes)] =
        last(entry.bytes, entry_value).bytes;
  });
  return info;
}

}  // namespace pairgate::wire
