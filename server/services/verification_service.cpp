#include "pairgate/v1/verification.grpc.pb.h"
#include "runtime/calls.hpp"
#include "services/aggregate_job.hpp"
#include "services/services.hpp"
#include "services/verify_requests.hpp"

namespace pairgate::services {
namespace {

using Generated = v1::VerificationService;
using RawService =
    Generated::WithRawCallbackMethod_Verify<Generated::WithRawCallbackMethod_BatchVerify<
        Generated::WithRawCallbackMethod_VerifyStream<Generated::WithRawCallbackMethod_Aggregate<
            Generated::WithRawCallbackMethod_AggregateVerify<Generated::Service>>>>>;

class VerificationService final : public RawService {
  using Buffer = grpc::ByteBuffer;
  using Context = grpc::CallbackServerContext;
  using Reactor = grpc::ServerUnaryReactor;

 public:
  VerificationService(const runtime::WorkerPool& pool, runtime::Dispatcher& dispatcher)
      : dispatcher_(dispatcher), threads_(pool.threads()) {}

  Reactor* Verify(Context* /*context*/, const Buffer* request, Buffer* response) override {
    using Job = SingleJob<v1::VerifyRequest, v1::VerifyResponse>;
    return runtime::start_unary(dispatcher_, verifying<Job>(), *request, *response);
  }

  Reactor* BatchVerify(Context* /*context*/, const Buffer* request, Buffer* response) override {
    using Job = BatchJob<v1::BatchVerifyRequest, v1::BatchVerifyResponse>;
    return runtime::start_unary(dispatcher_, verifying<Job>(), *request, *response);
  }

  runtime::StreamReactor* VerifyStream(Context* /*context*/) override {
    using Job = BatchJob<v1::VerifyStreamRequest, v1::VerifyStreamResponse>;
    return runtime::start_stream(dispatcher_, verifying<Job>());
  }

  Reactor* Aggregate(Context* /*context*/, const Buffer* request, Buffer* response) override {
    const auto make_job = [this](const Buffer& buffer) {
      return std::make_unique<AggregateJob>(buffer, threads_);
    };
    return runtime::start_unary(dispatcher_, make_job, *request, *response);
  }

  Reactor* AggregateVerify(Context* /*context*/, const Buffer* request, Buffer* response) override {
    using Job = SingleJob<v1::AggregateVerifyRequest, v1::AggregateVerifyResponse>;
    return runtime::start_unary(dispatcher_, verifying<Job>(), *request, *response);
  }

 private:
  template <class Job>
  runtime::JobFactory verifying() {
    return [this](const Buffer& request) {
      return std::make_unique<Job>(request, verifier_, threads_);
    };
  }

  runtime::Dispatcher& dispatcher_;
  std::size_t threads_;
  bls::Verifier verifier_;
};

}  // namespace

runtime::Host::Service verification_service(const runtime::WorkerPool& pool,
                                            runtime::Dispatcher& dispatcher) {
  return {Generated::service_full_name(), std::make_shared<VerificationService>(pool, dispatcher)};
}

}  // namespace pairgate::services
