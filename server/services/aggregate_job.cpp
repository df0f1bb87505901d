#include <string>

#include "pairgate/bls.hpp"
#include "pairgate/v1/verification.pb.h"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/handlers.hpp"
#include "services/slicing.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

std::optional<Reason> fault_in(Suite suite, const Bytes& signature) {
  try {
    bls::aggregate(suite, {&signature, 1});
    return std::nullopt;
  } catch (const InputError& error) {
    return error.reason();
  }
}

Refusal malformed_signature(std::size_t index, Reason reason) {
  const std::string name = v1::Reason_Name(static_cast<v1::Reason>(reason));
  const std::string digits = std::to_string(index);
  return {Refusal::Code::invalid_argument,
          name.substr(name.find('_') + 1),
          "the signature at index " + digits + " is malformed: " + std::string(reason_name(reason)),
          {{"index", digits}}};
}

// Adds signatures up: each slice its own, and then the slices' sums.
class AggregateJob final : public service::Job {
 public:
  AggregateJob(std::string_view request, std::size_t threads);

  Plan plan() const override { return slicing_.plan(request_.memory(), slicing_.cost); }
  void run(std::size_t slice) override;
  std::string respond() override;

 private:
  struct Fault {
    std::size_t index;
    Reason reason;
  };

  service::Decoded<v1::AggregateRequest> request_;
  Suite suite_;
  Slicing slicing_{};
  // For each slice. Faults are kept until the end, so that the first is the one reported.
  std::vector<Bytes> sums_;
  std::vector<std::optional<Fault>> faults_;
};

AggregateJob::AggregateJob(std::string_view request, std::size_t threads)
    : request_(within_item_limit(request, v1::AggregateRequest::kSignaturesFieldNumber)),
      suite_(required_suite(request_->suite())) {
  if (suites::suite_info(suite_).scheme != suites::Scheme::bls)
    throw Refusal::invalid_field("the suite " + std::string(suite_alias(suite_)) +
                                 " has no aggregates");
  require_items(request_->signatures_size());
  slicing_ = slice_by_cost(std::vector<std::size_t>(request_->signatures_size(), weight_of(suite_)),
                           threads);
  sums_.resize(slicing_.slices());
  faults_.resize(slicing_.slices());
}

void AggregateJob::run(std::size_t slice) {
  const std::size_t begin = slicing_.bounds[slice];
  std::vector<Bytes> signatures(slicing_.bounds[slice + 1] - begin);
  for (std::size_t i = 0; i < signatures.size(); ++i)
    signatures[i] = bytes_of(request_->signatures(static_cast<int>(begin + i)));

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

std::string AggregateJob::respond() {
  for (const auto& fault : faults_) {
    if (fault) throw malformed_signature(fault->index, fault->reason);
  }
  const Bytes sum = sums_.size() == 1 ? sums_.front() : bls::aggregate(suite_, sums_);
  v1::AggregateResponse response;
  response.mutable_signature()->assign(sum.begin(), sum.end());
  return response.SerializeAsString();
}

}  // namespace

JobPtr aggregate_signatures(const service::Request& request, const Resources& resources) {
  return std::make_unique<AggregateJob>(request.bytes, resources.threads);
}

}  // namespace pairgate::services
