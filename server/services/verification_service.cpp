#include "services/aggregate_job.hpp"
#include "services/operations.hpp"
#include "services/services.hpp"
#include "services/verify_requests.hpp"

namespace pairgate::services {
namespace {

template <class Job>
service::Method verifying(const char* name, const Resources& resources) {
  return {name, operation::verify, [&resources](const service::Request& request) {
            return std::make_unique<Job>(request, resources);
          }};
}

}  // namespace

service::Service verification_service(const Resources& resources) {
  using Verify = SingleJob<v1::VerifyRequest, v1::VerifyResponse>;
  using BatchVerify = BatchJob<v1::BatchVerifyRequest, v1::BatchVerifyResponse>;
  using VerifyStream = BatchJob<v1::VerifyStreamRequest, v1::VerifyStreamResponse>;
  using AggregateVerify = SingleJob<v1::AggregateVerifyRequest, v1::AggregateVerifyResponse>;

  service::Method stream = verifying<VerifyStream>("VerifyStream", resources);
  stream.streaming = true;
  const auto aggregate = [&resources](const service::Request& request) {
    return std::make_unique<AggregateJob>(request.bytes, resources.threads);
  };
  return {"pairgate.v1.VerificationService",
          {verifying<Verify>("Verify", resources),
           verifying<BatchVerify>("BatchVerify", resources),
           stream,
           {"Aggregate", operation::verify, aggregate},
           verifying<AggregateVerify>("AggregateVerify", resources)}};
}

}  // namespace pairgate::services
