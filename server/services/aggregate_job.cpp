#include <algorithm>
#include <array>
#include <mutex>
#include <stdexcept>
#include <string>

#include "pairgate/bls.hpp"
#include "pairgate/v1/verification.pb.h"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/handlers.hpp"
#include "services/sliced_job.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

// So many make a step, divided by the suite's weight.
constexpr std::size_t summands_in_a_step = 512;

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

// Adds signatures up: each step its own, and then their sum to the total.
class AggregateJob final : public SlicedJob {
 public:
  AggregateJob(std::string_view request, const Resources& resources);

  Plan plan() const override { return plan_for(request_.memory(), slicing().cost); }
  std::string respond() override;

 private:
  struct Fault {
    std::size_t index;
    Reason reason;
  };

  Steps work(std::size_t part) override;
  // False if one is malformed.
  bool add_to_total(std::span<const Bytes> signatures);

  service::Decoded<v1::AggregateRequest> request_;
  Suite suite_;
  std::mutex mutex_;
  Bytes total_;
  // For each part. Faults are kept until the end, so that the first is the one reported.
  std::vector<std::optional<Fault>> faults_;
};

AggregateJob::AggregateJob(std::string_view request, const Resources& resources)
    : SlicedJob(resources),
      request_(within_item_limit(request, v1::AggregateRequest::kSignaturesFieldNumber)),
      suite_(required_suite(request_->suite())) {
  if (suites::suite_info(suite_).scheme != suites::Scheme::bls)
    throw Refusal::invalid_field("the suite " + std::string(suite_alias(suite_)) +
                                 " has no aggregates");
  require_items(request_->signatures_size());
  cut_by(std::vector<std::size_t>(request_->signatures_size(), weight_of(suite_)));
  faults_.resize(slicing().parts());
}

bool AggregateJob::add_to_total(std::span<const Bytes> signatures) try {
  const Bytes sum = bls::aggregate(suite_, signatures);
  const std::scoped_lock lock(mutex_);
  total_ = total_.empty() ? sum : bls::aggregate(suite_, std::array{total_, sum});
  return true;
} catch (const InputError&) {
  return false;
}

Steps AggregateJob::work(std::size_t part) {
  const std::size_t most = summands_in_a_step / weight_of(suite_);
  const std::size_t end = slicing().bounds[part + 1];
  for (std::size_t begin = slicing().bounds[part]; begin < end; begin += most) {
    if (begin > slicing().bounds[part]) co_yield Steps::pause;
    std::vector<Bytes> signatures(std::min(most, end - begin));
    for (std::size_t i = 0; i < signatures.size(); ++i)
      signatures[i] = bytes_of(request_->signatures(static_cast<int>(begin + i)));
    if (add_to_total(signatures)) continue;

    // The error gives its index only in words, and counts from the start of this step.
    for (std::size_t i = 0; i < signatures.size(); ++i) {
      co_yield Steps::pause;
      if (const auto reason = fault_in(suite_, signatures[i])) {
        faults_[part] = Fault{begin + i, *reason};
        co_return;
      }
    }
    throw std::logic_error("signatures that are each well formed have no sum");
  }
}

std::string AggregateJob::respond() {
  for (const auto& fault : faults_) {
    if (fault) throw malformed_signature(fault->index, fault->reason);
  }
  v1::AggregateResponse response;
  response.mutable_signature()->assign(total_.begin(), total_.end());
  return response.SerializeAsString();
}

}  // namespace

JobPtr aggregate_signatures(const service::Request& request, const Resources& resources) {
  return std::make_unique<AggregateJob>(request.bytes, resources);
}

}  // namespace pairgate::services
