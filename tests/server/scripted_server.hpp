// The runtime on a loopback port, with jobs that do as a request's `suite` says.
#pragma once

#include <grpcpp/create_channel.h>

#include <memory>
#include <string>

#include "gate.hpp"
#include "pairgate/v1/verification.grpc.pb.h"
#include "runtime/calls.hpp"
#include "runtime/host.hpp"
#include "runtime/messages.hpp"

namespace pairgate::test {

struct Probes {
  Gate gate;
  Gate destroyed;  // always open: it counts
};

// "hold" waits at the gate in each of its slices; "throw" fails; "refuse" is not admitted; "quick"
// takes the quick lane. A response's one verdict has the script as its detail.
class ScriptedJob final : public runtime::Job {
 public:
  static constexpr std::size_t bytes = 1 << 20;

  ScriptedJob(const grpc::ByteBuffer& request, Probes& probes)
      : script_(runtime::Decoded<v1::BatchVerifyRequest>(request)->suite()), probes_(probes) {
    if (script_ == "refuse") throw runtime::CallError(grpc::OUT_OF_RANGE, {"SCRIPTED"}, "refused");
  }
  ~ScriptedJob() override { probes_.destroyed.pass(); }

  runtime::WorkerPool::Lane lane() const override {
    return script_ == "quick" ? runtime::WorkerPool::Lane::quick : runtime::WorkerPool::Lane::bulk;
  }
  std::size_t slices() const override { return 1; }
  std::size_t memory() const override { return bytes; }

  void run(std::size_t /*slice*/) override {
    if (script_ == "hold") probes_.gate.pass();
    if (script_ == "throw") throw std::logic_error("a planted fault");
  }

  grpc::ByteBuffer respond() override {
    v1::BatchVerifyResponse response;
    response.add_verdicts()->set_detail(script_);
    return runtime::encode(response);
  }

 private:
  std::string script_;
  Probes& probes_;
};

class ScriptedService final : public v1::VerificationService::WithRawCallbackMethod_BatchVerify<
                                  v1::VerificationService::WithRawCallbackMethod_VerifyStream<
                                      v1::VerificationService::Service>> {
 public:
  ScriptedService(runtime::Dispatcher& dispatcher, Probes& probes)
      : dispatcher_(dispatcher), make_job_([&probes](const grpc::ByteBuffer& request) {
          return std::make_unique<ScriptedJob>(request, probes);
        }) {}

  grpc::ServerUnaryReactor* BatchVerify(grpc::CallbackServerContext* /*context*/,
                                        const grpc::ByteBuffer* request,
                                        grpc::ByteBuffer* response) override {
    return runtime::start_unary(dispatcher_, make_job_, *request, *response);
  }

  runtime::StreamReactor* VerifyStream(grpc::CallbackServerContext* /*context*/) override {
    return runtime::start_stream(dispatcher_, make_job_);
  }

 private:
  runtime::Dispatcher& dispatcher_;
  runtime::JobFactory make_job_;
};

struct ScriptedServer : Probes {
  // Unary calls in the bulk lane have room for `bulk_jobs`.
  explicit ScriptedServer(std::size_t threads, std::size_t bulk_jobs = 100)
      : pool(threads),
        dispatcher(pool, {.bulk = bulk_jobs * ScriptedJob::bytes + (ScriptedJob::bytes - 1)}) {
    destroyed.open();
  }
  ~ScriptedServer() { gate.open(); }

  static std::shared_ptr<grpc::Channel> connect(const runtime::Host& host) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(host.address().text(), grpc::InsecureChannelCredentials(),
                                     arguments);
  }

  runtime::WorkerPool pool;
  runtime::Dispatcher dispatcher;
  runtime::Host host{{"127.0.0.1", 0},
                     {{"scripted", std::make_shared<ScriptedService>(dispatcher, *this)}},
                     1 << 20};
  v1::VerificationService::Stub stub{connect(host)};
};

}  // namespace pairgate::test
