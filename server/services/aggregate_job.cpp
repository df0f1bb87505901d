#include "services/aggregate_job.hpp"

#include <string>

#include "pairgate/bls.hpp"
#include "services/batch_size.hpp"
#include "services/bytes.hpp"
#include "wire/text.hpp"

namespace pairgate::services {
namespace {

Suite required_suite(const std::string& name) {
  if (const auto suite = parse_suite(name)) return *suite;
  throw runtime::CallError(grpc::INVALID_ARGUMENT, {"UNKNOWN_SUITE"},
                           '"' + wire::printable(name, wire::max_suite_bytes) +
                               "\" is not a suite; GetServerInfo lists them");
}

std::optional<Reason> fault_in(Suite suite, const Bytes& signature) {
  try {
    bls::aggregate(suite, {&signature, 1});
    return std::nullopt;
  } catch (const InputError& error) {
    return error.reason();
  }
}

runtime::CallError malformed_signature(std::size_t index, Reason reason) {
  const std::string name = v1::Reason_Name(static_cast<v1::Reason>(reason));
  const std::string digits = std::to_string(index);
  return {
      grpc::INVALID_ARGUMENT,
      {name.substr(name.find('_') + 1), {{"index", digits}}},
      "the signature at index " + digits + " is malformed: " + std::string(reason_name(reason))};
}

}  // namespace

AggregateJob::AggregateJob(const grpc::ByteBuffer& request, std::size_t threads)
    : request_(within_item_limit(request, v1::AggregateRequest::kSignaturesFieldNumber)),
      suite_(required_suite(request_->suite())) {
  require_items(request_->signatures_size());
  slicing_ = slice_by_cost(std::vector<std::size_t>(request_->signatures_size(), 1), threads);
  sums_.resize(slices());
  faults_.resize(slices());
}

void AggregateJob::run(std::size_t slice) {
  const std::size_t begin = slicing_.bounds[slice];
  std::vector<Bytes> signatures(slicing_.bounds[slice + 1] - begin);
  for (std::size_t i = 0; i < signatures.size(); ++i)
    signatures[i] = to_bytes(request_->signatures(static_cast<int>(begin + i)));

  try {
    sums_[slice] = bls::aggregate(suite_, signatures);
  } catch (const InputError&) {
    // The error gives its index only in words, and counts from the start of this slice.
    for (std::size_t i = 0; i < signatures.size(); ++i) {
      if (const auto reason = fault_in(suite_, signatures[i])) {
        faults_[slice] = {begin + i, *reason};
        return;
      }
    }
    throw;
  }
}

grpc::ByteBuffer AggregateJob::respond() {
  for (const auto& fault : faults_) {
    if (fault) throw malformed_signature(fault->index, fault->reason);
  }
  const Bytes sum = sums_.size() == 1 ? sums_.front() : bls::aggregate(suite_, sums_);
  v1::AggregateResponse response;
  response.mutable_signature()->assign(sum.begin(), sum.end());
  return runtime::encode(response);
}

}  // namespace pairgate::services
