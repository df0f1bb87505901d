#include "services/aggregate_job.hpp"
#include "services/handlers.hpp"
#include "services/verify_requests.hpp"

namespace pairgate::services {

JobPtr verify_one(const service::Request& request, const Resources& resources) {
  return std::make_unique<SingleJob<v1::VerifyRequest, v1::VerifyResponse>>(request, resources);
}

JobPtr verify_batch(const service::Request& request, const Resources& resources) {
  using Job = BatchJob<v1::BatchVerifyRequest, v1::BatchVerifyResponse>;
  return std::make_unique<Job>(request, resources);
}

JobPtr verify_stream(const service::Request& request, const Resources& resources) {
  using Job = BatchJob<v1::VerifyStreamRequest, v1::VerifyStreamResponse>;
  return std::make_unique<Job>(request, resources);
}

JobPtr aggregate_signatures(const service::Request& request, const Resources& resources) {
  return std::make_unique<AggregateJob>(request.bytes, resources.threads);
}

JobPtr verify_aggregate(const service::Request& request, const Resources& resources) {
  using Job = SingleJob<v1::AggregateVerifyRequest, v1::AggregateVerifyResponse>;
  return std::make_unique<Job>(request, resources);
}

}  // namespace pairgate::services
