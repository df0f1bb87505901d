#include <fmt/format.h>

#include "base/bytes.hpp"
#include "sdk/client_state.hpp"
#include "wire/error_info.hpp"

namespace pairgate {
namespace {

// Any two sums then fit one request, so each round of adding leaves fewer.
constexpr std::size_t max_sum_bytes = 256;

InputError malformed_signature(std::size_t index, Reason reason) {
  return {reason,
          fmt::format("the signature at index {} is malformed: {}", index, reason_name(reason))};
}

// The server counts from the start of its request, which is at `offset` in the caller's list.
void throw_if_malformed(const grpc::Status& status, std::size_t offset) {
  if (status.error_code() != grpc::INVALID_ARGUMENT) return;
  wire::ErrorInfo info = wire::error_info(status);
  const auto index = whole_number(info.metadata["index"]);
  v1::Reason reason{};
  if (index && v1::Reason_Parse("REASON_" + info.reason, &reason))
    throw malformed_signature(offset + *index, static_cast<Reason>(reason));
}

// One sum for each request that the signatures need.
std::vector<Bytes> partial_sums(const sdk::Connection& connection, Suite suite,
                                std::span<const Bytes> signatures) {
  const ServerInfo::Limits limits = connection.info().limits;
  std::vector<Bytes> sums;
  for (std::size_t offset = 0; offset < signatures.size();) {
    v1::AggregateRequest request;
    request.set_suite(std::string(suite_id(suite)));
    const std::size_t room = limits.max_request_bytes - request.ByteSizeLong();
    for (const Bytes& each : sdk::fitting(signatures.subspan(offset), limits.max_batch_items, room))
      request.add_signatures(text_of(each));
    if (request.signatures().empty()) throw malformed_signature(offset, Reason::signature_length);

    v1::AggregateResponse response;
    const grpc::Status status = connection.try_call(request, response);
    throw_if_malformed(status, offset);
    connection.check(status);

    const std::string& sum = response.signature();
    if (sum.empty() || sum.size() > max_sum_bytes)
      throw connection.bad_response("gave a sum that is not a signature");
    sums.emplace_back(sum.begin(), sum.end());
    offset += request.signatures().size();
  }
  return sums;
}

}  // namespace

Bytes Client::aggregate(Suite suite, std::span<const Bytes> signatures) const {
  if (signatures.empty()) throw std::invalid_argument("there are no signatures to aggregate");
  std::vector<Bytes> sums = partial_sums(*state_, suite, signatures);
  while (sums.size() > 1) sums = partial_sums(*state_, suite, sums);
  return sums.front();
}

}  // namespace pairgate
