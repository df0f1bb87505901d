// The runtime on a loopback port, with jobs that do as a request's `suite` says.
#pragma once

#include <grpcpp/create_channel.h>

#include <memory>
#include <string>

#include "gate.hpp"
#include "pairgate/v1/verification.grpc.pb.h"
#include "server_process/child_process.hpp"
#include "service/host.hpp"
#include "service/messages.hpp"
#include "wire/error_info.hpp"

namespace pairgate::test {

struct Probes {
  Gate gate;
  Gate destroyed;  // always open: it counts
};

// "hold" waits at the gate in each of its slices; "throw" fails; "refuse" is not admitted; "quick"
// takes the quick queue. A response's one verdict has the script as its detail.
class ScriptedJob final : public service::Job {
 public:
  static constexpr std::size_t bytes = 1 << 20;

  ScriptedJob(std::string_view request, Probes& probes)
      : script_(service::Decoded<v1::BatchVerifyRequest>(request)->suite()), probes_(probes) {
    if (script_ == "refuse")
      throw Refusal(Refusal::Code::aborted, "SCRIPTED", "refused", {{"cause", "private"}});
  }
  ~ScriptedJob() override { probes_.destroyed.pass(); }

  Plan plan() const override {
    return {.queue = script_ == "quick" ? service::Queue::quick : service::Queue::bulk,
            .memory = bytes};
  }

  void run(std::size_t /*slice*/) override {
    if (script_ == "hold") probes_.gate.pass();
    if (script_ == "throw") throw std::logic_error("a planted fault");
  }

  std::string respond() override {
    v1::BatchVerifyResponse response;
    response.add_verdicts()->set_detail(script_);
    return response.SerializeAsString();
  }

 private:
  std::string script_;
  Probes& probes_;
};

inline service::Service scripted_service(Probes& probes) {
  const auto make_job = [&probes](const service::Request& request) {
    return std::make_unique<ScriptedJob>(request.bytes, probes);
  };
  const service::Method unary{"BatchVerify", "verify", service::Queue::by_cost,
                              service::Audit::unaudited, make_job};
  service::Method stream = unary;
  stream.name = "VerifyStream";
  stream.streaming = true;
  // Its handler does not do as the row says.
  service::Method unrecorded = unary;
  unrecorded.name = "Verify";
  unrecorded.audit = service::Audit::each_use;
  return {v1::VerificationService::service_full_name(), {unary, stream, unrecorded}};
}

struct ScriptedServer : Probes {
  static constexpr std::size_t plenty = 200 * ScriptedJob::bytes;

  // Unary calls in the bulk queue have room for `bulk_jobs`, as a lone caller gets half a budget.
  explicit ScriptedServer(std::size_t threads, std::size_t bulk_jobs = 100, bool open = true)
      : pool(threads),
        dispatcher(pool, {0, plenty, (2 * bulk_jobs + 1) * ScriptedJob::bytes, plenty}, nullptr,
                   metrics, audit) {
    destroyed.open();
    if (open) dispatcher.open();
  }
  ~ScriptedServer() { gate.open(); }

  static std::shared_ptr<grpc::Channel> connect(const service::Host& host) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(host.address().text(), grpc::InsecureChannelCredentials(),
                                     arguments);
  }

  ScratchFolder folder;
  telemetry::AuditLog audit{folder.path() / "audit"};
  telemetry::Metrics metrics;
  service::WorkerPool pool;
  service::Dispatcher dispatcher;
  service::Host host{{"127.0.0.1", 0}, nullptr, dispatcher, {scripted_service(*this)}, 1 << 20};
  v1::VerificationService::Stub stub{connect(host)};
};

}  // namespace pairgate::test
