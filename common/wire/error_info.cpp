#include "wire/error_info.hpp"

#include <algorithm>
#include <cstdint>

#include "wire/status_details.pb.h"

namespace pairgate::wire {
namespace {

constexpr const char* info_type_url = "type.googleapis.com/google.rpc.ErrorInfo";
constexpr const char* retry_type_url = "type.googleapis.com/google.rpc.RetryInfo";
constexpr const char* domain = "pairgate";

void add_detail(rpc::Status& status, const char* type_url,
                const google::protobuf::MessageLite& detail) {
  rpc::Status::Any& any = *status.add_details();
  any.set_type_url(type_url);
  any.set_value(detail.SerializeAsString());
}

std::chrono::milliseconds delay_of(const rpc::RetryInfo& retry) {
  const auto bounded = [](std::uint64_t part) {
    return std::min<std::uint64_t>(part, 999'999'999);
  };
  return std::chrono::milliseconds(bounded(retry.retry_delay().seconds()) * 1000 +
                                   bounded(retry.retry_delay().nanos()) / 1'000'000);
}

}  // namespace

grpc::Status error_status(grpc::StatusCode code, const ErrorInfo& info,
                          const std::string& message) {
  rpc::Status status;
  status.set_code(code);
  status.set_message(message);

  rpc::ErrorInfo encoded;
  encoded.set_reason(info.reason);
  encoded.set_domain(domain);
  for (const auto& [key, value] : info.metadata) {
    rpc::ErrorInfo::Entry& entry = *encoded.add_metadata();
    entry.set_key(key);
    entry.set_value(value);
  }
  add_detail(status, info_type_url, encoded);

  if (const auto wait = info.retry_after.count(); wait > 0) {
    rpc::RetryInfo retry;
    retry.mutable_retry_delay()->set_seconds(wait / 1000);
    retry.mutable_retry_delay()->set_nanos(static_cast<std::uint32_t>(wait % 1000 * 1'000'000));
    add_detail(status, retry_type_url, retry);
  }
  return {code, message, status.SerializeAsString()};
}

ErrorInfo error_info(const grpc::Status& status) {
  rpc::Status decoded;
  if (!decoded.ParseFromString(status.error_details())) return {};

  rpc::ErrorInfo ours;
  std::chrono::milliseconds delay{};
  for (const rpc::Status::Any& any : decoded.details()) {
    if (any.type_url() == retry_type_url) {
      if (rpc::RetryInfo retry; retry.ParseFromString(any.value())) delay = delay_of(retry);
    } else if (any.type_url() == info_type_url) {
      if (rpc::ErrorInfo each; each.ParseFromString(any.value()) && each.domain() == domain)
        ours = std::move(each);
    }
  }
  if (ours.domain().empty()) return {};

  ErrorInfo info{ours.reason(), {}, delay};
  for (const rpc::ErrorInfo::Entry& entry : ours.metadata())
    info.metadata[entry.key()] = entry.value();
  return info;
}

}  // namespace pairgate::wire
